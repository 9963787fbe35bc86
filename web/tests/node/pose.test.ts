// Poses must have the very floats that the native build's have, and refuse what would mislead C.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';

import { createPose, type Draw, load, type Node, type Pose, type Scene } from '../../src/index.js';
import { getRuntime } from '../../src/runtime/runtime.js';
import { filesBelow, PLINTH, ROOT, SAMPLE } from './support.js';

const MODELS = join(ROOT, 'tests/models');
const RIG = join(MODELS, 'rig.glb');

type Numbers = ArrayLike<number> | null | undefined;

function ofNode(pose: Pose, node: Node): Numbers[] {
  const [camera, light] = [node.camera && pose.camera(node.camera), node.light && pose.light(node.light)];
  return [
    pose.nodeToWorld(node), pose.transform(node).rotation, pose.morphWeights(node), [Number(pose.visible(node))],
    node.skin && pose.jointMatrices(node.skin),
    camera && [...camera.position, camera.fov],
    light && [...light.direction, light.intensity],
  ];
}

function ofDraw(pose: Pose, draw: Draw): Numbers[] {
  const { diffuse, roughness, textures } = pose.material(draw.part);
  const deformed = (['position', 'normal', 'uv', 'color', 'tangent'] as const).map((semantic) => pose.deform(draw, semantic, 0, 4));
  return [diffuse, [roughness], ...textures.map((texture) => texture.uvTransform), pose.meshToWorld(draw), ...deformed];
}

/** In the order of tests/platforms/web/dump_poses.c. */
async function floatsOfPoses(scene: Scene): Promise<Float32Array> {
  const [pose, rest] = await Promise.all([createPose(scene), createPose(scene)]);
  const lists: Numbers[][] = [];
  const put = (): void => {
    lists.push(scene.nodes.flatMap((node) => ofNode(pose, node)), scene.posedDraws.flatMap((draw) => ofDraw(pose, draw)));
  };
  put();
  for (const clip of scene.animations) {
    pose.sample(clip, clip.duration * 0.375);
    put();
    pose.blend(rest, pose, 0.75);
    put();
  }
  for (const variant of scene.variants) {
    pose.setVariant(variant);
    put();
  }
  for (const node of scene.nodes) {
    pose.setTransform(node, { translation: [1, 2, 3], rotation: [1, 0, 0, 2], scale: [2, 1, 1], outerScale: [1, 1, 1] });
    if (node.morphWeights) {
      pose.setMorphWeight(node, 0, 0.625);
    }
  }
  pose.update();
  put();
  [pose, rest].forEach((each) => each.destroy());
  return Float32Array.from(lists.flat().flatMap((numbers) => Array.from(numbers ?? [])));
}

const models = [MODELS, process.env.PLINTH_CORPUS ?? []].flat().flatMap(filesBelow).filter((file) => /\.(gltf|glb|fbx|dae)$/i.test(file));

for (const model of [SAMPLE, ...models]) {
  test(`poses are as in C: ${relative(ROOT, model)}`, async () => {
    const { error, status, stdout } = spawnSync(join(dirname(PLINTH), 'dump-poses'), [model], { maxBuffer: 1 << 30 });
    assert.ifError(error);
    if (status !== 0) {
      return assert.rejects(load(model));
    }
    // A clone is what a page gets from a worker.
    const actual = await floatsOfPoses(structuredClone(await load(model)));
    const wanted = new Float32Array(new Uint8Array(stdout).buffer);
    assert.equal(actual.length, wanted.length);
    const at = actual.findIndex((value, i) => !Object.is(value, wanted[i]));
    assert.equal(at, -1, `float ${at} is ${actual[at]}, not ${wanted[at]}`);
  });
}

test('those models have skins, morphs, variants and animated materials', async () => {
  const scenes = await Promise.all([RIG, join(MODELS, 'everything.gltf')].map((model) => load(model)));
  assert.ok(scenes.some(({ skins, animations }) => skins.length > 0 && animations.length > 0));
  assert.ok(scenes.some(({ nodes }) => nodes.some((node) => node.morphWeights)));
  assert.ok(scenes.some(({ variants }) => variants.length > 0));
  assert.ok(scenes.some(({ animations }) => animations.some((clip) => clip.valueTracks.some((track) => track.material))));
});

test('sparse morph targets and 16-bit indices pose as the default ones do', async () => {
  const model = join(MODELS, 'features.gltf');
  assert.deepEqual(await floatsOfPoses(await load(model, { morphs: 'sparse', indices: 16 })), await floatsOfPoses(await load(model)));
});

test('a pose leaves its scene as it was', async () => {
  const scene = await load(RIG);
  const before = structuredClone(scene);
  await floatsOfPoses(scene);
  assert.deepEqual(scene, before);
});

test('a transform keeps what is left out', async () => {
  const pose = await createPose(await load(RIG));
  const node = pose.scene.nodes[0] as Node;
  pose.setTransform(node, { scale: [2, 3, 4] });
  assert.deepEqual(pose.transform(node), { ...node.transform, scale: [2, 3, 4] });
});

test('a pose refuses the records of other scenes, bad values, and use after its end', async () => {
  const [scene, other] = await Promise.all([load(RIG), load(RIG)]);
  const [pose, stranger] = await Promise.all([createPose(scene), createPose(other)]);
  const [node, draw] = [scene.nodes[0] as Node, scene.draws[0] as Draw];
  assert.throws(() => pose.nodeToWorld(other.nodes[0] as Node), /^TypeError: the node is not one of this scene's/);
  assert.throws(() => pose.nodeToWorld(scene.materials[0] as never), /the node is not/);
  assert.throws(() => pose.sample(other.animations[0] ?? null, 0), /the animation is not/);
  assert.throws(() => pose.deform(other.draws[0] as Draw), /the draw is not/);
  assert.throws(() => pose.blend(pose, stranger, 0.5), /the pose is not/);
  assert.throws(() => pose.setTransform(node, { scale: [1, 2] as never }), /scale must be 3 numbers/);
  assert.throws(() => pose.setMorphWeight(node, 99, 1), /no morph target 99/);
  assert.throws(() => pose.deform(draw, 'position', 0, 5), /width must be from 1 to 4/);
  assert.equal(pose.deform(draw, 'uv', 3), null);
  await assert.rejects(createPose({} as Scene), /the scene is not one that load\(\) gave/);
  pose.destroy();
  pose.destroy();
  assert.throws(() => pose.update(), /destroyed/);
});

test('poses share one copy of their scene, which goes with the last of them', async () => {
  const [scene, runtime] = await Promise.all([load(SAMPLE), getRuntime()]);
  const size = scene.buffers.reduce((sum, { vertices }) => sum + vertices.length, 0);
  const before = runtime.c.memory.buffer.byteLength;
  const count = Math.ceil((2 * before) / size) + 10;
  const poses = await Promise.all(Array.from({ length: count }, () => createPose(scene)));
  poses.forEach((pose) => pose.destroy());
  for (let i = 0; i < count; i++) {
    (await createPose(scene)).destroy();
  }
  assert.ok(runtime.c.memory.buffer.byteLength <= before + 4 * size);
});
