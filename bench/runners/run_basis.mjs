// Times Basis Universal's own transcoder, once it is compiled and warm: run_basis.mjs FILE FORMAT
import { readFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import process from 'node:process';

import { loadTranscoder, transcode } from '../../tests/basis/reference.mjs';

const [file, format] = process.argv.slice(2);
const [module, bytes] = [await loadTranscoder(), readFileSync(file)];
const sample = { seconds: Infinity, start_bytes: 0, peak_bytes: 0, triangles: 0 };
for (let round = 0; round < 10; round++) {
  const start = performance.now();
  sample.output_bytes = transcode(module, bytes, format)[0].length;
  sample.seconds = Math.min(sample.seconds, (performance.now() - start) / 1000);
}
process.stdout.write(`${JSON.stringify(sample)}\n`);
