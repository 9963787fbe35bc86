// Small models and images for the tests.
import type { Files } from './kit.js';

/** From -1 to 1 in x and y, with the whole image on it. */
export const SQUARE = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n';

export function squareWith(statements: string, images: Files = {}): Files {
  return { 'm.obj': `mtllib m.mtl\nusemtl m\n${SQUARE}`, 'm.mtl': `newmtl m\n${statements}\n`, ...images };
}

export function paint(side: number, colorAt: (x: number, y: number) => number[]): number[] {
  return Array.from({ length: side * side }, (_, i) => colorAt(i % side, Math.floor(i / side))).flat();
}

export function tga(side: number, pixels: number[]): number[] {
  const header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, side, 0, side, 0, 32, 0x28];
  return [...header, ...pixels.map((_, i) => pixels[i % 2 ? i : i ^ 2] ?? 0)];
}

/** BC1 in plain red. */
export function redDds(side: number): number[] {
  const words = new Uint32Array(32);
  words.set([0x20534444, 124, 0x1007, side, side]);
  words.set([32, 4, 0x31545844], 19);
  const blocks = Array.from({ length: Math.ceil(side / 4) ** 2 }, () => [0, 0xf8, 0, 0, 0, 0, 0, 0]);
  return [...new Uint8Array(words.buffer), ...blocks.flat()];
}

export interface Tile {
  color?: number[];
  translation?: number[];
  scale?: number[];
  doubleSided?: boolean;
}

/** A glTF file of squares that face +z, from 0 to 1 in x and y before their nodes move them. */
export function tiles(list: Tile[]): Files {
  const corners = new Float32Array([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0]);
  const gltf = {
    asset: { version: '2.0' },
    scenes: [{ nodes: list.map((_, i) => i) }],
    nodes: list.map(({ translation, scale }, mesh) => ({ mesh, translation, scale })),
    meshes: list.map((_, material) => ({ primitives: [{ attributes: { POSITION: 0 }, material }] })),
    materials: list.map(({ color = [1, 1, 1, 1], doubleSided }) => ({
      pbrMetallicRoughness: { baseColorFactor: color },
      alphaMode: color[3] === 1 ? 'OPAQUE' : 'BLEND',
      doubleSided,
    })),
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
    buffers: [{ uri: 'tiles.bin', byteLength: corners.byteLength }],
  };
  return { 'tiles.gltf': JSON.stringify(gltf), 'tiles.bin': [...new Uint8Array(corners.buffer)] };
}
