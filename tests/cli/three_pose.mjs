// Prints where three.js puts each bone of a GLB file, as JSON: node three_pose.mjs FILE CLIP SECONDS
import { readFile } from 'node:fs/promises';
import process from 'node:process';
import { AnimationClip, AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const [path, name, seconds] = process.argv.slice(2);
const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(await readFile(path)).buffer, '');
const mixer = new AnimationMixer(scene);
mixer.clipAction(AnimationClip.findByName(animations, name)).play();
mixer.update(Number(seconds));
const places = {};
scene.traverse((node) => {
  places[node.name] = node.getWorldPosition(new Vector3()).toArray();
});
process.stdout.write(JSON.stringify(places));
