// The canvas and its device. It draws only when something has changed.
import { createRenderer, deviceDescriptor, type Renderer, type RenderModel, type Shading } from '../src/webgpu/index.js';
import { Camera } from './camera.js';
import { controlCamera } from './controls.js';
import { messageOf, say } from './panel.js';
import type { Player } from './player.js';

/** As style.css has it behind the canvas. */
const BACKGROUND = [0x30, 0x34, 0x3b] as const;

/** The model on show. */
export interface Exhibit {
  model: RenderModel;
  player: Player;
}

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
  #exhibit: Exhibit | undefined;
  #shading: Shading = 'lit';
  #isFramePending = false;
  #frameCount = 0;

  private constructor(
    readonly canvas: HTMLCanvasElement,
    readonly renderer: Renderer,
  ) {
    controlCamera(canvas, this.camera, () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  /** Rejects with a message for the user. */
  static async open(canvas: HTMLCanvasElement): Promise<Stage> {
    const device = await requestDevice();
    if (!canvas.getContext('webgpu')) {
      throw new Error("This browser can't show WebGPU's pictures in a canvas.");
    }
    return new Stage(canvas, await createRenderer(device));
  }

  /** Destroys the one before. */
  show(exhibit: Exhibit): void {
    this.#exhibit?.model.destroy();
    this.#exhibit?.player.pose.destroy();
    this.#exhibit = exhibit;
    this.frame();
  }

  setShading(shading: Shading): void {
    this.#shading = shading;
    this.redraw();
  }

  /** Brings all of the model, throughout its clip, into view. */
  frame(): void {
    if (this.#exhibit) {
      const { model, player } = this.#exhibit;
      this.camera.lookAt(model.placeCamera({ ...this.#size, pose: player.pose }, { clip: player.clip }));
      this.redraw();
    }
  }

  redraw(): void {
    if (!this.#isFramePending) {
      this.#isFramePending = true;
      requestAnimationFrame((now) => {
        this.#runFrame(now).catch((error) => say('error', `Can't draw: ${messageOf(error)}`));
      });
    }
  }

  get #size(): { width: number; height: number } {
    const { clientWidth, clientHeight } = this.canvas;
    const limit = this.renderer.device.limits.maxTextureDimension2D;
    const scale = Math.min(devicePixelRatio, 2, limit / Math.max(clientWidth, clientHeight));
    return { width: Math.max(1, Math.round(clientWidth * scale)), height: Math.max(1, Math.round(clientHeight * scale)) };
  }

  /** A clip's next frame waits for this one, so that frames don't pile up on a slow GPU. */
  async #runFrame(now: number): Promise<void> {
    const number = ++this.#frameCount;
    this.#isFramePending = false;
    this.#draw(now);
    await this.renderer.device.queue.onSubmittedWorkDone();
    if (number === this.#frameCount && this.#exhibit?.player.isPlaying) {
      this.redraw();
    }
  }

  #draw(now: number): void {
    const { model = null, player } = this.#exhibit ?? {};
    const { eye, target, fov } = this.camera;
    player?.advance(now);
    Object.assign(this.canvas, this.#size);
    this.renderer.render(this.canvas, model, { eye, target, fov, pose: player?.pose, shading: this.#shading, backgroundColor: BACKGROUND });
  }
}
