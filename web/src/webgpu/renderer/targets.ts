// What a picture goes into: a texture, a canvas, or pixels in memory.
import { checkAlive, checkBufferSize, checked, Resources } from '../resources.js';

/** A texture must be usable as a render attachment. A context must be configured for the renderer's device. */
export type Target = HTMLCanvasElement | OffscreenCanvas | GPUCanvasContext | GPUTexture;

const ROW_ALIGNMENT = 256;

/** The device that each canvas was configured for here. */
const configured = new WeakMap<GPUCanvasContext, GPUDevice>();

export function textureOf(device: GPUDevice, target: Target): GPUTexture {
  if (target instanceof GPUTexture) {
    return target;
  }
  if (target instanceof GPUCanvasContext) {
    return target.getCurrentTexture();
  }
  const context = (target as Partial<OffscreenCanvas> | null)?.getContext?.('webgpu');
  if (!context) {
    throw new TypeError('the target must be a texture, a WebGPU context, or a canvas that has no context of another kind');
  }
  if (configured.get(context) !== device) {
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'premultiplied' });
    configured.set(context, device);
  }
  return context.getCurrentTexture();
}

/** The pixels that `draw` leaves in a new texture. It is called before this returns. */
export async function capture(device: GPUDevice, width: number, height: number, draw: (target: GPUTexture) => void): Promise<ImageData> {
  const bytesPerRow = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  checkBufferSize(device, 'pixels', bytesPerRow * height);
  const resources = new Resources(device);
  try {
    const buffer = await checked(device, 'draw the picture', () => {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const texture = resources.texture({ label: 'pixels', size: [width, height], format: 'rgba8unorm', usage });
      const buffer = resources.emptyBuffer({ size: bytesPerRow * height, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
      draw(texture);
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
      device.queue.submit([encoder.finish()]);
      return buffer;
    });
    await buffer.mapAsync(GPUMapMode.READ);
    const [rows, image] = [buffer.getMappedRange(), new ImageData(width, height)];
    for (let y = 0; y < height; y++) {
      image.data.set(new Uint8Array(rows, y * bytesPerRow, 4 * width), 4 * width * y);
    }
    return image;
  } catch (error) {
    await checkAlive(device); // a loss explains whatever else went wrong
    throw error;
  } finally {
    resources.destroy();
  }
}
