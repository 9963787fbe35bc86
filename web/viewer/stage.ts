// The canvas and its device. It draws only when something has changed.
import { deviceDescriptor } from '../src/webgpu/index.js';
import { Camera } from './camera.js';
import { controlCamera } from './controls.js';
import { type Passes, Renderer } from './renderer.js';

async function requestDevice(): Promise<GPUDevice> {
  if (!navigator.gpu) {
    throw new Error(
      isSecureContext
        ? 'This browser has no WebGPU, which the viewer needs. Try a current Chrome, Edge, Firefox or Safari.'
        : 'The viewer needs WebGPU, which browsers offer only over HTTPS or on localhost.',
    );
  }
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) {
    throw new Error(
      'This browser has WebGPU, but it found no graphics adapter. Check that WebGPU and hardware acceleration are turned on.',
    );
  }
  return adapter.requestDevice(deviceDescriptor(adapter)).catch((error: Error) => {
    throw new Error(`WebGPU couldn't start: ${error.message}`);
  });
}

export class Stage {
  readonly camera = new Camera();
  #passes: Passes | undefined;
  #isFramePending = false;

  private constructor(
    readonly canvas: HTMLCanvasElement,
    readonly context: GPUCanvasContext,
    readonly renderer: Renderer,
  ) {
    controlCamera(canvas, this.camera, () => this.#redraw());
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  /** Rejects with a message for the user. */
  static async open(canvas: HTMLCanvasElement): Promise<Stage> {
    const device = await requestDevice();
    const context = canvas.getContext('webgpu');
    if (!context) {
      throw new Error("This browser can't show WebGPU's pictures in a canvas.");
    }
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST });
    return new Stage(canvas, context, await Renderer.create(device, format));
  }

  show(passes: Passes): void {
    this.#passes = passes;
    this.#redraw();
  }

  frame(): void {
    if (this.#passes) {
      this.camera.frame(this.#passes.model.bounds, this.canvas.clientWidth / this.canvas.clientHeight || 1);
      this.#redraw();
    }
  }

  #redraw(): void {
    if (!this.#isFramePending) {
      this.#isFramePending = true;
      requestAnimationFrame(() => this.#draw());
    }
  }

  #draw(): void {
    this.#isFramePending = false;
    const { canvas } = this;
    const limit = this.renderer.device.limits.maxTextureDimension2D;
    const scale = Math.min(devicePixelRatio, 2, limit / Math.max(canvas.clientWidth, canvas.clientHeight));
    canvas.width = Math.max(1, Math.round(canvas.clientWidth * scale));
    canvas.height = Math.max(1, Math.round(canvas.clientHeight * scale));
    this.renderer.render(this.context.getCurrentTexture(), this.camera, this.#passes);
  }
}
