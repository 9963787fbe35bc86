// C's planner, src/gpu/plan/planner.h, with its failures as exceptions and its plans as objects.
import type { Failure } from '../../core/run.js';
import type { Arena } from '../../runtime/arena.js';
import type { Address } from '../../runtime/exports.js';
import type { Runtime } from '../../runtime/runtime.js';
import { GpuError } from '../resources.js';

// The records of src/gpu/plan/plan.h, whose comments explain them.

export interface PlanTexture {
  width: number;
  height: number;
  format: GPUTextureFormat;
  levelCount: number;
  sampleCount: number;
  version: number;
  pixels: Address;
}

export interface PlanArray {
  bytes: Address;
  size: number;
  version: number;
}

export interface Pass {
  color: number;
  depth: number;
  clears: number;
  viewport: [left: number, top: number, width: number, height: number];
  inputs: number[];
  firstCall: number;
  callCount: number;
  resolved: number;
}

export interface Plan {
  textures: PlanTexture[];
  arrays: PlanArray[];
  passes: Pass[];
  /** There may be many thousands, so they are read where they lie: see Calls. */
  calls: Address;
}

/** A pl_gpu_output. */
export interface Output {
  width: number;
  height: number;
  takesViewSize?: boolean;
  encodesSrgb?: boolean;
  hasStraightAlpha?: boolean;
}

function errorOf({ status, cause }: Failure): Error {
  return status === 'out-of-memory' || status === 'limit' ? new GpuError(status, cause) : new TypeError(cause);
}

export class Planner {
  /** Those that are not destroyed. They must go before the planner does. */
  readonly models = new Set<{ destroy(): void }>();
  #address: Address;

  constructor(
    readonly runtime: Runtime,
    maxTextureSize: number,
  ) {
    this.#address = runtime.withArena((arena) => {
      const error = arena.record('error');
      const address = runtime.c.createPlanner(maxTextureSize, error);
      if (!address) {
        throw errorOf(runtime.values('error', error));
      }
      return address;
    });
  }

  /** Makes one of the planner's calls, and throws if it failed. */
  call<T>(work: (planner: Address, arena: Arena) => T): T {
    const { runtime } = this;
    if (!this.#address) {
      throw new TypeError('the renderer has been destroyed');
    }
    return runtime.withArena((arena) => {
      const error = arena.record('error');
      const result = work(this.#address, arena);
      if (!runtime.c.pl_gpu_end_call(this.#address, error)) {
        throw errorOf(runtime.values('error', error));
      }
      return result;
    });
  }

  /** `writeView` returns the address of the view. The plan's memory lasts until the next plan. */
  plan(model: Address, writeView: (arena: Arena) => Address, output: Output): Plan {
    const { runtime } = this;
    const address = this.call((planner, arena) =>
      runtime.c.planPicture(planner, model, writeView(arena), arena.writer.write('output', output)),
    );
    const plan = runtime.values<Omit<Plan, 'passes'> & { passes: Address; passCount: number }>('plan', address);
    return { ...plan, passes: runtime.reader.array('pass', plan.passes, plan.passCount) as unknown as Pass[] };
  }

  /** Stage 0 is the vertex shader. */
  shaderText(shader: number, stage: number): string {
    return this.runtime.heap.text(this.call((planner) => this.runtime.c.pl_gpu_write_shader(planner, shader, stage)));
  }

  destroy(): void {
    this.models.forEach((model) => model.destroy());
    if (this.#address) {
      this.runtime.c.pl_gpu_free_planner(this.#address);
      this.#address = 0;
    }
  }
}
