import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load, type Scene } from '../../src/index.js';
import { encode, PNG, serve, TRIANGLE } from './support.js';

const MODEL = `mtllib look.mtl\nusemtl a\n${TRIANGLE}`;
const library = (map: string): string => `newmtl a\nmap_Kd ${map}\n`;
const codes = (scene: Scene): string[] => scene.warnings.map((warning) => warning.code);

function gltf(buffer: string, image: string): string {
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: buffer, byteLength: 36 }],
  });
}
const POSITIONS = new Uint8Array(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);

test('each file is requested once, under its escaped name', async (context) => {
  const tree = { 'my é/m.obj': MODEL, 'my é/look.mtl': library('maps\\50% oak?ü.png'), 'my é/maps/50% oak?ü.png': PNG };
  const { url, requests } = await serve(context, tree);
  const fractions: number[] = [];
  const scene = await load(`${url}my é/m.obj?version=2`, { progress: (fraction) => fractions.push(fraction) });
  assert.deepEqual(requests, Object.keys(tree));
  assert.deepEqual([scene.images[0]?.bytes, scene.images[0]?.type], [new Uint8Array(PNG), 'image/png']);
  assert.deepEqual(codes(scene), []);
  assert.deepEqual(fractions, [...fractions].sort((a, b) => a - b));
  assert.equal(fractions.at(-1), 1);
});

test('a glTF file names its files as URIs', async (context) => {
  const tree = { 'm.gltf': gltf('a%20b.bin', 'c%20d.png'), 'a b.bin': POSITIONS, 'c d.png': PNG };
  const { url, requests } = await serve(context, tree);
  const scene = await load(new URL('m.gltf', url));
  assert.deepEqual(requests.sort(), Object.keys(tree).sort());
  assert.deepEqual([scene.bounds.max, scene.images[0]?.found], [[1, 1, 0], true]);
});

for (const place of ['obj/oak.png', 'obj/textures/oak.png', 'textures/oak.png', 'obj/maps/oak.png', 'nowhere']) {
  test(`an artist's path, with the image in ${place}`, async (context) => {
    const map = 'C:\\Users\\me\\work\\2020\\chair\\maps\\oak.png';
    const { url, requests } = await serve(context, { 'obj/m.obj': MODEL, 'obj/look.mtl': library(map), [place]: PNG });
    assert.deepEqual(codes(await load(`${url}obj/m.obj`)), place === 'nowhere' ? ['missing-texture'] : []);
    assert.ok(requests.length <= 8, requests.join());
  });
}

test('other folders are fetched only if root holds them', async (context) => {
  for (const map of ['../b/x.png', '/b/x.png', '%2e%2e/b/x.png', '..%2Fb%2Fx.png']) {
    const { url, requests } = await serve(context, { 'a/m.obj': MODEL, 'a/look.mtl': library(map), 'b/x.png': PNG });
    assert.equal((await load(`${url}a/m.obj`)).images[0]?.found, false);
    assert.deepEqual(requests.filter((path) => !path.startsWith('a/')), []);
    assert.equal((await load(`${url}a/m.obj`, { root: url })).images[0]?.found, true, map);
  }
});

test('another origin is fetched only if root names it', async (context) => {
  const other = await serve(context, { 'x.png': PNG });
  const { url } = await serve(context, { 'm.obj': MODEL, 'look.mtl': library(`${other.url}x.png`) });
  const strays: string[] = [];
  const watched = (address: string, init: RequestInit): Promise<Response> =>
    address.startsWith(url) ? fetch(address, init) : Promise.reject(new Error(String(strays.push(address))));
  assert.equal((await load(`${url}m.obj`, { fetch: watched })).images[0]?.found, false);
  assert.deepEqual(strays, []);
  const open = await serve(context, { 'm.gltf': gltf(`data:;base64,${Buffer.from(POSITIONS).toString('base64')}`, `${other.url}x.png`) });
  assert.equal((await load(`${open.url}m.gltf`, { root: other.url })).images[0]?.found, true);
});

test('failed fetches', async (context) => {
  const { url } = await serve(context, {
    'page.obj': '<!doctype html>',
    'a/m.obj': MODEL,
    'b/m.obj': MODEL,
    'b/look.mtl': 500,
    'absent.gltf': gltf('absent.bin', 'x.png'),
    'broken.gltf': gltf('broken.bin', 'x.png'),
    'broken.bin': 503,
  });
  await assert.rejects(load(`${url}none.obj?token=1`), { status: 'file', file: `${url}none.obj`, message: /404/ });
  await assert.rejects(load(`${url}page.obj`), { status: 'file', message: /web page/ });
  await assert.rejects(load(`${url}absent.gltf`), { status: 'file', message: /absent\.bin/ });
  await assert.rejects(load(`${url}broken.gltf`), { file: `${url}broken.bin`, message: /503/ });
  await assert.rejects(load(url, { fetch: () => Promise.reject(new TypeError('offline')) }), { message: /offline/ });
  assert.deepEqual(codes(await load(`${url}a/m.obj`)), ['missing-library']);
  assert.deepEqual(codes(await load(`${url}b/m.obj`)), ['missing-library', 'failed-fetch']);
});

test('bytes stand for a URL, and a data: URL is a model', async (context) => {
  const { url } = await serve(context, { 'look.mtl': library('x.png'), 'x.png': PNG });
  assert.equal((await load(encode(MODEL), { path: `${url}m.obj` })).images[0]?.found, true);
  assert.equal((await load(`data:,${encodeURIComponent(TRIANGLE)}`)).draws.length, 1);
});

test('a signal stops a load between its fetches', async (context) => {
  const { url, requests } = await serve(context, { 'm.obj': MODEL, 'look.mtl': library('x.png') });
  const controller = new AbortController();
  const aborting = (address: string, init: RequestInit): Promise<Response> => {
    if (address.endsWith('.mtl')) {
      controller.abort();
    }
    return fetch(address, init);
  };
  await assert.rejects(load(`${url}m.obj`, { signal: controller.signal, fetch: aborting }), { name: 'AbortError' });
  assert.deepEqual(requests, ['m.obj']);
});
