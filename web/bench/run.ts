// Times one load under Node, and prints a sample as bench/runners/sample.h describes it.
// usage: run.js FILE plinth|plinth-scalar|three

import { readFileSync } from 'node:fs';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

import { load } from '../src/index.js';

/** Does the timed work, and returns the number of corners. */
type Job = () => Promise<number> | number;

/** The time includes compiling plinth.wasm, and reading the file and its libraries. */
function plinthJob(file: string, simd: boolean): Job {
  return async () => {
    const scene = await load(file, { simd, normals: 'keep', tangents: 'keep', images: 'skip' });
    return scene.draws.reduce((sum, draw) => sum + draw.indexCount, 0);
  };
}

/** The text is read and decoded before the clock starts. */
function threeJob(file: string): Job {
  const text = readFileSync(file, 'utf8');
  return () => new OBJLoader().parse(text).children.reduce((sum, mesh) => sum + mesh.geometry.attributes.position.count, 0);
}

const [file = '', contender] = process.argv.slice(2);
const job = contender === 'three' ? threeJob(file) : plinthJob(file, contender === 'plinth');
const startBytes = process.memoryUsage().rss;
const start = performance.now();
const corners = await job();
const sample = {
  seconds: (performance.now() - start) / 1000,
  start_bytes: startBytes,
  peak_bytes: process.resourceUsage().maxRSS * 1024,
  triangles: corners / 3,
  output_bytes: 0,
};
console.log(JSON.stringify(sample));
