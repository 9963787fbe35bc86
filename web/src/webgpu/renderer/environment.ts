// From whatever setEnvironment was given to a plinth_image's fields.
import { loadImage } from '../../load.js';
import type { Data, Options } from '../../options.js';
import type { Image } from '../../scene.js';
import { decode, readPixels } from '../decode.js';

/** Linear light, top row first, with three or four floats for each pixel. */
export interface FloatPixels {
  data: Float32Array;
  width: number;
  height: number;
}

/** An equirectangular image: a file's URL or bytes, what `loadImage` gave, or pixels. */
export type Environment = string | URL | Data | Image | FloatPixels;

function imageOf(pixels: Float32Array | Uint8ClampedArray, width: number, height: number): object {
  const blockSize = 4 * pixels.BYTES_PER_ELEMENT;
  const kind = pixels instanceof Float32Array ? { format: 'rgba32f' } : { format: 'rgba8', colorSpace: 'srgb' };
  const levels = [{ pixels, width, height, rowSize: width * blockSize, faceSize: pixels.byteLength }];
  return { ...kind, path: '', width, height, layerCount: 1, faceCount: 1, blockWidth: 1, blockHeight: 1, blockSize, levels };
}

function imageOfFloats({ data, width, height }: FloatPixels): object {
  const isSized = [width, height].every((side) => Number.isInteger(side) && side > 0);
  const channels = data instanceof Float32Array && isSized ? data.length / (width * height) : 0;
  if (channels !== 3 && channels !== 4) {
    throw new TypeError(`the data must be a Float32Array with 3 or 4 numbers for each of ${width} x ${height} pixels`);
  }
  const withAlpha = (_: unknown, i: number): number => (i % 4 === 3 ? 1 : (data[i - (i >> 2)] ?? 0));
  return imageOf(channels === 4 ? data : Float32Array.from({ length: 4 * width * height }, withAlpha), width, height);
}

export async function environmentImage(source: Environment, options: Options): Promise<object> {
  if (typeof source === 'object' && 'data' in source) {
    return imageOfFloats(source);
  }
  const image = typeof source === 'object' && 'levels' in source ? source : await loadImage(source, options);
  if (!image.bytes) {
    return image;
  }
  const bitmap = await decode(image, image.bytes, false);
  try {
    return imageOf(readPixels(bitmap).data, bitmap.width, bitmap.height);
  } finally {
    bitmap.close();
  }
}
