// The deferred part of the core is imported only for the models that need it. The tests' order counts.
import assert from 'node:assert/strict';
import { File } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock, test } from 'node:test';

import { load } from '../../src/index.js';
import { encode, ROOT, SAMPLE, TRIANGLE } from './support.js';

const MODELS = join(ROOT, 'tests/models');
const wasm = await WebAssembly.compile(readFileSync(new URL('../../src/plinth.wasm', import.meta.url)));
const compile = mock.method(WebAssembly, 'compile');

test('common models need plinth.wasm alone', async () => {
  const files = ['rig.glb', 'rig.gltf', 'tent.ply', 'tent-text.ply', 'tent.stl'].map((name) => join(MODELS, name));
  for (const file of [SAMPLE, ...files]) {
    await load(file, { wasm });
    assert.equal(compile.mock.callCount(), 0, file);
  }
  // Unlike most exports it has smoothing groups in place of normals.
  await load(join(MODELS, 'rig.fbx'), { wasm, normals: 'keep' });
  assert.equal(compile.mock.callCount(), 0);
});

test('the rest is compiled once, for the loads that call it', async () => {
  const fractions: number[] = [];
  const progress = (fraction: number): number => fractions.push(fraction);
  const scenes = await Promise.all([
    load(join(MODELS, 'tent-text.stl'), { wasm, progress }),
    load(join(MODELS, 'tent-text.stl'), { wasm }),
  ]);
  assert.equal(scenes[0].draws.length, 1);
  assert.deepEqual(scenes[0].bounds, scenes[1].bounds);
  assert.deepEqual(fractions, [...fractions].sort());
  await load(SAMPLE, { wasm, merge: true });
  assert.equal(compile.mock.callCount(), 1);
});

test('OFF, UDIM tiles and the rarer image types load', async () => {
  assert.equal((await load(join(MODELS, 'faces.off'), { wasm })).format, 'off');
  const tiled = await load(join(MODELS, 'tiles.fbx'), { wasm });
  assert.deepEqual(tiled.images.map((image) => image.path), ['tile.1001.png', 'tile.1002.png']);
  for (const [type, format] of [['psd', 'rgba8'], ['gif', 'rgba8'], ['hdr', 'rgba32f']] as const) {
    const { images, warnings } = await load([
      new File([`mtllib a.mtl\nusemtl a\n${TRIANGLE}`], 'a.obj'),
      new File([`newmtl a\nmap_Kd a.${type}\n`], 'a.mtl'),
      new File([readFileSync(join(MODELS, `paint.${type}`))], `a.${type}`),
    ] as unknown as globalThis.File[], { wasm });
    assert.deepEqual([images[0]?.format, images[0]?.levels?.length, warnings], [format, 1, []]);
  }
});

test("an FBX file's user properties keep their numbers", async () => {
  const values = [0.5, -1.25e-30, 2 ** 70, -1 / 2 ** 19, 2 ** -140, 123456789.125];
  const rows = values.map((value, i) => `P: "n${i}", "double", "Number", "U",${value}\n`).join('');
  const model = `Model: 1, "Model::a", "Null" {\nProperties70: {\n${rows}}\n}\n`;
  const scene = await load(encode(`; FBX 7.4.0 project file\nObjects: {\n${model}}\n`), { wasm });
  const read = Object.values(JSON.parse(scene.nodes[0]?.extras ?? '{}') as Record<string, number>);
  assert.deepEqual(read.map(Math.fround), values.map(Math.fround));
  assert.equal(read.at(-1), values.at(-1));
});
