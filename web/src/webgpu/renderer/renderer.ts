// The renderer of plinth/render.h, for WebGPU: it draws a scene, lit, with every glTF material.
import type { Options } from '../../options.js';
import { getRuntime, type Runtime } from '../../runtime/runtime.js';
import type { Scene } from '../../scene.js';
import { checkMapOptions, type MapOptions } from '../maps.js';
import { Samplers } from '../samplers.js';
import { type Environment, environmentImage } from './environment.js';
import { type RenderModel, UploadedModel } from './model.js';
import { Painter } from './painter.js';
import { type Output, type Plan, Planner } from './planner.js';
import { capture, type Target, textureOf } from './targets.js';
import { type View, writeView } from './view.js';

export type RendererOptions = MapOptions;

/** Keeps the shaders and the environment from one picture and one model to the next. */
export interface Renderer {
  readonly device: GPUDevice;
  /** Puts a scene on the GPU. If a device call fails, it destroys what it made and rejects with a GpuError. */
  upload(scene: Scene): Promise<RenderModel>;
  /**
   * Fills the target with sRGB colours. With a transparent background it blends over what is there.
   * With a null model it draws the background alone.
   */
  render(target: Target, model: RenderModel | null, view?: View): void;
  /** The same into memory, at the view's size or else 1024 x 768. */
  renderPixels(model: RenderModel | null, view?: View): Promise<ImageData>;
  /**
   * Lights all later pictures with an equirectangular image, whose centre faces +X, with +Z to the
   * right of it. Null is the built-in studio. After a failure the last one stays.
   */
  setEnvironment(environment: Environment | null, options?: Pick<Options, 'fetch' | 'signal' | 'wasm'>): Promise<void>;
  /** Destroys the models that it still has too. Calling it again does nothing. */
  destroy(): void;
}

const PIXELS: Output = { width: 1024, height: 768, takesViewSize: true, hasStraightAlpha: true };

class WebGpuRenderer implements Renderer {
  readonly #planner: Planner;
  readonly #painter: Painter;
  readonly #samplers: Samplers;
  readonly #maxTextureSize: number;
  /** How many environments have been asked for, and which of them shows. */
  readonly #environments = { asked: 0, shown: 0 };

  constructor(
    runtime: Runtime,
    readonly device: GPUDevice,
    { maxTextureSize, anisotropy }: Required<RendererOptions>,
  ) {
    this.#planner = new Planner(runtime, device.limits.maxTextureDimension2D);
    this.#painter = new Painter(this.#planner, device);
    this.#samplers = new Samplers(runtime, device, anisotropy);
    this.#maxTextureSize = maxTextureSize;
  }

  async upload(scene: Scene): Promise<RenderModel> {
    return UploadedModel.upload(this.#planner, scene, this.#samplers, this.#maxTextureSize);
  }

  render(target: Target, model: RenderModel | null, view: View = {}): void {
    const [texture, own] = [textureOf(this.device, target), this.#own(model)];
    const output = { width: texture.width, height: texture.height, encodesSrgb: texture.format.endsWith('-srgb') };
    this.#painter.paint(this.#plan(own, view, output), own, texture);
  }

  async renderPixels(model: RenderModel | null, view: View = {}): Promise<ImageData> {
    const own = this.#own(model);
    const plan = this.#plan(own, view, PIXELS);
    const [, , width = 0, height = 0] = plan.passes.at(-1)?.viewport ?? [];
    return capture(this.device, width, height, (texture) => this.#painter.paint(plan, own, texture));
  }

  async setEnvironment(environment: Environment | null, options: Options = {}): Promise<void> {
    const number = ++this.#environments.asked;
    const image = environment === null ? null : await environmentImage(environment, options);
    // A slow download must not replace an environment that was asked for later.
    if (number > this.#environments.shown) {
      const { c } = this.#planner.runtime;
      this.#planner.call((planner, { writer }) => c.pl_gpu_set_environment(planner, image ? writer.write('image', image) : 0));
      this.#environments.shown = number;
    }
  }

  destroy(): void {
    this.#planner.destroy();
    this.#painter.destroy();
  }

  #own(model: RenderModel | null): UploadedModel | null {
    if (model === null || (model instanceof UploadedModel && model.planner === this.#planner)) {
      return model;
    }
    throw new TypeError("the model is not one that this renderer's upload() gave");
  }

  #plan(model: UploadedModel | null, view: View, output: Output): Plan {
    return this.#planner.plan(model?.address ?? 0, (arena) => writeView(arena, view, model?.copy), output);
  }
}

/** The first one imports the runtime, which has the shaders. */
export async function createRenderer(device: GPUDevice, options: RendererOptions = {}): Promise<Renderer> {
  const checked = checkMapOptions(device, options);
  return new WebGpuRenderer(await getRuntime(), device, checked);
}
