// Clips from other files, layers and root motion, through the runtime.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { bindClip, createPose, load, maskBranch, type Node, type Options, type Scene } from '../../src/index.js';
import { encode, ROOT } from './support.js';

const CLIPS = process.env.PLINTH_CLIPS;

/** Each node is the child of the one before, and each goes 2 along z in the clip's one second. */
function chain(names: string[], options?: Options): Promise<Scene> {
  const keys = Buffer.from(Float32Array.of(0, 1, 0, 0, 0, 0, 0, 2).buffer).toString('base64');
  const file = {
    asset: { version: '2.0' },
    nodes: names.map((name, i) => ({ name, children: i + 1 < names.length ? [i + 1] : [] })),
    buffers: [{ byteLength: 32, uri: `data:application/octet-stream;base64,${keys}` }],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 2 },
      { bufferView: 0, byteOffset: 8, componentType: 5126, type: 'VEC3', count: 2 },
    ],
    animations: [{
      samplers: [{ input: 0, output: 1 }],
      channels: names.map((_, node) => ({ sampler: 0, target: { node, path: 'translation' } })),
    }],
  };
  return load(encode(JSON.stringify(file)), options);
}

test('a clip binds past namespaces and load options, and says what it left out', async () => {
  const scene = await chain(['Hips', 'Spine'], { scale: 3, leftHanded: true });
  const source = await chain(['rig:Hips', 'rig:Spine', 'rig:Tail']);
  const { animation, matchedCount, unmatched, warnings } = await bindClip(scene, source);
  assert.deepEqual([matchedCount, unmatched, warnings.map(({ code }) => code)], [2, ['rig:Tail'], ['unmatched-node']]);
  assert.equal(animation.tracks[1]?.node, scene.nodes[1]);
  const [pose, other] = await Promise.all([createPose(scene), createPose(source)]);
  pose.sample(animation, 0.5);
  assert.equal(pose.nodeToWorld(scene.nodes[1] as Node)[14], -6);
  assert.throws(() => other.sample(animation, 0), TypeError);
  await assert.rejects(bindClip(scene, await chain(['Door'])), { name: 'LoadError', status: 'empty' });
  await assert.rejects(bindClip(scene, source, scene.animations[0]), TypeError);
});

test('layers, tracks and root motion', async () => {
  const scene = await chain(['Hips', 'Spine', 'Head']);
  const { animation } = await bindClip(scene, scene);
  const [pose, end] = await Promise.all([createPose(scene), createPose(scene)]);
  const offsets = (): number[] => scene.nodes.map((node) => pose.transform(node).translation[2]);
  end.sample(animation, 1);
  pose.overlay(end, 0.5, maskBranch(scene, scene.nodes[1] as Node));
  assert.deepEqual(offsets(), [0, 1, 1]);
  pose.add(end, null, 2, [0, 0, 1]);
  assert.deepEqual(offsets(), [0, 1, 5]);
  assert.throws(() => pose.overlay(end, 1, [1]), RangeError);
  pose.sample(animation, 0.5);
  pose.removeRootMotion(animation, 0.5);
  assert.deepEqual(offsets(), [0, 1, 1]);
  assert.equal(pose.rootMotion(animation, 0.75, 2.25, { turn: true })[14], 3);
  assert.deepEqual(animation.tracks.map((track) => pose.sampleTrack(animation, track, 0.25)[2]), [0.5, 0.5, 0.5]);
});

test('a bound clip has the tracks of the original on its own scene', async () => {
  const scene = await load(join(ROOT, 'tests/models/rig.glb'));
  const { animation } = await bindClip(scene, scene);
  const keysOf = (clip?: typeof animation): unknown =>
    clip?.tracks.map(({ node, property, values }) => `${node.index} ${property} ${values.join()}`).sort();
  assert.deepEqual(keysOf(animation), keysOf(scene.animations[0]));
});

test('a held pose survives', { skip: !CLIPS && 'PLINTH_CLIPS is not set' }, async () => {
  const [scene, aim] = await Promise.all([load(join(CLIPS ?? '', 'character.fbx')), load(join(CLIPS ?? '', 'aim.fbx'))]);
  const [pose, own] = await Promise.all([createPose(scene), createPose(aim)]);
  pose.sample((await bindClip(scene, aim)).animation, 0);
  const isHand = ({ name }: Node): boolean => name === 'RightHand';
  const height = pose.nodeToWorld(scene.nodes.find(isHand) as Node)[13] ?? NaN;
  assert.ok(Math.abs(height - (own.nodeToWorld(aim.nodes.find(isHand) as Node)[13] ?? NaN)) < 1e-4);
  assert.ok(Math.abs(height - (scene.nodes.find(isHand)?.nodeToWorld[13] ?? NaN)) > 0.1);
});
