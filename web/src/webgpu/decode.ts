// Has the browser decode an image to the pixels that the file stores, and no others.
import type { Bytes, Image } from '../scene.js';

const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

const JPEG_EXIF = 0xe1;
const JPEG_SCAN = 0xda;

/** Browsers turn a photograph as its Exif data says, which would take it away from its uvs. */
function jpegWithoutExif(bytes: Bytes): Bytes[] {
  const kept = [bytes.subarray(0, 2)];
  let start = 2;
  for (;;) {
    const [lead, marker, high = 0, low = 0] = bytes.subarray(start, start + 4);
    if (lead !== 0xff || marker === 0xff || marker === JPEG_SCAN) {
      return [...kept, bytes.subarray(start)];
    }
    const end = start + 2 + high * 256 + low;
    if (marker !== JPEG_EXIF) {
      kept.push(bytes.subarray(start, end));
    }
    start = end;
  }
}

export function decode(image: Image, bytes: Bytes, flip: boolean): Promise<ImageBitmap> {
  const parts = image.encoding === 'jpeg' ? jpegWithoutExif(bytes) : [bytes];
  const blob = new Blob(parts, { type: image.type });
  return createImageBitmap(blob, flip ? { ...AS_STORED, imageOrientation: 'flipY' } : AS_STORED);
}

/** A copy whose longer side is `limit`. */
export function reduce(source: ImageBitmap | ImageData, limit: number): Promise<ImageBitmap> {
  const scale = limit / Math.max(source.width, source.height);
  return createImageBitmap(source, {
    ...AS_STORED,
    resizeWidth: Math.max(1, Math.round(source.width * scale)),
    resizeHeight: Math.max(1, Math.round(source.height * scale)),
    resizeQuality: 'high',
  });
}

/** A canvas keeps alpha exactly, but not the colours under it. */
export function readPixels(bitmap: ImageBitmap): ImageData {
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) {
    throw new RangeError(`there is no memory for a canvas of ${width} x ${height} pixels`);
  }
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, width, height);
}
