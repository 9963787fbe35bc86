// Works out, once, all that each draw call needs.
import type { Draw, Floats, Scene, Semantic, Topology, Vector3 } from '../scene.js';
import type { GpuBuffers } from './geometry.js';
import type { GpuMaterial } from './materials.js';
import { type Resources, uniformStride } from './resources.js';

/** Of PlinthDraw. */
const DRAW_SIZE = 80;

/** What WebGPU bakes into a pipeline. Draws that agree in all of it share one Variant. */
export interface Variant {
  readonly buffers: GpuBuffers;
  readonly primitive: GPUPrimitiveState;
  readonly blends: boolean;
}

export interface GpuDraw {
  readonly variant: Variant;
  readonly material: GpuMaterial;
  /** The dynamic offset of its values in `Model.drawBindGroup`. */
  readonly offset: number;
  /** Of indices, or of vertices if there are none. */
  readonly first: number;
  readonly count: number;
  readonly baseVertex: number;
  readonly centre: Vector3;
}

const TOPOLOGIES: Record<Topology, GPUPrimitiveTopology> = {
  triangles: 'triangle-list',
  lines: 'line-list',
  points: 'point-list',
};

export function itemAt<T>(list: readonly T[], index: number, noun: string): T {
  const item = list[index];
  if (item === undefined) {
    throw new RangeError(`there is no ${noun} ${index}: the model has ${list.length}`);
  }
  return item;
}

function isMirroring(matrix: Floats): boolean {
  const [a = 0, b = 0, c = 0, , d = 0, e = 0, f = 0, , g = 0, h = 0, i = 0] = matrix;
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}

function primitiveOf(scene: Scene, draw: Draw): GPUPrimitiveState {
  return {
    topology: TOPOLOGIES[draw.topology],
    frontFace: isMirroring(draw.meshToWorld) === scene.clockwise ? 'ccw' : 'cw',
    cullMode: draw.material.doubleSided ? 'none' : 'back',
  };
}

function writeDraw(values: ArrayBuffer, offset: number, draw: Draw): void {
  const has = (semantic: Semantic): boolean => draw.buffers.attributes.some((attribute) => attribute.semantic === semantic);
  const flags = [has('normal'), has('tangent'), draw.topology === 'triangles'];
  new Float32Array(values, offset).set(draw.meshToWorld);
  new Uint32Array(values, offset + draw.meshToWorld.byteLength).set(flags.map(Number));
}

export function drawLayout(device: GPUDevice): GPUBindGroupLayout {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const buffer = { hasDynamicOffset: true, minBindingSize: DRAW_SIZE };
  const entries = [{ binding: 0, visibility, buffer }];
  return device.createBindGroupLayout({ label: 'plinth draw', entries });
}

export function uploadDraws(
  resources: Resources,
  scene: Scene,
  layout: GPUBindGroupLayout,
  made: { buffers: readonly GpuBuffers[]; materials: readonly GpuMaterial[] },
): { draws: GpuDraw[]; drawBindGroup: GPUBindGroup } {
  const stride = uniformStride(resources.device, DRAW_SIZE);
  const values = new Uint8Array(stride * Math.max(scene.draws.length, 1));
  const variants = new Map<string, Variant>();
  const draws = scene.draws.map((draw, index): GpuDraw => {
    writeDraw(values.buffer, index * stride, draw);
    const buffers = itemAt(made.buffers, draw.buffers.index, 'buffers record');
    const material = itemAt(made.materials, draw.material.index, 'material');
    const primitive = primitiveOf(scene, draw);
    const blends = material.alphaMode === 'blend';
    const key = [draw.buffers.index, blends, ...Object.values(primitive)].join();
    const variant = variants.get(key) ?? { buffers, primitive, blends };
    variants.set(key, variant);
    const { min, max } = draw.bounds;
    return {
      variant,
      material,
      offset: index * stride,
      first: buffers.indexBuffer ? draw.firstIndex : draw.baseVertex,
      count: buffers.indexBuffer ? draw.indexCount : draw.vertexCount,
      baseVertex: draw.baseVertex,
      centre: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2],
    };
  });
  const buffer = resources.buffer("draws' matrices", GPUBufferUsage.UNIFORM, values);
  const entries = [{ binding: 0, resource: { buffer, size: DRAW_SIZE } }];
  return { draws, drawBindGroup: resources.device.createBindGroup({ layout, entries }) };
}
