// Compiles each of the plan's shaders once, and makes a pipeline for each way in which it is drawn.
import type { GpuBuffers } from '../geometry.js';
import type { BindGroups } from './bind-groups.js';
import type { Calls } from './calls.js';
import type { Planner } from './planner.js';

/** What a pass draws into. */
export interface Attachments {
  color: GPUTexture | undefined;
  depth: GPUTexture | undefined;
}

const PREMULTIPLIED: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
const GIVING_WAY = { depthBias: -4, depthBiasSlopeScale: -1 };

export class Pipelines {
  readonly #modules = new Map<string, GPUShaderModule>();
  readonly #pipelines = new Map<string, GPURenderPipeline>();
  /** A number for each vertex layout, so that models with the same one share pipelines. */
  readonly #layoutNumbers = new Map<string, number>();
  readonly #layoutOf = new WeakMap<GpuBuffers, number>();

  constructor(
    readonly planner: Planner,
    readonly groups: BindGroups,
  ) {}

  /** For the call that the cursor is at. */
  get(call: Calls, buffers: GpuBuffers | undefined, { color, depth }: Attachments): GPURenderPipeline {
    const sampleCount = (color ?? depth)?.sampleCount;
    const key = `${call.get('shader')} ${call.get('state')} ${buffers && this.#layoutNumber(buffers)} ` +
      `${color?.format} ${depth?.format} ${sampleCount}`;
    let pipeline = this.#pipelines.get(key);
    if (!pipeline) {
      const descriptor = this.#describe(call, buffers, { color, depth });
      pipeline = this.groups.device.createRenderPipeline({ ...descriptor, multisample: { count: sampleCount } });
      this.#pipelines.set(key, pipeline);
    }
    return pipeline;
  }

  #layoutNumber(buffers: GpuBuffers): number {
    let number = this.#layoutOf.get(buffers);
    if (number === undefined) {
      const key = JSON.stringify(buffers.layouts);
      number = this.#layoutNumbers.get(key) ?? this.#layoutNumbers.size;
      this.#layoutNumbers.set(key, number);
      this.#layoutOf.set(buffers, number);
    }
    return number;
  }

  #module(shader: number, stage: number): GPUShaderModule {
    const label = `plinth shader ${shader}, stage ${stage}`;
    const module = this.#modules.get(label) ??
      this.groups.device.createShaderModule({ label, code: this.planner.shaderText(shader, stage) });
    this.#modules.set(label, module);
    return module;
  }

  #describe(call: Calls, buffers: GpuBuffers | undefined, { color, depth }: Attachments): GPURenderPipelineDescriptor {
    const { LINES, POINTS, CLOCKWISE, CULLS_BACK, CULLS_FRONT, BLENDS, WRITES_DEPTH, GIVES_WAY } = call.runtime.constants;
    const [shader, state] = [call.get('shader'), call.get('state')];
    const blend = state & BLENDS ? { color: PREMULTIPLIED, alpha: PREMULTIPLIED } : undefined;
    return {
      layout: this.groups.pipelineLayout(call.get('mapCount')),
      vertex: { module: this.#module(shader, 0), buffers: buffers?.layouts ?? [] },
      fragment: { module: this.#module(shader, 1), targets: color ? [{ format: color.format, blend }] : [] },
      primitive: {
        topology: state & LINES ? 'line-list' : state & POINTS ? 'point-list' : 'triangle-list',
        frontFace: state & CLOCKWISE ? 'cw' : 'ccw',
        cullMode: state & CULLS_BACK ? 'back' : state & CULLS_FRONT ? 'front' : 'none',
      },
      depthStencil: depth && {
        format: depth.format,
        depthCompare: 'greater-equal',
        depthWriteEnabled: (state & WRITES_DEPTH) !== 0,
        ...(state & GIVES_WAY ? GIVING_WAY : {}),
      },
    };
  }
}
