// WebGPU's names for the formats of images that come as levels.
import type { DeviceFormat } from '../options.js';
import type { ColorSpace, Image, PixelFormat } from '../scene.js';

const FORMATS: Record<Exclude<PixelFormat, 'unknown' | 'astc'>, GPUTextureFormat> = {
  rgba8: 'rgba8unorm',
  rgba16f: 'rgba16float',
  rgba32f: 'rgba32float',
  bc1: 'bc1-rgba-unorm',
  bc2: 'bc2-rgba-unorm',
  bc3: 'bc3-rgba-unorm',
  bc4: 'bc4-r-unorm',
  'bc4-signed': 'bc4-r-snorm',
  bc5: 'bc5-rg-unorm',
  'bc5-signed': 'bc5-rg-snorm',
  bc6h: 'bc6h-rgb-ufloat',
  'bc6h-signed': 'bc6h-rgb-float',
  bc7: 'bc7-rgba-unorm',
  'etc2-rgb': 'etc2-rgb8unorm',
  'etc2-rgb-a1': 'etc2-rgb8a1unorm',
  'etc2-rgba': 'etc2-rgba8unorm',
  'eac-r11': 'eac-r11unorm',
  'eac-rg11': 'eac-rg11unorm',
};

const HAS_SRGB_TWIN = /^(rgba8|bc[1237]|etc2|astc)/;

const FEATURES: readonly (readonly [RegExp, GPUFeatureName])[] = [
  [/^bc/, 'texture-compression-bc'],
  [/^(etc2|eac)/, 'texture-compression-etc2'],
  [/^astc/, 'texture-compression-astc'],
  [/^rgba32f/, 'float32-filterable'],
];

export function textureFormat(image: Image, colorSpace: ColorSpace): GPUTextureFormat {
  const { format, blockWidth, blockHeight } = image;
  const name =
    format === 'astc'
      ? `astc-${blockWidth}x${blockHeight}-unorm`
      : FORMATS[format === 'unknown' ? 'rgba8' : format];
  const suffix = colorSpace === 'srgb' && HAS_SRGB_TWIN.test(name) ? '-srgb' : '';
  return (name + suffix) as GPUTextureFormat;
}

/** What a device needs to sample this format, if anything. */
export function featureFor(format: PixelFormat): GPUFeatureName | undefined {
  return FEATURES.find(([pattern]) => pattern.test(format))?.[1];
}

/** The formats that this device takes, to load a model with as `deviceFormats`. */
export function deviceFormats(device: Pick<GPUDevice, 'features'>): DeviceFormat[] {
  const taken = ([...Object.keys(FORMATS), 'astc'] as PixelFormat[]).filter((format) => {
    const feature = featureFor(format);
    return !feature || device.features.has(feature);
  });
  return [...taken, 'whole-blocks-only'];
}

/** A descriptor for `requestDevice` that asks for all that the adapter has and `upload` can use. */
export function deviceDescriptor(adapter: GPUAdapter): GPUDeviceDescriptor {
  const { maxBufferSize, maxTextureDimension2D } = adapter.limits;
  return {
    requiredFeatures: FEATURES.map(([, name]) => name).filter((name) => adapter.features.has(name)),
    requiredLimits: { maxBufferSize, maxTextureDimension2D },
  };
}
