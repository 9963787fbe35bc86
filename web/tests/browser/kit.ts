// What the tests call inside a page.
import { load, type Options, type Scene } from '../../src/index.js';
import { deviceDescriptor, deviceFormats, type DrawOptions, type Model, type Shader, upload } from '../../src/webgpu/index.js';
import { Camera, type Vector } from '../../viewer/camera.js';
import { Renderer, type Shading } from '../../viewer/renderer.js';

export { deviceFormats, load, upload };
export { loadInWorker } from '../../viewer/loader.js';

/** Text or bytes, by path. The first is the model. */
export type Files = Record<string, string | number[]>;

export interface View {
  size: [number, number];
  eye: Vector;
  target: Vector;
  fov: number;
  background: string;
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
async function capture(width: number, height: number, draw: (target: GPUTexture) => void): Promise<Uint8Array> {
  device.pushErrorScope('validation');
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [width, height], format: 'rgba8unorm-srgb', usage });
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

/** A PNG of what the viewer shows. */
export async function picture(scene: Scene, view: View, shading: Shading): Promise<number[]> {
  const renderer = await Renderer.create(device, 'rgba8unorm');
  renderer.background = [1, 3, 5].map((start) => parseInt(view.background.slice(start, start + 2), 16));
  const camera = new Camera();
  camera.fov = view.fov;
  camera.lookAt(view.eye, view.target);
  // `plinth render` uses no anisotropy on llvmpipe.
  const passes = await renderer.prepare(await upload(device, scene, { anisotropy: 1 }), shading);
  return encodeImage(await capture(...view.size, (target) => renderer.render(target, camera, passes)), view.size[0]);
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
