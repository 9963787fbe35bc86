// WebGPU can't outline triangles, so a wireframe is a scene of lines.
import type { Buffers, Draw, Part, Scene } from '../src/index.js';

function lineIndices(part: Part): Uint32Array {
  const { indices } = part.buffers;
  const corners =
    indices?.subarray(part.firstIndex, part.firstIndex + part.indexCount) ??
    Uint32Array.from({ length: part.vertexCount }, (_, i) => i);
  if (part.topology !== 'triangles') {
    return Uint32Array.from(corners);
  }
  const lines = new Uint32Array(2 * corners.length);
  corners.forEach((index, i) => {
    lines[2 * i] = index; // it starts one edge,
    lines[i % 3 === 0 ? 2 * i + 5 : 2 * i - 1] = index; // and ends the one before
  });
  return lines;
}

type Outline = Pick<Draw, 'buffers' | 'topology' | 'firstIndex' | 'indexCount'>;

/** The same for parts that share their vertices and indices. */
function rangeOf(scene: Scene, part: Part): string {
  return [scene.buffers.indexOf(part.buffers), part.baseVertex, part.firstIndex].join();
}

function outlineParts(source: Buffers, parts: Part[], outlines: Map<Part, Outline>): Buffers {
  const lists = parts.filter((part) => part.buffers === source).map((part) => ({ part, lines: lineIndices(part) }));
  const indices = new Uint32Array(lists.reduce((sum, { lines }) => sum + lines.length, 0));
  const buffers = { ...source, indices };
  let firstIndex = 0;
  for (const { part, lines } of lists) {
    indices.set(lines, firstIndex);
    const topology = part.topology === 'points' ? 'points' : 'lines';
    outlines.set(part, { buffers, topology, firstIndex, indexCount: lines.length });
    firstIndex += lines.length;
  }
  return buffers;
}

/** For `upload` alone: only its buffers, draws and materials are changed to match. */
export function edgesOf(scene: Scene): Scene {
  const byRange = new Map(scene.draws.map(({ part }) => [rangeOf(scene, part), part]));
  const parts = [...byRange.values()];
  const outlines = new Map<Part, Outline>();
  const buffers = scene.buffers.map((source) => outlineParts(source, parts, outlines));
  return {
    ...scene,
    buffers,
    draws: scene.draws.map((draw) => ({ ...draw, ...outlines.get(byRange.get(rangeOf(scene, draw.part)) ?? draw.part) })),
    materials: scene.materials.map((material) => ({ ...material, textures: [] })),
  };
}
