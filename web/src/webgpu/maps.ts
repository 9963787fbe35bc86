// Uploads a scene's images, and has C settle what they decide: alpha modes, and which map each slot has.
import type { SceneCopy } from '../runtime/scene-copy.js';
import type { Material, Scene, Slot, Texture, Warning } from '../scene.js';
import { SLOTS } from './bindings.js';
import { ImageUploader, type UploadedImage } from './images.js';
import type { Resources } from './resources.js';
import type { Samplers } from './samplers.js';

export interface MapOptions {
  /** Larger images are reduced. The default is the device's limit. */
  maxTextureSize?: number;
  /** From 1, for none, to 16, the default. */
  anisotropy?: number;
}

/** A map that has pixels. */
export interface GpuMap {
  source: Texture;
  texture: GPUTexture;
  view: GPUTextureView;
  sampler: GPUSampler;
}

/** A material's maps, by the numbers of their slots. */
export type Maps = (GpuMap | undefined)[];

export function checkMapOptions(device: GPUDevice, options: MapOptions): Required<MapOptions> {
  const limit = device.limits.maxTextureDimension2D;
  const { maxTextureSize = limit, anisotropy = 16 } = options;
  for (const [name, value] of Object.entries({ maxTextureSize, anisotropy })) {
    if (!Number.isInteger(value) || value < 1) {
      throw new TypeError(`${name} must be a whole number from 1 up, not ${value}`);
    }
  }
  return { maxTextureSize: Math.min(maxTextureSize, limit), anisotropy: Math.min(anisotropy, 16) };
}

/** A bit for each slot that has a map. */
export function loadedSlots(maps: Maps): number {
  return maps.reduce((bits, map, slot) => (map ? bits | (1 << slot) : bits), 0);
}

function settle({ runtime, address }: SceneCopy, images: (UploadedImage | undefined)[]): Warning[] {
  const traits = images.map((image) => (image?.traits ? { ...image.traits, isDecoded: true } : {}));
  const isSettled = runtime.withArena(({ writer }) => runtime.c.settle(address, writer.array('traits', traits)));
  const warnings = runtime.warnings.splice(0);
  if (!isSettled) {
    throw new RangeError('there is no memory to settle the materials');
  }
  return warnings;
}

function textureInSlot(copy: SceneCopy, material: Material, slot: number): Texture | undefined {
  const address = copy.runtime.c.pl_gpu_texture_in_slot(copy.addressOf(material, 'material'), slot) >>> 0;
  return address ? material.textures.find((texture) => copy.addressOf(texture, 'texture') === address) : undefined;
}

/** It changes the copy's images and materials, and never the scene's. */
export async function uploadMaps(
  resources: Resources,
  scene: Scene,
  copy: SceneCopy,
  { slots, maxTextureSize, samplers }: { slots: readonly Slot[]; maxTextureSize: number; samplers: Samplers },
): Promise<{ maps: Maps[]; warnings: Warning[] }> {
  const uploader = new ImageUploader(copy.runtime, resources, scene, maxTextureSize);
  await uploader.uploadAll(slots);
  const warnings = [...uploader.warnings, ...settle(copy, scene.images.map((image) => uploader.uploaded.get(image)))];
  const mapOf = (source: Texture | undefined): GpuMap | undefined => {
    const texture = source && uploader.uploaded.get(source.image)?.textures.get(source.colorSpace);
    return texture && { source, texture, view: texture.createView(), sampler: samplers.of(copy.addressOf(source, 'texture')) };
  };
  const maps = scene.materials.map((material) => SLOTS.map((_, slot) => mapOf(textureInSlot(copy, material, slot))));
  return { maps, warnings };
}
