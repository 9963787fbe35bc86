// Models inside archives, from every kind of source.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { findModels, load } from '../../src/index.js';
import { PNG, serve, TRIANGLE, writeTree, zip } from './support.js';

const DOWNLOAD = zip({
  '__MACOSX/._a.obj': 'litter',
  'shed/shed.obj': `mtllib shed.mtl\nusemtl a\n${TRIANGLE}`,
  'shed/shed.mtl': 'newmtl a\nmap_Kd C:\\art\\wood.png\n',
  'shed/textures/wood.png': PNG,
  'extra/post.off': 'OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n',
});

test('a zip gives its likeliest model, with its images, and lists the others', async (context) => {
  const { url, requests } = await serve(context, { 'a.zip': DOWNLOAD });
  const path = join(writeTree(context, { 'a.zip': DOWNLOAD }), 'a.zip');
  const dropped = new Map([['notes.txt', new Blob(['hello'])], ['a.zip', new Blob([DOWNLOAD])]]);
  for (const source of [DOWNLOAD, path, `${url}a.zip`, dropped]) {
    const scene = await load(source);
    assert.equal(scene.member, 'shed/shed.obj');
    assert.deepEqual(scene.members, ['shed/shed.obj', 'extra/post.off']);
    assert.deepEqual(scene.images.map(({ bytes, type }) => [bytes, type]), [[new Uint8Array(PNG), 'image/png']]);
  }
  assert.deepEqual(requests, ['a.zip']);
});

test('the member option picks another', async () => {
  const scene = await load(DOWNLOAD, { member: 'post.off' });
  assert.deepEqual([scene.format, scene.member, scene.draws[0]?.indexCount], ['off', 'extra/post.off', 6]);
  await assert.rejects(load(DOWNLOAD, { member: 'gate.obj' }), /gate\.obj/);
});

test('a model that is alone, gzipped or not, has no members', async () => {
  for (const [name, content] of [['a.obj', TRIANGLE], ['a.obj.gz', gzipSync(TRIANGLE)]] as const) {
    const scene = await load(new Map([[name, new Blob([content])]]));
    assert.deepEqual([scene.format, scene.member, scene.members], ['obj', null, []]);
  }
});

test('archives rank after plain models', () => {
  const ranked = ['a.dae', 'a.obj', 'a.3mf', 'a.OFF', 'a/a.glb', 'a.zae', 'a.kmz', 'a.zip', 'a.stl.gz'];
  const files = new Map([...ranked, 'a.rar'].sort().map((name) => [name, new Blob()]));
  assert.deepEqual(findModels(files), ranked);
});
