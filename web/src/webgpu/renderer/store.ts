// Keeps the GPU's copies of a plan's textures and arrays up to date.
import type { Heap } from '../../core/heap.js';
import { checkBufferSize } from '../resources.js';
import type { PlanArray, PlanTexture } from './planner.js';

const TEXEL_SIZES: Partial<Record<GPUTextureFormat, number>> = { rgba16float: 8, rgba32float: 16, r32float: 4 };

export interface StoredTexture {
  texture: GPUTexture;
  /** Of all its levels, to read. */
  whole: GPUTextureView;
  /** Of the first, to draw into. */
  top: GPUTextureView;
}

function hasShape(texture: GPUTexture, { width, height, format, levelCount, sampleCount }: PlanTexture): boolean {
  return texture.width === width && texture.height === height && texture.format === format &&
    texture.mipLevelCount === levelCount && texture.sampleCount === sampleCount;
}

/** Each is known by its id in the plan. One that a picture doesn't need stays for the next. */
export class Store {
  readonly textures = new Map<number, StoredTexture & { version: number }>();
  readonly arrays = new Map<number, { buffer: GPUBuffer; version: number }>();

  constructor(
    readonly device: GPUDevice,
    readonly heap: Heap,
  ) {}

  updateTexture(id: number, wanted: PlanTexture): void {
    if (wanted.width === 0) {
      return;
    }
    let stored = this.textures.get(id);
    if (!stored || !hasShape(stored.texture, wanted)) {
      stored?.texture.destroy();
      stored = { ...this.#makeTexture(wanted), version: 0 };
      this.textures.set(id, stored);
    }
    if (wanted.pixels && stored.version !== wanted.version) {
      this.#writeLevels(stored.texture, wanted);
      stored.version = wanted.version;
    }
  }

  updateArray(id: number, { bytes, size, version }: PlanArray): void {
    if (size === 0) {
      return;
    }
    let stored = this.arrays.get(id);
    if (!stored || stored.buffer.size < size) {
      const buffer = this.#makeBuffer(size);
      stored?.buffer.destroy();
      stored = { buffer, version: 0 };
      this.arrays.set(id, stored);
    }
    if (stored.version !== version) {
      this.device.queue.writeBuffer(stored.buffer, 0, this.heap.bytes(bytes, size));
      stored.version = version;
    }
  }

  destroy(): void {
    this.textures.forEach(({ texture }) => texture.destroy());
    this.arrays.forEach(({ buffer }) => buffer.destroy());
    this.textures.clear();
    this.arrays.clear();
  }

  #makeTexture({ width, height, format, levelCount, sampleCount, pixels }: PlanTexture): StoredTexture {
    const usage = GPUTextureUsage.TEXTURE_BINDING | (pixels ? GPUTextureUsage.COPY_DST : GPUTextureUsage.RENDER_ATTACHMENT);
    const size = [width, height];
    const texture = this.device.createTexture({ label: 'plinth', size, format, mipLevelCount: levelCount, sampleCount, usage });
    return { texture, whole: texture.createView(), top: texture.createView({ mipLevelCount: 1 }) };
  }

  /** With room to grow, as the number of draws in sight changes from frame to frame. */
  #makeBuffer(size: number): GPUBuffer {
    const { UNIFORM, VERTEX, INDEX, COPY_DST } = GPUBufferUsage;
    checkBufferSize(this.device, "picture's arrays", size);
    const roomy = Math.min(4 * Math.ceil(size * 1.25 / 4), this.device.limits.maxBufferSize);
    return this.device.createBuffer({ label: 'plinth', size: roomy, usage: UNIFORM | VERTEX | INDEX | COPY_DST });
  }

  #writeLevels(texture: GPUTexture, { width, height, format, levelCount, pixels }: PlanTexture): void {
    for (let mipLevel = 0, at = pixels; mipLevel < levelCount; mipLevel++) {
      const [columns, rows] = [Math.max(width >> mipLevel, 1), Math.max(height >> mipLevel, 1)];
      const bytesPerRow = columns * (TEXEL_SIZES[format] ?? 0);
      this.device.queue.writeTexture({ texture, mipLevel }, this.heap.bytes(at, bytesPerRow * rows), { bytesPerRow }, [columns, rows]);
      at += bytesPerRow * rows;
    }
  }
}
