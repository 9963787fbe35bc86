// WebGPU's pictures against those of `$PLINTH render`. They stay in build/web/pictures/, to look at.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Shading } from '../../viewer/renderer.js';
import { Harness, lazily, REPOSITORY } from './harness.js';
import type { Files, View } from './kit.js';
import { paint, squareWith, tga } from './models.js';

const harness = new Harness();
const kit = lazily(() => harness.openKit());
const PICTURES = join(REPOSITORY, 'build/web/pictures');
const SAMPLE_VIEW = join(REPOSITORY, 'tests/platforms/sample_view.json');

function save(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, data] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof data === 'string' ? data : new Uint8Array(data));
  }
}

function compare(picture: string, shading: Shading, view: string): string {
  const script = join(REPOSITORY, 'tests/platforms/same_picture.py');
  const { status, stdout, stderr } = spawnSync('python3', [script, picture, shading, view], { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

for (const shading of ['unlit', 'phong', 'lit', 'normals', 'uv'] as const) {
  test(`the sample looks as it does natively: ${shading}`, async (context) => {
    const view = JSON.parse(readFileSync(SAMPLE_VIEW, 'utf8')) as View;
    const png = await (await kit()).evaluate(
      async (k, job) => k.picture(await k.load('/sample/plinth.obj'), job.view, job.shading),
      { view, shading },
    );
    save(PICTURES, { [`${shading}.png`]: png });
    context.diagnostic(compare(join(PICTURES, `${shading}.png`), shading, SAMPLE_VIEW));
  });
}

const SIDE = 32;
const radius = (x: number, y: number): number => Math.hypot(x - 15.5, y - 15.5);
const grey = (value: number): number[] => [value, value, value, 255];
const disc = paint(SIDE, (x, y) => [255, 200, 40, radius(x, y) < 14 ? 255 : 0]);
const veil = paint(SIDE, (x) => [255, 255, 255, 40 + 6 * x]);
const ripples = paint(SIDE, (x, y) => {
  const [right, up] = [0.5 * Math.sin(x / 3), 0.5 * Math.sin(y / 5)];
  return [right, up, Math.sqrt(1 - right ** 2 - up ** 2), 1].map((value) => 127.5 * (value + 1));
});

const MAPS: Record<string, [statements: string, pixels: number[]]> = {
  'cut-out': ['map_Kd i.png', disc],
  'cut-out-tga': ['map_Kd i.tga', disc],
  'blended': ['map_Kd i.png', veil],
  'opacity-by-alpha': ['map_d i.png', veil],
  'opacity-by-brightness': ['map_d i.png', paint(SIDE, (x, y) => grey(radius(x, y) < 14 ? 255 : 0))],
  'one-image-as-colour-and-opacity': ['map_Kd i.png\nmap_d i.png', veil],
  'heights-in-bump': ['bump -bm 9 i.png', paint(SIDE, (x, y) => grey(128 + 120 * Math.sin(radius(x, y) / 2)))],
  'normals-in-bump': ['bump i.png', ripples],
  'moved-and-clamped': ['map_Kd -s 2 1.5 -o -0.3 0.1 -clamp on i.png', ripples],
};

for (const [name, [statements, pixels]] of Object.entries(MAPS)) {
  test(`a map looks as it does natively: ${name}`, async (context) => {
    const page = await kit();
    const png = await page.evaluate((k, job) => k.encodeImage(job.pixels, job.side), { pixels, side: SIDE });
    const files = squareWith(statements, { 'i.png': png, 'i.tga': tga(SIDE, pixels) });
    const view: View = { size: [192, 192], eye: [0.4, 0.3, 3.8], target: [0, 0, 0], fov: 35, background: '#283040' };
    const picture = await page.evaluate(
      async (k, job) => k.picture(await k.loadFiles(job.files), job.view, 'phong'),
      { files, view },
    );
    const folder = join(PICTURES, name);
    save(folder, { ...files, 'phong.png': picture, 'view.json': JSON.stringify({ ...view, model: join(folder, 'm.obj') }) });
    context.diagnostic(compare(join(folder, 'phong.png'), 'phong', join(folder, 'view.json')));
  });
}
