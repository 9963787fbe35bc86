// Finishes a scene whose records have been read: the addresses of arrays become copies of them.

import type { Animation, Buffers, Bytes, Floats, Image, Mesh, Node, Scene } from '../scene.js';
import type { Heap } from './heap.js';
import type { Fields } from './records.js';

const MATRIX_LENGTH = 16;
const DECODED_BY_BROWSERS = ['png', 'jpeg', 'webp'];

/** Removes a field that only C needs, or that holds an address for now, and returns it. */
function take(record: object, name: string): number {
  const value = (record as Fields)[name] as number;
  Reflect.deleteProperty(record, name);
  return value;
}

function floatsAt(heap: Heap, address: unknown, length: number): Floats {
  return new Float32Array(heap.copy(address as number, length * Float32Array.BYTES_PER_ELEMENT));
}

function bytesAt(heap: Heap, address: unknown, size: number): Bytes {
  return new Uint8Array(heap.copy(address as number, size));
}

function finishBuffers(heap: Heap, buffers: Buffers): void {
  for (const stream of buffers.streams) {
    stream.vertices = bytesAt(heap, stream.vertices, buffers.vertexCount * stream.stride);
  }
  buffers.vertices = buffers.streams[0]?.vertices ?? new Uint8Array();
  const size = take(buffers, 'indexSize');
  const indices = heap.copy(take(buffers, 'indices'), take(buffers, 'indexCount') * size);
  buffers.indices = size === 0 ? null : size === 2 ? new Uint16Array(indices) : new Uint32Array(indices);
}

function finishImage(heap: Heap, image: Image, readFile: (path: string) => Bytes): void {
  image.levels = image.levels?.length ? image.levels : null;
  for (const level of image.levels ?? []) {
    level.pixels = bytesAt(heap, level.pixels, level.faceSize * image.layerCount * image.faceCount);
  }
  const [embedded, size] = [take(image, 'embedded'), take(image, 'embeddedSize')];
  image.bytes = null;
  image.type = '';
  if (DECODED_BY_BROWSERS.includes(image.encoding)) {
    image.bytes = image.file === null ? bytesAt(heap, embedded, size) : readFile(image.file);
    image.type = `image/${image.encoding}`;
  }
}

function finishMesh(heap: Heap, mesh: Mesh): void {
  for (const part of mesh.parts) {
    for (const morph of part.morphs) {
      for (const name of ['positions', 'normals', 'tangents'] as const) {
        // Parts may share a morph, which is then finished already.
        if (typeof morph[name] === 'number') {
          morph[name] = morph[name] ? floatsAt(heap, morph[name], part.vertexCount * 3) : null;
        }
      }
    }
  }
}

function finishNode(heap: Heap, node: Node): void {
  const morphCount = node.mesh?.morphNames.length ?? 0;
  node.meshToNode = floatsAt(heap, node.meshToNode, node.instanceCount * MATRIX_LENGTH);
  node.morphWeights = node.morphWeights ? floatsAt(heap, node.morphWeights, morphCount) : null;
}

/** Tracks often share their times, and may share their values. */
function finishAnimations(heap: Heap, animations: Animation[]): void {
  const copies = new Map<string, Floats>();
  const shared = (address: unknown, length: number): Floats => {
    const key = `${String(address)} ${length}`;
    const copy = copies.get(key) ?? floatsAt(heap, address, length);
    copies.set(key, copy);
    return copy;
  };
  for (const track of new Set(animations.flatMap((animation) => animation.tracks))) {
    const keyCount = take(track, 'keyCount');
    const valuesPerKey = track.interpolation === 'cubic' ? 3 : 1;
    track.times = shared(track.times, keyCount);
    track.values = shared(track.values, keyCount * valuesPerKey * track.width);
  }
}

export function copyArrays(heap: Heap, scene: Scene, readFile: (path: string) => Bytes): Scene {
  scene.buffers.forEach((buffers) => finishBuffers(heap, buffers));
  scene.images.forEach((image) => finishImage(heap, image, readFile));
  scene.meshes.forEach((mesh) => finishMesh(heap, mesh));
  scene.nodes.forEach((node) => finishNode(heap, node));
  for (const skin of scene.skins) {
    skin.meshToJoint = floatsAt(heap, skin.meshToJoint, skin.joints.length * MATRIX_LENGTH);
  }
  finishAnimations(heap, scene.animations);
  return scene;
}
