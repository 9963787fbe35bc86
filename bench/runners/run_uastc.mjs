// Encodes a picture as UASTC with plinth and with the reference: run_uastc.mjs PLINTH KIND ROUNDS
import { performance } from 'node:perf_hooks';
import process from 'node:process';

import { convertToKtx2 } from '../../tests/basis/convert.mjs';
import { paint, psnr } from '../../tests/basis/pictures.mjs';
import { encode, loadEncoder, loadTranscoder, transcode } from '../../tests/basis/reference.mjs';

const [plinth, kind, rounds] = process.argv.slice(2);
const [encoder, transcoder] = [await loadEncoder(), await loadTranscoder()];
const picture = paint(kind, 1024, 1024);
const settings = { uastc: true, srgb: kind !== 'normals', mipmaps: true };

function runReference() {
  const start = performance.now();
  const file = encode(encoder, [picture], settings);
  return { file, seconds: (performance.now() - start) / 1000 };
}

encode(encoder, [paint(kind, 256, 256)], settings); // so that it is compiled and warm
const runs = { one: [], all: [], reference: [] };
for (let round = 0; round < Number(rounds); round++) {
  runs.one.push(convertToKtx2(plinth, picture, settings, '--threads', '1'));
  runs.all.push(convertToKtx2(plinth, picture, settings));
  if (round % 4 === 0) {
    runs.reference.push(runReference());
  }
}

const channels = kind === 'glass' ? [0, 1, 2, 3] : [0, 1, 2];
const results = Object.entries(runs).map(([name, samples]) => {
  const [{ file }] = samples;
  const decibels = psnr(transcode(transcoder, file, 'rgba8')[0], picture.pixels, channels);
  return [name, { seconds: samples.map(({ seconds }) => seconds), bytes: file.length, decibels }];
});
process.stdout.write(`${JSON.stringify(Object.fromEntries(results))}\n`);
