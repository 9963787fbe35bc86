import assert from 'node:assert/strict';
import buffer from 'node:buffer';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Worker } from 'node:worker_threads';

// Node 18 has no global of this name.
const File = buffer.File as unknown as typeof globalThis.File;

import { load, type Options, type Scene } from '../../src/index.js';
import { arraysOf, digest, encode, PNG, SAMPLE, TRIANGLE, writeTree } from './support.js';

const WASM = new URL('../../src/plinth.wasm', import.meta.url);
const MODEL = `mtllib look.mtl\nusemtl a\n${TRIANGLE}`;

test('a number between two floats goes to the nearer, and a tie to the even one', async () => {
  const cases: [string, number][] = [
    ['1.000000059604644775390625', 1],
    ['1.0000000596046447753906251', 1 + 2 ** -23],
    ['1.0000001788139343261718749', 1 + 2 ** -23],
    ['1.000000178813934326171875', 1 + 2 ** -22],
    ['16777217.000000000001', 16777218],
    ['7.0064923216240853547e-46', 2 ** -149],
    ['3.4028235677973366163e38', 2 ** 128 - 2 ** 104],
  ];
  for (const [spelled, nearest] of cases) {
    const scene = await load(encode(`v 0 0 0\nv ${spelled} 0 0\np 1 2\n`));
    assert.equal(scene.bounds.max[0], nearest, spelled);
  }
});

test('every kind of source gives the same scene, all at once', async () => {
  const bytes = readFileSync(SAMPLE);
  const scenes = await Promise.all([
    load(SAMPLE),
    load(pathToFileURL(SAMPLE)),
    load(bytes, { path: SAMPLE }),
    load(new Blob([bytes]), { path: SAMPLE }),
    load(SAMPLE, { wasm: await WebAssembly.compile(readFileSync(WASM)) }),
  ]);
  scenes.forEach((scene) => assert.deepEqual(arraysOf(scene), arraysOf(scenes[0])));
  assert.ok(scenes[0].images.every((image) => image.bytes && image.width > 0));
});

test('dropped files are found despite case, folders and extensions', async () => {
  const unnamed = Object.assign(new File([], 'huge.psd'), { arrayBuffer: () => assert.fail('it was read') });
  const library = new File(['newmtl a\nmap_Kd D:\\art\\Oak.tif\n'], 'LOOK.MTL');
  const scene = await load([unnamed, new File([PNG], 'oak.png'), library, new File([MODEL], 'm.obj')]);
  assert.deepEqual([scene.images[0]?.path, scene.images[0]?.bytes?.length], ['oak.png', PNG.length]);
  await assert.rejects(load([unnamed, library]), { status: 'format', message: /none of the files/ });
});

test('only an asset pack reaches the textures folder beside it', async (context) => {
  for (const [home, map, isFound] of [['obj', 'x.png', true], ['1234', 'x.png', false], ['1234', 'y.png', false]]) {
    const files = { [`${home}/m.obj`]: MODEL, [`${home}/look.mtl`]: `newmtl a\nmap_Kd ${map}\n`, 'textures/x.png': PNG };
    const folder = writeTree(context, files);
    symlinkSync('../textures/x.png', join(folder, `${home}/y.png`));
    assert.equal((await load(join(folder, `${home}/m.obj`))).images[0]?.found, isFound);
  }
});

test('a link that leads out of the folder is not followed', async (context) => {
  const folder = writeTree(context, { 'a/m.obj': MODEL, 'a/look.mtl': 'newmtl a\nmap_Kd x.png\n', 'b/x.png': PNG });
  symlinkSync('../b/x.png', join(folder, 'a/x.png'));
  assert.equal((await load(join(folder, 'a/m.obj'))).images[0]?.found, false);
  assert.equal((await load(join(folder, 'a/m.obj'), { root: folder })).images[0]?.found, true);
});

test('an image that browsers lack is decoded', async () => {
  const tga = Uint8Array.of(0, 0, 2, ...Array<number>(9).fill(0), 1, 0, 1, 0, 24, 0, 30, 20, 10);
  const files = new Map([['m.obj', encode(MODEL)], ['look.mtl', encode('newmtl a\nmap_Kd x.tga')], ['x.tga', tga]]);
  assert.deepEqual((await load(files)).images[0]?.levels?.[0]?.pixels, Uint8Array.of(10, 20, 30, 255));
});

test('options reach the core', async () => {
  const layout = [{ semantic: 'position', type: 'float32', componentCount: 3, offset: 0 }] as const;
  const { buffers } = await load(encode(TRIANGLE), { layout, strides: [16], indices: 16, scale: 2, clockwise: true });
  const { vertices, indices } = buffers[0] ?? assert.fail();
  const floats = new Float32Array(vertices.buffer);
  assert.ok(indices instanceof Uint16Array);
  assert.deepEqual([floats.length, Math.max(...floats)], [12, 2]);
  assert.equal((await load(encode(TRIANGLE), { indices: 'none' })).buffers[0]?.indices, null);
  for (const wrong of [{ up: 'w' }, { scale: '2' }, { scale: -1 }, { memoryLimit: -1 }, { strides: Array(9).fill(4) }]) {
    await assert.rejects(load(encode(TRIANGLE), wrong as Options), { status: 'argument' });
  }
});

test('errors name their cause and place, and leave no file open', async () => {
  const openCount = readdirSync('/dev/fd').length;
  await assert.rejects(load(new File([`${TRIANGLE}f 1 2 9`], 'm.obj')), { name: 'LoadError', status: 'data', file: 'm.obj', line: 6 });
  await assert.rejects(load(`${SAMPLE}.none`), { status: 'file', message: /no such file/ });
  await assert.rejects(load(SAMPLE, { memoryLimit: 1000 }), { status: 'limit' });
  await assert.rejects(load(SAMPLE, { wasm: SAMPLE }), { status: 'file', message: /wasm option/ });
  await assert.rejects(load(7 as never), { status: 'argument' });
  const controller = new AbortController();
  await assert.rejects(load(SAMPLE, { signal: controller.signal, progress: () => controller.abort() }), { name: 'AbortError' });
  assert.ok(readdirSync('/dev/fd').length <= openCount);
});

test('counts that overflow 32 bits are clean errors', async () => {
  for (const count of [2 ** 28, 2 ** 30, 2 ** 32 - 1, 2 ** 32 + 3, 357913942]) {
    const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n`;
    const ply = `${header}property float x\nproperty float y\nproperty float z\nend_header\n${'\0'.repeat(36)}`;
    const gltf = JSON.stringify({
      asset: { version: '2.0' },
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ componentType: 5126, count, type: 'VEC3' }],
    });
    await assert.rejects(load(encode(ply)), { name: 'LoadError' });
    await assert.rejects(load(encode(gltf)), { name: 'LoadError' });
  }
});

test('memory is given back, while the scenes are kept', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const held = async (): Promise<number> => {
    for (let i = 0; i < 3; i++) {
      await new Promise(setImmediate);
      collect();
    }
    return process.memoryUsage().external;
  };
  const before = await held();
  const scenes = await Promise.all(Array.from({ length: 40 }, () => load(encode(TRIANGLE))));
  assert.ok((await held()) - before < 4e6);
  assert.equal(scenes.length, 40);
});

test('a scene comes out of a worker whole', async () => {
  const script = `import('${new URL('../../src/index.js', import.meta.url).href}').then(async (plinth) => {
    const { parentPort, workerData } = require('node:worker_threads');
    const scene = await plinth.load(workerData);
    parentPort.postMessage(scene, plinth.transferables(scene));
  })`;
  const [scene] = (await once(new Worker(script, { eval: true, workerData: SAMPLE }), 'message')) as [Scene];
  assert.equal(digest(arraysOf(scene)), digest(arraysOf(await load(SAMPLE))));
  assert.equal(scene.draws[0]?.node.draws[0], scene.draws[0]);
});
