// One loaded model, with all that the GPU holds for it.
import type { Scene } from '../src/index.js';
import { type Model, upload } from '../src/webgpu/index.js';
import { edgesOf } from './edges.js';
import type { Passes, Renderer, Shading } from './renderer.js';

export class Exhibit {
  readonly #passes = new Map<Shading, Promise<Passes>>();
  #edges: Promise<Model> | undefined;

  constructor(
    readonly renderer: Renderer,
    readonly scene: Scene,
    readonly model: Model,
  ) {}

  /** Each is made when it is first asked for. */
  passes(shading: Shading): Promise<Passes> {
    const passes = this.#passes.get(shading) ?? this.#prepare(shading);
    this.#passes.set(shading, passes);
    return passes;
  }

  destroy(): void {
    this.model.destroy();
    // Whoever asked for the edges hears if they failed, and a failed upload leaves nothing.
    this.#edges?.then((edges) => edges.destroy(), () => undefined);
  }

  async #prepare(shading: Shading): Promise<Passes> {
    if (shading !== 'wireframe') {
      return this.renderer.prepare(this.model, shading);
    }
    this.#edges = upload(this.renderer.device, edgesOf(this.scene));
    return this.renderer.prepare(await this.#edges, shading);
  }
}
