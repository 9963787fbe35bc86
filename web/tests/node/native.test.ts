// Every case, and every model under $PLINTH_CORPUS, must load as it does in the native build.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { test } from 'node:test';

import { load, LoadError, type Scene } from '../../src/index.js';
import { arraysOf, digest, DRACO, filesBelow, PACKED, PLINTH, ROOT, SAMPLE } from './support.js';

const folders = [join(ROOT, 'tests/cases'), process.env.PLINTH_CORPUS ?? []].flat();
const models = folders.flatMap(filesBelow).filter((file) => /\.(obj|gltf|glb|fbx|usd[acz]|ply|stl|dae|3mf|off|zip|kmz|zae|gz)$/i.test(file));

/** What `plinth info --json` prints, as far as it is compared. */
interface Report {
  format: string;
  nodes: { name: string }[];
  materials: { name: string; diffuse: number[]; textures: Record<string, { path: string; found: boolean }> }[];
  cameras: unknown[];
  lights: unknown[];
  warnings: { code: string; line: number; count: number }[];
}

function reportOf(scene: Scene): Report {
  const materials = scene.materials.map((material) => ({
    ...material,
    textures: Object.fromEntries(material.textures.map(({ slot, image }) => [slot.replace('-', '_'), image])),
  }));
  return { ...scene, materials };
}

function summarize(report: Report): unknown {
  return {
    format: report.format,
    counts: [report.cameras.length, report.lights.length],
    nodes: report.nodes.map((node) => node.name),
    materials: report.materials.map(({ name, diffuse, textures }) => [
      name,
      diffuse.map((value) => Math.fround(value) + 0),
      Object.entries(textures).map(([slot, { path, found }]) => [slot, path, found]),
    ]),
    warnings: report.warnings.map(({ code, line, count }) => [code, line ?? 0, count]),
  };
}

function loadAsDropped(model: string): Promise<Scene> {
  const folder = dirname(dirname(model));
  const isNear = (file: string): boolean => file.startsWith(`${dirname(model)}/`) || /\/textures\//i.test(file);
  const files = filesBelow(folder).filter(isNear);
  const blobs = new Map(files.map((file) => [relative(folder, file), new Blob([readFileSync(file)])]));
  return load(blobs, { path: relative(folder, model) });
}

function filesFound(scene: Scene): unknown {
  return scene.images.map((image) => [image.found && basename(image.path), image.bytes?.length]);
}

test('there are cases', () => assert.ok(models.length > 20));

for (const model of [SAMPLE, DRACO, PACKED, ...models]) {
  test(relative(ROOT, model), async () => {
    const native = spawnSync(PLINTH, ['info', '--json', model], { encoding: 'utf8', maxBuffer: 1 << 30 });
    assert.ifError(native.error);
    if (native.status !== 0) {
      const isSame = (error: unknown): boolean => error instanceof LoadError && native.stderr.replace(': error: ', ': ').includes(error.message);
      return assert.rejects(load(model), isSame);
    }
    const scene = await load(model);
    const report = JSON.parse(native.stdout) as Report;
    // The package has no libtiff or tinyexr, and must say so.
    const count = scene.images.filter((image) => image.found && /\.(tiff?|exr)$/i.test(image.path)).length;
    if (count > 0 && !report.warnings.some(({ code }) => code === 'unsupported-texture')) {
      report.warnings.push({ code: 'unsupported-texture', line: 0, count });
    }
    assert.deepEqual(summarize(reportOf(scene)), summarize(report));
    const wanted = digest([spawnSync(join(dirname(PLINTH), 'dump-arrays'), [model], { maxBuffer: 1 << 30 }).stdout]);
    assert.equal(digest(arraysOf(scene)), wanted);
    const dropped = await loadAsDropped(model);
    assert.equal(digest(arraysOf(dropped)), wanted);
    assert.deepEqual(filesFound(dropped), filesFound(scene));
  });
}
