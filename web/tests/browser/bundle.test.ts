// The package in a page that a bundler made, with no settings for plinth's sake.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { build } from 'esbuild';

import { load } from '../../src/index.js';
import { DRACO, PACKED, serve } from '../node/support.js';
import { Harness, REPOSITORY } from './harness.js';

const harness = new Harness();
const PACKAGE = join(REPOSITORY, 'web/dist/src');

const PROGRAM = `
import { createPose, load } from './index.js';
export const pose = async (url) => (await createPose(await load(url, { wasm: 'plinth.wasm' }))).scene.format;
export const vertices = async (url) =>
  (await load(url, { wasm: 'plinth.wasm' })).buffers.flatMap((buffers) => [...buffers.vertices]);
`;

test('a bundle fetches Draco and the runtime only when they are needed', async (context) => {
  const { outputFiles } = await build({
    stdin: { contents: PROGRAM, resolveDir: PACKAGE },
    bundle: true, splitting: true, minify: true, format: 'esm', outdir: 'out', write: false,
  });
  const { url, requests } = await serve(context, {
    ...Object.fromEntries(outputFiles.map(({ path, contents }) => [basename(path), contents])),
    '': '<!doctype html>',
    'plinth.wasm': readFileSync(join(PACKAGE, 'plinth.wasm')),
    [basename(PACKED)]: readFileSync(PACKED),
    [basename(DRACO)]: readFileSync(DRACO),
  });
  const page = await harness.newPage();
  await page.goto(url);
  for (const model of [PACKED, DRACO]) {
    const vertices: unknown = await page.evaluate(`import('./stdin.js').then((m) => m.vertices('${basename(model)}'))`);
    assert.deepEqual(vertices, (await load(model)).buffers.flatMap((buffers) => [...buffers.vertices]));
    assert.equal(requests.filter((name) => /^draco.*\.js$/.test(name)).length, model === DRACO ? 1 : 0);
  }
  const runtimeRequests = (): number => requests.filter((name) => name.startsWith('runtime-code')).length;
  assert.equal(runtimeRequests(), 0);
  assert.equal(await page.evaluate(`import('./stdin.js').then((m) => m.pose('${basename(PACKED)}'))`), 'gltf');
  assert.equal(runtimeRequests(), 1);
});
