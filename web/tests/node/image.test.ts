// Images that are loaded alone.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { loadImage } from '../../src/index.js';
import { encode, PNG, ROOT, serve } from './support.js';

test('a Radiance image becomes the same floats from a path, a URL and bytes', async (context) => {
  const bytes = Uint8Array.from([...encode('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n'), 128, 64, 32, 131, 0, 0, 0, 0]);
  const { url } = await serve(context, { 'sky.hdr': bytes });
  for (const source of [bytes, `${url}sky.hdr`]) {
    const { width, height, format, levels } = await loadImage(source);
    assert.deepEqual([width, height, format], [2, 1, 'rgba32f']);
    assert.deepEqual([...new Float32Array(levels?.[0]?.pixels.buffer ?? [])], [4, 2, 1, 1, 0, 0, 0, 1]);
  }
  const path = join(ROOT, 'tests/models/paint.hdr');
  assert.deepEqual((await loadImage(path)).levels, (await loadImage(readFileSync(path))).levels);
});

test('a PNG is left for the browser', async () => {
  const { bytes, type, levels } = await loadImage(PNG);
  assert.deepEqual([bytes, type, levels], [new Uint8Array(PNG), 'image/png', null]);
});

test('what is no image, or one that the package lacks a decoder for, is refused', async () => {
  await assert.rejects(loadImage(encode('v 0 0 0\n')), { name: 'LoadError', status: 'format' });
  await assert.rejects(loadImage(join(ROOT, 'tests/models/paint.exr')), { name: 'LoadError', status: 'format' });
});
