// Which attributes WebGPU reads as they are, and how to widen the rest.
import type { Runtime } from '../runtime/runtime.js';
import type { Attribute, Stream } from '../scene.js';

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
export function widen(runtime: Runtime, attribute: Attribute, from: Stream, to: Stream, offset: number): void {
  const [width, count] = [attribute.componentCount, to.vertices.length / to.stride];
  const values = runtime.withArena((arena) => {
    const out = arena.allocate(4 * width * count);
    runtime.c.widen(arena.writer.write('attribute', attribute), arena.writer.write('stream', from), count, out);
    return runtime.floats(out, width * count);
  });
  const words = new (isInteger(attribute) ? Uint32Array : Float32Array)(to.vertices.buffer);
  values.forEach((value, i) => {
    words[(offset + Math.floor(i / width) * to.stride) / 4 + (i % width)] = value;
  });
}
