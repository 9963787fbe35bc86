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
import { load } from './index.js';
export const vertices = async (url) =>
  (await load(url, { wasm: 'plinth.wasm' })).buffers.flatMap((buffers) => [...buffers.vertices]);
`;

test('a bundle fetches Draco only for a model that needs it', async (context) => {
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
});
