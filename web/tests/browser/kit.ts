// What the tests call inside a page.
import { createPose, load, type Options, type Scene } from '../../src/index.js';
import {
  createRenderer, deviceDescriptor, deviceFormats, type DrawOptions, type Model, type Renderer, type Shader, upload, type View,
} from '../../src/webgpu/index.js';

export { createPose, createRenderer, deviceFormats, load, upload };
export { loadInWorker } from '../../viewer/loader.js';

/** Text or bytes, by path. The first is the model. */
export type Files = Record<string, string | number[]>;

/** A view, and what `plinth render` takes besides. */
export interface Shot {
  view: View;
  /** In the first clip. */
  time?: number;
  variant?: string;
  /** The bytes of an image file. */
  environment?: number[];
}

export async function newDevice(describe = deviceDescriptor): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) {
    throw new Error('there is no WebGPU adapter');
  }
  return adapter.requestDevice(describe(adapter));
}

export const device = await newDevice();

export function loadFiles(files: Files, options?: Options): Promise<Scene> {
  const blob = (data: string | number[]): Blob => new Blob([typeof data === 'string' ? data : new Uint8Array(data)]);
  const source = new Map(Object.entries(files).map(([path, data]) => [path, blob(data)]));
  return load(source, { path: Object.keys(files)[0], ...options });
}

export async function encodeImage(pixels: ArrayLike<number>, width: number, type = 'image/png'): Promise<number[]> {
  const image = new ImageData(Uint8ClampedArray.from(pixels), width);
  const canvas = new OffscreenCanvas(width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return [...new Uint8Array(await (await canvas.convertToBlob({ type })).arrayBuffer())];
}

/** The pixels that `draw` leaves in a target. */
export async function capture(
  width: number,
  height: number,
  draw: (target: GPUTexture) => void,
  format: GPUTextureFormat = 'rgba8unorm-srgb',
): Promise<Uint8Array> {
  device.pushErrorScope('validation');
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [width, height], format, usage });
  draw(texture);
  const bytesPerRow = Math.ceil(width / 64) * 256;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) {
    throw new Error(error.message);
  }
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange()).filter((_, i) => i % bytesPerRow < width * 4);
}

// `plinth render` uses no anisotropy on llvmpipe.
export const renderer: Renderer = await createRenderer(device, { anisotropy: 1 });

/** With no eye, it closes in as `plinth render` does. */
export async function renderShot(scene: Scene, { view, time, variant, environment }: Shot): Promise<ImageData> {
  const [pose, model] = [await createPose(scene), await renderer.upload(scene)];
  pose.sample(time === undefined ? null : (scene.animations[0] ?? null), time ?? 0);
  pose.setVariant(scene.variants.find(({ name }) => name === variant) ?? null);
  await renderer.setEnvironment(environment ? new Uint8Array(environment) : null);
  const shown = view.eye ? { ...view, pose } : model.placeCamera({ ...view, pose }, { tight: true });
  return renderer.renderPixels(model, shown).finally(() => model.destroy());
}

/** As a PNG. */
export function encodePicture({ data, width }: ImageData): Promise<number[]> {
  return encodeImage(data, width);
}

/** The share of the pixels that differ by more than `margin` in some channel. */
export function difference(a: ArrayLike<number>, b: ArrayLike<number>, margin = 8): number {
  const differs = (pixel: number): boolean => [0, 1, 2, 3].some((c) => !(Math.abs((a[4 * pixel + c] ?? NaN) - (b[4 * pixel + c] ?? NaN)) <= margin));
  return Array.from({ length: a.length / 4 }, (_, pixel) => differs(pixel)).filter(Boolean).length / (a.length / 4);
}

/** Shows x and y from -1 to 1, in the colour that a WGSL expression of the vertex `v` or point `p` gives. */
export function flatShader(ofVertex: string, ofPoint = 'p.color'): Shader {
  const code = `
    struct Point { @builtin(position) clip: vec4f, @location(0) color: vec4f }
    @vertex fn place(v: PlinthVertex) -> Point {
      return Point(vec4f(plinth_world_position(v).xy, 0.5, 1), ${ofVertex});
    }
    @fragment fn fill(p: Point) -> @location(0) vec4f { return ${ofPoint}; }`;
  return { code, format: 'rgba8unorm-srgb' };
}

/** The red, green and blue of each pixel in a picture of `side` by `side`, top row first. */
export async function drawFlat(model: Model, side: number, options?: DrawOptions, index?: number): Promise<number[][]> {
  const pixels = await capture(side, side, (target) => {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }] });
    if (index === undefined) {
      model.draw(pass, options);
    } else {
      model.drawOne(pass, index, options);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  });
  return Array.from({ length: side * side }, (_, i) => [...pixels.subarray(4 * i, 4 * i + 3)]);
}

/** Counts the buffers and textures that a device makes from now on, and those not destroyed. */
export function watch(watched: GPUDevice): { made: number; alive: number } {
  const counts = { made: 0, alive: 0 };
  const track = <T extends GPUBuffer | GPUTexture>(resource: T): T => {
    const destroy = resource.destroy.bind(resource);
    counts.made++;
    counts.alive++;
    resource.destroy = () => {
      counts.alive--;
      return destroy();
    };
    return resource;
  };
  const [createBuffer, createTexture] = [watched.createBuffer.bind(watched), watched.createTexture.bind(watched)];
  watched.createBuffer = (descriptor) => track(createBuffer(descriptor));
  watched.createTexture = (descriptor) => track(createTexture(descriptor));
  return counts;
}

/** "Name code: message" of what a promise rejects with. */
export function failureOf(promise: Promise<unknown>): Promise<string> {
  return promise.then(
    () => 'no failure',
    (error: Error & { code?: string; status?: string }) => `${error.name} ${error.code ?? error.status}: ${error.message}`,
  );
}
