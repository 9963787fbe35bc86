// Draws a model as `plinth render` does: four samples a pixel, blended in linear light.
import type { DrawOptions, Model, Shader, Variant } from '../src/webgpu/index.js';
import type { Camera } from './camera.js';

/** In the order of mesh.wgsl's constants. */
export const SHADINGS = ['lit', 'phong', 'unlit', 'normals', 'uv', 'wireframe'] as const;
export type Shading = (typeof SHADINGS)[number];

/** A model in one shading: the calls to `draw` that make its picture. */
export interface Passes {
  model: Model;
  steps: DrawOptions[];
  /** Its colours are blended as light and stored as sRGB; otherwise they are plain numbers. */
  holdsLight: boolean;
}

type Attachments = Record<'color' | 'depth' | 'resolved', GPUTexture>;

const SAMPLE_COUNT = 4;
const DEPTH_FORMAT = 'depth32float';
const HALF_STEP = 0.5 / 255;

function toLinear(byte: number): number {
  const value = byte / 255;
  return value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : value / 12.92;
}

export class Renderer {
  /** sRGB, from 0 to 255. */
  background = [0x30, 0x34, 0x3b];
  readonly #uniforms: GPUBuffer;
  #attachments: Attachments | undefined;

  private constructor(
    readonly device: GPUDevice,
    readonly format: GPUTextureFormat,
    readonly code: string,
  ) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.#uniforms = device.createBuffer({ size: 80, usage });
  }

  /** `format` is that of its targets, which is not an sRGB one. */
  static async create(device: GPUDevice, format: GPUTextureFormat): Promise<Renderer> {
    const response = await fetch(new URL('../mesh.wgsl', import.meta.url));
    if (!response.ok) {
      throw new Error(`can't fetch the shader: the server answered ${response.status}`);
    }
    return new Renderer(device, format, await response.text());
  }

  /** For "wireframe", the model must be of the scene's edges. */
  async prepare(model: Model, shading: Shading): Promise<Passes> {
    const holdsLight = shading !== 'normals' && shading !== 'uv';
    const shader = (leastAlpha: number): Shader => ({
      code: this.code,
      format: this.#formatFor(holdsLight),
      depthFormat: DEPTH_FORMAT,
      depthCompare: 'greater',
      sampleCount: SAMPLE_COUNT,
      group: this.#uniforms,
      constants: { shading: SHADINGS.indexOf(shading), least_alpha: leastAlpha },
    });
    const pipelines = await model.createPipelines(shader(0));
    if (!model.draws.some((draw) => draw.variant.blends)) {
      return { model, steps: [{ pipelines }], holdsLight };
    }
    // A blended material's opaque texels go in first, with depth, so that they hide what lies behind
    // them however the triangles are ordered.
    const adjust = (descriptor: GPURenderPipelineDescriptor, variant: Variant): GPURenderPipelineDescriptor => ({
      ...descriptor,
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater', depthWriteEnabled: variant.blends },
    });
    const opaque = await model.createPipelines({ ...shader(1 - HALF_STEP), adjust });
    const steps: DrawOptions[] = [
      { pipelines, only: 'solid' },
      { pipelines: opaque, only: 'blended' },
      { pipelines, only: 'blended' },
    ];
    return { model, steps, holdsLight };
  }

  /** It copies the picture to `target`, since some drivers resolve into a canvas without encoding to sRGB. */
  render(target: GPUTexture, camera: Camera, passes: Passes | undefined): void {
    const holdsLight = passes?.holdsLight ?? false;
    const { color, depth, resolved } = this.#attachmentsFor(target, this.#formatFor(holdsLight));
    this.device.queue.writeBuffer(this.#uniforms, 0, camera.uniforms(target.width / target.height));
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{
        view: color.createView(),
        resolveTarget: resolved.createView(),
        clearValue: [...this.background.map((byte) => (holdsLight ? toLinear(byte) : byte / 255)), 1],
        loadOp: 'clear',
        storeOp: 'discard',
      }],
      depthStencilAttachment: {
        view: depth.createView(),
        depthClearValue: 0,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    });
    passes?.steps.forEach((step) => passes.model.draw(pass, { ...step, eye: camera.eye }));
    pass.end();
    encoder.copyTextureToTexture({ texture: resolved }, { texture: target }, [target.width, target.height]);
    this.device.queue.submit([encoder.finish()]);
  }

  #formatFor(holdsLight: boolean): GPUTextureFormat {
    return holdsLight ? (`${this.format}-srgb` as GPUTextureFormat) : this.format;
  }

  #attachmentsFor({ width, height }: GPUTexture, colorFormat: GPUTextureFormat): Attachments {
    const old = this.#attachments;
    if (old?.color.width === width && old.color.height === height && old.color.format === colorFormat) {
      return old;
    }
    Object.values<GPUTexture>(old ?? {}).forEach((texture) => texture.destroy());
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const make = (format: GPUTextureFormat, sampleCount: number): GPUTexture =>
      this.device.createTexture({ size: [width, height], sampleCount, format, usage });
    return (this.#attachments = {
      color: make(colorFormat, SAMPLE_COUNT),
      depth: make(DEPTH_FORMAT, SAMPLE_COUNT),
      resolved: make(colorFormat, 1),
    });
  }
}
