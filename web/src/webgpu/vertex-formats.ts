// Which attributes WebGPU reads as they are, and how to widen the rest.
import type { Attribute, ComponentType, Stream } from '../scene.js';

type Reader = (view: DataView, start: number, component: number) => number;

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) + (exponent > 0 ? 1024 : 0);
  return (bits >> 15 ? -fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

const readSignedPacked: Reader = (view, start, i) => {
  const bits = view.getInt32(start, true);
  return Math.max(i < 3 ? ((bits << (22 - 10 * i)) >> 22) / 511 : bits >> 30, -1);
};

const readUnsignedPacked: Reader = (view, start, i) =>
  ((view.getUint32(start, true) >>> (10 * i)) & 1023) / (i < 3 ? 1023 : 3);

const READERS: Record<ComponentType, Reader> = {
  float32: (view, start, i) => view.getFloat32(start + 4 * i, true),
  float16: (view, start, i) => halfToFloat(view.getUint16(start + 2 * i, true)),
  snorm8: (view, start, i) => Math.max(view.getInt8(start + i) / 127, -1),
  unorm8: (view, start, i) => view.getUint8(start + i) / 255,
  snorm16: (view, start, i) => Math.max(view.getInt16(start + 2 * i, true) / 32767, -1),
  unorm16: (view, start, i) => view.getUint16(start + 2 * i, true) / 65535,
  'snorm10-10-10-2': readSignedPacked,
  'unorm10-10-10-2': readUnsignedPacked,
  uint8: (view, start, i) => view.getUint8(start + i),
  uint16: (view, start, i) => view.getUint16(start + 2 * i, true),
};

function isInteger(attribute: Attribute): boolean {
  return attribute.semantic === 'joints';
}

/** The format for an attribute that is stored as four bytes a component. */
export function wideFormat(attribute: Attribute): GPUVertexFormat {
  const count = attribute.componentCount > 1 ? `x${attribute.componentCount}` : '';
  return `${isInteger(attribute) ? 'uint' : 'float'}32${count}` as GPUVertexFormat;
}

/** Null if WebGPU has no such format, or can't read it at this offset and stride. */
export function directFormat(attribute: Attribute, stride: number): GPUVertexFormat | null {
  const { type, componentCount, offset } = attribute;
  const alignment = type.endsWith('8') && componentCount === 2 ? 2 : 4;
  if (stride % 4 || offset % alignment || isInteger(attribute) !== type.startsWith('uint')) {
    return null;
  }
  switch (type) {
    case 'float32':
      return wideFormat(attribute);
    case 'unorm10-10-10-2':
      return type;
    case 'snorm10-10-10-2':
      return null;
    default:
      return componentCount === 2 || componentCount === 4 ? `${type}x${componentCount}` : null;
  }
}

/** Copies an attribute, in its `wideFormat`, to `offset` in each vertex of `to`. */
export function widen(attribute: Attribute, from: Stream, to: Stream, offset: number): void {
  const view = new DataView(from.vertices.buffer, from.vertices.byteOffset);
  const words = new (isInteger(attribute) ? Uint32Array : Float32Array)(to.vertices.buffer);
  const read = READERS[attribute.type];
  let start = attribute.offset;
  for (let word = offset / 4; word < words.length; word += to.stride / 4, start += from.stride) {
    for (let i = 0; i < attribute.componentCount; i++) {
      words[word + i] = read(view, start, i);
    }
  }
}
