// The package reads each format that every build promises. tests/platforms/every_format.c is its twin.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from '../../src/index.js';
import { ROOT } from './support.js';

/** A file in tests/, its triangles, and the encoding of its first image. The browser decodes PNG and JPEG. */
const SAMPLES: [string, number, string?][] = [
  ['models/shed.obj', 5, 'png'],
  ['cases/obj/tr-one-without-d/model.obj', 2, 'jpeg'],
  ['models/rig.gltf', 3],
  ['cases/files/gltf-meshopt-codec-1/model.glb', 2],
  ['cases/files/gltf-basisu-texture/model.glb', 2, 'ktx2'],
  ['models/rig.fbx', 3],
  ['models/rig-text.fbx', 3],
  ['models/stage.usda', 972, 'png'],
  ['models/tile.usdz', 2, 'png'],
  ['models/tent.ply', 6],
  ['models/tent.stl', 4],
  ['models/tent.off', 3],
  ['models/shed.zip', 5, 'png'],
  ['cases/files/3mf-texture/model.3mf', 12, 'png'],
  ['cases/files/kmz-collada/model.kmz', 2, 'png'],
];

for (const [file, triangles, encoding] of SAMPLES) {
  test(file, async () => {
    const scene = await load(join(ROOT, 'tests', file));
    const draws = scene.draws.filter((draw) => draw.topology === 'triangles');
    assert.equal(draws.reduce((sum, draw) => sum + draw.indexCount / 3, 0), triangles);
    if (encoding) {
      const [image] = scene.images;
      assert.equal(image?.encoding, encoding);
      assert.ok(encoding === 'ktx2' ? image.levels?.length : image.bytes?.length);
    }
  });
}
