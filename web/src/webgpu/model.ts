// A scene on the GPU, and how to draw it.
import type { Bounds, Vector3, Warning } from '../scene.js';
import { GROUPS } from './bindings.js';
import { type GpuDraw, itemAt } from './draws.js';
import type { GpuBuffers } from './geometry.js';
import type { GpuMaterial } from './materials.js';
import { createPipelines, type Pipelines, type Shader } from './pipelines.js';
import type { Resources } from './resources.js';

export type Encoder = GPURenderPassEncoder | GPURenderBundleEncoder;

export interface DrawOptions {
  /** The default is the model's own. With neither, the pass's current pipeline draws. */
  pipelines?: Pipelines;
  /** Draws once for each matrix, of 16 floats, in a vertex buffer. */
  instances?: { buffer: GPUBuffer; count: number; first?: number };
  /** Where the camera is, in the model's space. Blended draws then go from far to near. */
  eye?: Readonly<Vector3>;
  /** To put something of your own between the two. */
  only?: 'solid' | 'blended';
}

/** Its buffers, materials and draws keep the scene's indices. */
export interface Contents {
  readonly buffers: readonly GpuBuffers[];
  readonly materials: readonly GpuMaterial[];
  readonly draws: readonly GpuDraw[];
  readonly materialLayout: GPUBindGroupLayout;
  readonly drawLayout: GPUBindGroupLayout;
  readonly drawBindGroup: GPUBindGroup;
  readonly bounds: Bounds;
  /** Of images that were left out or reduced. The load's own warnings are the scene's. */
  readonly warnings: readonly Warning[];
}

export interface Model extends Contents {
  /** What the draw functions use by default: at first, those of the upload's `shader`. */
  pipelines: Pipelines | null;
  /** Makes every pipeline that this model needs for a shader. */
  createPipelines(shader: Shader): Promise<Pipelines>;
  /** Solid and cut-out draws in the scene's order, and then blended ones. */
  draw(pass: Encoder, options?: DrawOptions): void;
  drawOne(pass: Encoder, index: number, options?: Pick<DrawOptions, 'pipelines' | 'instances'>): void;
  /** Destroys its buffers and textures. Calling it again does nothing. */
  destroy(): void;
}

function farthestFirst(draws: readonly GpuDraw[], [x, y, z]: Readonly<Vector3>): GpuDraw[] {
  const distance = ({ centre }: GpuDraw): number =>
    (centre[0] - x) ** 2 + (centre[1] - y) ** 2 + (centre[2] - z) ** 2;
  return [...draws].sort((a, b) => distance(b) - distance(a));
}

function bindBuffers(pass: Encoder, buffers: GpuBuffers, instances: GPUBuffer | undefined): void {
  buffers.vertexBuffers.forEach((buffer, slot) => {
    pass.setVertexBuffer(slot, slot === 0 && instances ? instances : buffer);
  });
  if (buffers.indexBuffer) {
    pass.setIndexBuffer(buffers.indexBuffer, buffers.indexFormat);
  }
}

function pipelineOf(pipelines: Pipelines, draw: GpuDraw): GPURenderPipeline {
  const pipeline = pipelines.byVariant.get(draw.variant);
  if (!pipeline) {
    throw new Error("these pipelines are another model's; use this model's createPipelines");
  }
  return pipeline;
}

/** Sets only the state that differs from one draw to the next. */
function encode(pass: Encoder, model: Model, draws: readonly GpuDraw[], options: DrawOptions): void {
  const { pipelines = model.pipelines, instances } = options;
  const { count = 1, first = 0 } = instances ?? {};
  if (pipelines?.bindGroup) {
    pass.setBindGroup(GROUPS.yours, pipelines.bindGroup);
  }
  let last: GpuDraw | undefined;
  for (const draw of draws) {
    const { buffers } = draw.variant;
    if (pipelines && draw.variant !== last?.variant) {
      pass.setPipeline(pipelineOf(pipelines, draw));
    }
    if (buffers !== last?.variant.buffers) {
      bindBuffers(pass, buffers, instances?.buffer);
    }
    if (draw.material !== last?.material) {
      pass.setBindGroup(GROUPS.material, draw.material.bindGroup);
    }
    pass.setBindGroup(GROUPS.draw, model.drawBindGroup, [draw.offset]);
    if (buffers.indexBuffer) {
      pass.drawIndexed(draw.count, count, draw.first, draw.baseVertex, first);
    } else {
      pass.draw(draw.count, count, draw.first, first);
    }
    last = draw;
  }
}

export function makeModel(resources: Resources, contents: Contents): Model {
  const { draws, materialLayout, drawLayout } = contents;
  const solid = draws.filter((draw) => !draw.variant.blends);
  const blended = draws.filter((draw) => draw.variant.blends);
  const variants = new Set(draws.map((draw) => draw.variant));
  const model: Model = {
    ...contents,
    pipelines: null,
    createPipelines: (shader) =>
      createPipelines(resources.device, shader, [materialLayout, drawLayout], variants),
    draw(pass, options = {}) {
      if (options.only !== 'blended') {
        encode(pass, model, solid, options);
      }
      if (options.only !== 'solid') {
        encode(pass, model, options.eye ? farthestFirst(blended, options.eye) : blended, options);
      }
    },
    drawOne: (pass, index, options = {}) => encode(pass, model, [itemAt(draws, index, 'draw')], options),
    destroy: () => resources.destroy(),
  };
  return model;
}
