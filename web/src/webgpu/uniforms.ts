// The bytes of the structs that bindings.ts declares.
import type { Channel, Draw, Semantic } from '../scene.js';
import { SLOTS } from './bindings.js';
import type { Surface, Use } from './surfaces.js';

export const DRAW_SIZE = 80;
const VALUES_SIZE = 112;
const MAP_SIZE = 96;
export const MATERIAL_SIZE = VALUES_SIZE + SLOTS.length * MAP_SIZE;

const LUMINANCE = [0.2126, 0.7152, 0.0722, 0];
const CHANNEL_WEIGHTS: Record<Channel, number[]> = {
  all: LUMINANCE,
  luminance: LUMINANCE,
  red: [1, 0, 0, 0],
  green: [0, 1, 0, 0],
  blue: [0, 0, 1, 0],
  alpha: [0, 0, 0, 1],
};
const IDENTITY = new Float32Array([1, 0, 0, 0, 1, 0, 0, 0, 1]);

/** Records at the spacing that the device wants between uniform bindings. */
export class Table {
  readonly stride: number;
  readonly floats: Float32Array;
  readonly #integers: Int32Array;
  #next = 0;

  constructor(device: GPUDevice, size: number, count: number) {
    const alignment = device.limits.minUniformBufferOffsetAlignment;
    this.stride = Math.ceil(size / alignment) * alignment;
    this.floats = new Float32Array((this.stride / 4) * Math.max(count, 1));
    this.#integers = new Int32Array(this.floats.buffer);
  }

  start(record: number): void {
    this.#next = (record * this.stride) / 4;
  }

  addFloats(...values: number[]): void {
    values.forEach((value) => (this.floats[this.#next++] = value));
  }

  addIntegers(...values: (number | boolean)[]): void {
    values.forEach((value) => (this.#integers[this.#next++] = Number(value)));
  }
}

export function writeDraw(table: Table, draw: Draw): void {
  const has = (semantic: Semantic): boolean =>
    draw.buffers.attributes.some((attribute) => attribute.semantic === semantic);
  table.addFloats(...draw.meshToWorld);
  table.addIntegers(has('normal'), has('tangent'), draw.topology === 'triangles');
}

function componentCount(format: GPUTextureFormat): number {
  if (/^(bc4|eac-r11)/.test(format)) {
    return 1;
  }
  return /^(bc5|eac-rg11)/.test(format) ? 2 : 4;
}

function writeMap(table: Table, use: Use | undefined): void {
  const map = use?.source;
  for (let column = 0; column < 9; column += 3) {
    table.addFloats(...(map?.uvTransform ?? IDENTITY).subarray(column, column + 3), 0);
  }
  table.addFloats(...CHANNEL_WEIGHTS[use?.channel ?? 'all']);
  table.addFloats(map?.bias ?? 0, map?.gain ?? 1, map?.strength ?? 1);
  const format = use?.texture.format;
  const isSigned = format?.endsWith('snorm') ?? false;
  table.addIntegers(map?.uvSet ?? 0, format ? componentCount(format) : 0, isSigned, 0, 0);
}

export function writeMaterial(table: Table, { material, uses, alphaMode }: Surface): void {
  table.addFloats(...material.diffuse, material.opacity, ...material.ambient, material.shininess);
  table.addFloats(...material.specular, material.roughness, ...material.emissive);
  table.addFloats(material.metallic, ...material.specularTint, material.specularWeight);
  table.addFloats(material.ior, alphaMode === 'mask' ? material.alphaCutoff : 0);
  const diffuse = uses.get('diffuse')?.source.image;
  const opacityIsDiffuse = diffuse !== undefined && diffuse === uses.get('opacity')?.source.image;
  table.addIntegers(material.illumination, opacityIsDiffuse || material.ignoresDiffuseAlpha);
  table.addFloats(material.surfaceIor);
  table.addIntegers(material.unlit, material.tintsRim, material.mixedWinding);
  SLOTS.forEach((slot) => writeMap(table, uses.get(slot)));
}
