// Basis textures become RGBA8, or one of the device's formats.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { load, type Options } from '../../src/index.js';
import { encode, ROOT } from './support.js';

async function loadTexture(codec: string, options: Options): Promise<unknown[]> {
  const files = new Map<string, Uint8Array>([
    ['a.obj', encode('mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n')],
    ['a.mtl', encode('newmtl m\nmap_Kd a.ktx2\n')],
    ['a.ktx2', readFileSync(join(ROOT, `tests/models/blocks-${codec}.ktx2`))],
  ]);
  const { images, warnings } = await load(files, { path: 'a.obj', ...options });
  assert.deepEqual(warnings, []);
  return [images[0]?.format, images[0]?.alpha, images[0]?.levels?.[0]?.pixels.length];
}

test('each kind becomes the best format that is listed', async () => {
  const deviceFormats = ['bc7', 'astc', 'whole-blocks-only'] as const;
  assert.deepEqual(await loadTexture('uastc', {}), ['rgba8', 'blend', 24 * 16 * 4]);
  assert.deepEqual(await loadTexture('uastc', { deviceFormats }), ['astc', 'blend', 24 * 16]);
  assert.deepEqual(await loadTexture('etc1s', { deviceFormats }), ['bc7', 'blend', 24 * 16]);
  await assert.rejects(loadTexture('etc1s', { deviceFormats: ['dxt5' as never] }), /deviceFormats.*bc3/);
});
