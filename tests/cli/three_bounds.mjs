// Loads each GLB with three.js, and prints a line of JSON with its box at four moments of its first clip.
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { AnimationMixer, Box3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);

for (const path of process.argv.slice(2)) {
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const boxes = [0, 0.3, 0.6, 0.9].map((share) => {
    mixer.setTime(share * animations[0].duration);
    scene.updateMatrixWorld(true);
    const { min, max } = new Box3().setFromObject(scene, true);
    return [...min, ...max];
  });
  process.stdout.write(`${JSON.stringify(boxes)}\n`);
}
