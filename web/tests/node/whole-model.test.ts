import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from '../../src/index.js';
import { ROOT } from './support.js';

const EVERYTHING = join(ROOT, 'tests/models/everything.gltf');

test('materials have every value and slot, in the chosen variant', async () => {
  const scene = await load(EVERYTHING, { variant: 'Night' });
  const { material, part } = scene.draws[0] ?? assert.fail();
  assert.deepEqual([material.name, part.defaultMaterial.name, scene.variant?.name], ['fancy', 'plain', 'Night']);
  assert.deepEqual(part.variantMaterials, [null, material]);
  assert.deepEqual([material.transmission, material.sheenColor, material.surfaceIor], [0.75, [0.5, 0, 0], 0]);
  assert.deepEqual(
    material.textures.map((texture) => texture.slot),
    ['normal', 'clearcoat-normal', 'sheen-roughness', 'thickness', 'diffuse-transmission-color'],
  );
});

test('credits, value tracks and deltas arrive', async () => {
  const scene = await load(EVERYTHING);
  const tracks = scene.animations[0]?.valueTracks ?? [];
  assert.deepEqual([scene.asset.copyright, scene.draws[0]?.part.extras], ['CC0', '[1]']);
  assert.deepEqual(
    tracks.map((track) => track.field),
    ['diffuse', 'opacity', 'offset', 'emissiveStrength', 'strength', 'fov', 'intensity', null],
  );
  assert.deepEqual([...(tracks[1]?.values ?? [])], [1, 0.5]);
  assert.deepEqual(scene.posedDraws.map((draw) => draw.node.name), ['hero', 'ghost']);
  const [deltas] = scene.draws[0]?.part.morphs[0]?.deltas ?? [];
  assert.deepEqual([deltas?.semantic, [...(deltas?.values ?? [])]], ['uv', [0, 0, 1, 0, 0, 1]]);
});

test('custom attributes come as arrays or in a layout', async () => {
  const scene = await load(EVERYTHING, {
    customAttributes: true,
    sourceIndices: true,
    customNames: ['_ID'],
    layout: [
      { semantic: 'position', type: 'float32', componentCount: 3, offset: 0 },
      { semantic: 'custom', type: 'uint8', componentCount: 1, offset: 0, stream: 1 },
    ],
  });
  const { part } = scene.draws[0] ?? assert.fail();
  assert.deepEqual([...(part.customAttributes[0]?.values ?? [])], [7, 8, 9]);
  assert.deepEqual([...(part.sourceIndices ?? [])], [0, 1, 2]);
  assert.equal(part.buffers.streams[1]?.vertices[4], 8);
});
