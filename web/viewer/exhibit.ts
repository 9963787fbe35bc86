// One loaded model, with all that the GPU holds for it.
import type { Scene } from '../src/index.js';
import { type Model, upload } from '../src/webgpu/index.js';
import { edgesOf } from './edges.js';
import type { Look, Renderer, Shading } from './renderer.js';

export class Exhibit {
  readonly #looks = new Map<Shading, Promise<Look>>();
  #edges: Promise<Model> | undefined;

  constructor(
    readonly renderer: Renderer,
    readonly scene: Scene,
    readonly model: Model,
  ) {}

  /** Each is made when it is first asked for. */
  look(shading: Shading): Promise<Look> {
    const look = this.#looks.get(shading) ?? this.#prepare(shading);
    this.#looks.set(shading, look);
    return look;
  }

  destroy(): void {
    this.model.destroy();
    // Whoever asked for the edges hears if they failed, and a failed upload leaves nothing.
    this.#edges?.then((edges) => edges.destroy(), () => undefined);
  }

  async #prepare(shading: Shading): Promise<Look> {
    if (shading !== 'wireframe') {
      return this.renderer.prepare(this.model, this.scene, shading);
    }
    this.#edges = upload(this.renderer.device, edgesOf(this.scene));
    return this.renderer.prepare(await this.#edges, this.scene, shading);
  }
}
