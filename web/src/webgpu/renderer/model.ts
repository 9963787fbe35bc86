// A scene that the renderer has uploaded.
import type { Address } from '../../runtime/exports.js';
import { SceneCopy } from '../../runtime/scene-copy.js';
import type { Scene, Warning } from '../../scene.js';
import { SLOTS } from '../bindings.js';
import { type GpuBuffers, uploadGeometry } from '../geometry.js';
import { loadedSlots, type Maps, uploadMaps } from '../maps.js';
import { type Resources, uploading } from '../resources.js';
import type { Samplers } from '../samplers.js';
import type { Planner } from './planner.js';
import { Store } from './store.js';
import { type Framing, type Placement, readPlacement, type View, writeFraming, writeView } from './view.js';

export interface RenderModel {
  readonly scene: Scene;
  /** Of maps that are reduced or left out. The load's own warnings are the scene's. */
  readonly warnings: readonly Warning[];
  /** Some light of the scene's own reaches it. */
  readonly hasLights: boolean;
  /** Of its last picture, leaving shadows aside: the draw calls that it took. */
  readonly callCount: number;
  /** And the scene's draws that lay outside the view. */
  readonly culledCount: number;
  /**
   * The view with its eye, target and lens filled in: where its `camera` has them in its pose, or
   * else so that all of `framing` shows in a picture of the view's shape. What it states stays.
   */
  placeCamera(view?: View, framing?: Framing): View & Placement;
  /** Calling it again does nothing. */
  destroy(): void;
}

/** A plinth_render_model. */
type Facts = Pick<RenderModel, 'warnings' | 'hasLights' | 'callCount' | 'culledCount'>;

interface Uploaded {
  resources: Resources;
  buffers: readonly GpuBuffers[];
  maps: readonly Maps[];
  warnings: readonly Warning[];
}

export class UploadedModel implements RenderModel {
  /** Of the plan's textures and arrays, those that stay with a model. */
  readonly store: Store;
  /** By a material's index and the slots that are bound. */
  readonly mapGroups = new Map<string, GPUBindGroup>();
  #address: Address;

  private constructor(
    readonly planner: Planner,
    readonly scene: Scene,
    readonly copy: SceneCopy,
    readonly uploaded: Uploaded,
  ) {
    const { c, heap } = planner.runtime;
    const slots = Uint32Array.from(uploaded.maps, loadedSlots);
    this.store = new Store(uploaded.resources.device, heap);
    this.#address = planner.call((address, { writer }) => c.prepareModel(address, copy.address, writer.copy(slots))) >>> 0;
    planner.models.add(this);
  }

  static async upload(planner: Planner, scene: Scene, samplers: Samplers, maxTextureSize: number): Promise<UploadedModel> {
    const copy = SceneCopy.share(planner.runtime, scene);
    let uploaded: Uploaded | undefined;
    try {
      uploaded = await uploading(samplers.device, async (resources) => ({
        resources,
        buffers: await uploadGeometry(planner.runtime, resources, scene.buffers),
        ...(await uploadMaps(resources, scene, copy, { slots: SLOTS, maxTextureSize, samplers })),
      }));
      return new UploadedModel(planner, scene, copy, uploaded);
    } catch (error) {
      uploaded?.resources.destroy();
      copy.release();
      throw error;
    }
  }

  get address(): Address {
    if (!this.#address) {
      throw new TypeError('the model has been destroyed');
    }
    return this.#address;
  }

  get #facts(): Facts {
    return this.planner.runtime.reader.read('render_model', this.address) as unknown as Facts;
  }

  get warnings(): Warning[] {
    return [...this.uploaded.warnings, ...this.#facts.warnings];
  }

  get hasLights(): boolean {
    return this.#facts.hasLights;
  }

  get callCount(): number {
    return this.#facts.callCount;
  }

  get culledCount(): number {
    return this.#facts.culledCount;
  }

  placeCamera(view: View = {}, framing: Framing = {}): View & Placement {
    return this.planner.call((_, arena) => {
      const written = writeView(arena, view, this.copy);
      arena.runtime.c.placeCamera(this.address, written, writeFraming(arena, framing, this.copy));
      return { ...view, ...readPlacement(arena, written) };
    });
  }

  destroy(): void {
    if (this.planner.models.delete(this)) {
      this.planner.runtime.c.pl_gpu_free_model(this.#address);
      this.#address = 0;
      this.copy.release();
      this.store.destroy();
      this.uploaded.resources.destroy();
    }
  }
}
