// Finishes a scene whose records have been read: the addresses of arrays become copies of them.

import type {
  Animation, Buffers, Bytes, CustomAttribute, Floats, Image, Material, Morph, Node, Part, Scene, Semantic,
} from '../scene.js';
import type { Heap } from './heap.js';
import type { RecordReader } from './reader.js';
import { camelCase, type Fields } from './schema.js';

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

export function finishImage(heap: Heap, image: Image, readFile: (path: string) => Bytes): void {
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

function wholeNumbersAt(heap: Heap, address: unknown, length: number): Uint32Array<ArrayBuffer> | null {
  return address ? new Uint32Array(heap.copy(address as number, length * Uint32Array.BYTES_PER_ELEMENT)) : null;
}

/** Parts may share a record, which is then finished already. */
function isUnfinished(array: unknown): boolean {
  return typeof array === 'number';
}

function finishCustomAttributes(heap: Heap, attributes: CustomAttribute[], count: number): void {
  for (const custom of attributes.filter(({ values }) => isUnfinished(values))) {
    custom.values = custom.values ? floatsAt(heap, custom.values, count * custom.width) : null;
  }
}

function finishMorph(heap: Heap, morph: Morph): void {
  for (const deltas of morph.deltas.filter(({ values }) => isUnfinished(values))) {
    const count = take(deltas, 'count');
    deltas.values = floatsAt(heap, deltas.values, count * deltas.width);
    deltas.vertices = wholeNumbersAt(heap, deltas.vertices, count);
  }
  const dense = (semantic: Semantic): Floats | null =>
    morph.deltas.find((deltas) => deltas.semantic === semantic && !deltas.vertices)?.values ?? null;
  Object.assign(morph, { positions: dense('position'), normals: dense('normal'), tangents: dense('tangent') });
}

function finishPart(heap: Heap, reader: RecordReader, part: Part, variantCount: number): void {
  part.morphs.forEach((morph) => finishMorph(heap, morph));
  finishCustomAttributes(heap, part.customAttributes, part.vertexCount);
  part.sourceIndices = wholeNumbersAt(heap, part.sourceIndices, part.vertexCount);
  part.variantMaterials = reader.list('material', take(part, 'variantMaterials'), variantCount) as Material[];
}

function finishNode(heap: Heap, node: Node): void {
  const morphCount = node.mesh?.morphNames.length ?? 0;
  node.meshToNode = floatsAt(heap, node.meshToNode, node.instanceCount * MATRIX_LENGTH);
  node.morphWeights = node.morphWeights ? floatsAt(heap, node.morphWeights, morphCount) : null;
  finishCustomAttributes(heap, node.instanceAttributes, node.instanceCount);
}

/** Tracks often share their times, and may share their values. */
export function finishAnimations(heap: Heap, animations: Animation[]): void {
  const copies = new Map<string, Floats>();
  const shared = (address: unknown, length: number): Floats => {
    const key = `${String(address)} ${length}`;
    const copy = copies.get(key) ?? floatsAt(heap, address, length);
    copies.set(key, copy);
    return copy;
  };
  for (const track of new Set(animations.flatMap((animation) => [...animation.tracks, ...animation.valueTracks]))) {
    const keyCount = take(track, 'keyCount');
    const valuesPerKey = track.interpolation === 'cubic' ? 3 : 1;
    track.times = shared(track.times, keyCount);
    track.values = shared(track.values, keyCount * valuesPerKey * track.width);
  }
  for (const track of animations.flatMap((animation) => animation.valueTracks)) {
    const field = track.field as unknown as { name: string } | null;
    track.field = field && camelCase(field.name);
  }
  for (const animation of animations) {
    animation.holds = wholeNumbersAt(heap, animation.holds, 2 * take(animation, 'holdCount')) ?? new Uint32Array();
  }
}

export function copyArrays(heap: Heap, reader: RecordReader, scene: Scene, readFile: (path: string) => Bytes): Scene {
  scene.buffers.forEach((buffers) => finishBuffers(heap, buffers));
  scene.images.forEach((image) => finishImage(heap, image, readFile));
  scene.meshes.forEach((mesh) => mesh.parts.forEach((part) => finishPart(heap, reader, part, scene.variants.length)));
  scene.nodes.forEach((node) => finishNode(heap, node));
  for (const skin of scene.skins) {
    skin.meshToJoint = floatsAt(heap, skin.meshToJoint, skin.joints.length * MATRIX_LENGTH);
  }
  finishAnimations(heap, scene.animations);
  return scene;
}
