// Holds plinth's UASTC encoder to the reference's default, in each format that the reference transcoder
// makes of both. Run it with the paths of dump_image and plinth.
import assert from 'node:assert/strict';
import { Buffer } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import process from 'node:process';
import { test } from 'node:test';

import { convertToKtx2 } from './convert.mjs';
import { decodersFrom } from './decoders.mjs';
import { paint, psnr } from './pictures.mjs';
import { encode, loadEncoder, loadTranscoder, transcode } from './reference.mjs';

const [transcoder, encoder] = await Promise.all([loadTranscoder(), loadEncoder()]);
const { load, decode } = decodersFrom(process.argv[2], encoder);

const MOST_LOSS = 2; // in dB
const SIDE = 128;
const OPAQUE = { formats: ['rgba8', 'astc', 'bc7', 'etc2-rgb', 'bc1'], channels: [0, 1, 2] };
const CLEAR = { formats: ['rgba8', 'astc', 'bc7', 'etc2-rgba', 'bc3'], channels: [0, 1, 2, 3] };

function assertNearReference(context, name, picture, srgb) {
  const { formats, channels } = picture.pixels.some((value, i) => i % 4 === 3 && value < 255) ? CLEAR : OPAQUE;
  const { file } = convertToKtx2(process.argv[3], picture, { srgb });
  assert.ok(load(file).bytes.equals(Buffer.concat(transcode(transcoder, file, 'rgba8'))), 'every level decodes alike');
  const files = [file, encode(encoder, [picture], { uastc: true, srgb })];
  const misses = formats.flatMap((format) => {
    const [ours, theirs] = files.map((bytes) => {
      const [top] = transcode(transcoder, bytes, format);
      return psnr(format === 'rgba8' ? top : decode(top, format, [SIDE, SIDE]), picture.pixels, channels);
    });
    const line = `${name} as ${format}: ${ours.toFixed(2)} dB, the reference ${theirs.toFixed(2)}`;
    context.diagnostic(line);
    assert.ok(theirs > 18, line);
    return ours < theirs - MOST_LOSS ? [line] : [];
  });
  assert.deepEqual(misses, []);
}

for (const kind of ['photograph', 'normals', 'glass', 'leaves', 'grey', 'smoke']) {
  test(kind, (context) => assertNearReference(context, kind, paint(kind, SIDE, SIDE), kind !== 'normals'));
}

/** Sixteen patches from all over a square image, as the reference would take minutes on the whole. */
function patchesOf(rgba) {
  const [side, patch] = [Math.sqrt(rgba.length / 4), SIDE / 4];
  const place = (at) => Math.floor(at / patch) * (side / 4) + (side / 4 - patch) / 2 + (at % patch);
  const pixels = new Uint8Array(4 * SIDE * SIDE);
  return {
    width: SIDE,
    height: SIDE,
    pixels: pixels.map((_, i) => rgba[4 * (place(Math.floor(i / 4 / SIDE)) * side + place((i >> 2) % SIDE)) + (i % 4)]),
  };
}

const PUBLIC = [
  ['PLINTH_CORPUS', 'gltf/khronos-samples/CesiumMilkTruck/glTF-Draco/CesiumMilkTruck.jpg', true],
  ['PLINTH_CORPUS', 'gltf/khronos-samples/Suzanne/glTF/Suzanne_BaseColor.png', true],
  ['PLINTH_CORPUS', 'gltf/khronos-samples/LightsPunctualLamp/glTF/material0_normal.png', false],
  ['PLINTH_MATERIALS', 'SheenCloth/glTF/technicalFabricSmall_basecolor_256.png', true],
  ['PLINTH_MATERIALS', 'SheenCloth/glTF/technicalFabricSmall_normal_256.png', false],
  ['PLINTH_MATERIALS', 'SheenCloth/glTF/technicalFabricSmall_sheen_256.png', true],
];

for (const [variable, path, srgb] of PUBLIC) {
  const [file, name] = [`${process.env[variable]}/${path}`, path.split('/').pop()];
  test(name, { skip: !existsSync(file) && `set ${variable} to the folder of public models` }, (context) =>
    assertNearReference(context, name, patchesOf(load(readFileSync(file)).bytes), srgb));
}
