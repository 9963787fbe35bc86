import type { Scene, Slot } from '../scene.js';
import { DEFAULT_SLOTS, SLOTS } from './bindings.js';
import { drawLayout, uploadDraws } from './draws.js';
import { CONSTANTS, uploadBuffers } from './geometry.js';
import { ImageUploader } from './images.js';
import { materialLayout, uploadMaterials } from './materials.js';
import { type Contents, makeModel, type Model } from './model.js';
import type { Shader } from './pipelines.js';
import { asGpuError, checkAlive, checked, Resources } from './resources.js';
import { settleSurface } from './surfaces.js';

export interface UploadOptions {
  /** Makes the pipelines with which `model.draw(pass)` draws. */
  shader?: Shader;
  /** The maps to upload and bind. The default is all but displacement, reflection, sheen and decal. */
  slots?: readonly Slot[];
  /** Larger images are reduced. The default is the device's limit. */
  maxTextureSize?: number;
  /** From 1, for none, to 16, the default. */
  anisotropy?: number;
}

type Settings = Required<Omit<UploadOptions, 'shader'>>;

function settle(device: GPUDevice, options: UploadOptions): Settings {
  const limit = device.limits.maxTextureDimension2D;
  const { slots = DEFAULT_SLOTS, maxTextureSize = limit, anisotropy = 16 } = options;
  const unknown = slots.find((slot) => !SLOTS.includes(slot));
  if (unknown !== undefined) {
    throw new TypeError(`there is no slot ${JSON.stringify(unknown)}; use ${SLOTS.join(', ')}`);
  }
  for (const [name, value] of Object.entries({ maxTextureSize, anisotropy })) {
    if (!Number.isInteger(value) || value < 1) {
      throw new TypeError(`${name} must be a whole number from 1 up, not ${value}`);
    }
  }
  return {
    slots: [...new Set(slots)],
    maxTextureSize: Math.min(maxTextureSize, limit),
    anisotropy: Math.min(anisotropy, 16),
  };
}

async function uploadContents(resources: Resources, scene: Scene, settings: Settings): Promise<Contents> {
  const { device } = resources;
  const buffers = await checked(device, 'upload the geometry', () => {
    const constants = resources.buffer('neutral values', GPUBufferUsage.VERTEX, CONSTANTS);
    return scene.buffers.map((source) => uploadBuffers(resources, source, constants));
  });
  const images = new ImageUploader(resources, scene, settings.maxTextureSize);
  await images.uploadAll(settings.slots);
  const surfaces = scene.materials.map((material) => settleSurface(material, images.uploaded));
  return checked(device, 'upload the materials and draws', () => {
    const layouts = { materialLayout: materialLayout(device, settings.slots), drawLayout: drawLayout(device) };
    const materials = uploadMaterials(resources, surfaces, layouts.materialLayout, settings);
    const draws = uploadDraws(resources, scene, layouts.drawLayout, { buffers, materials });
    return { buffers, materials, ...draws, ...layouts, bounds: scene.bounds, warnings: images.warnings };
  });
}

/**
 * Puts a scene on the GPU. The model keeps none of the scene's arrays. If a device call fails, it
 * destroys what it made and rejects with a GpuError.
 */
export async function upload(device: GPUDevice, scene: Scene, options: UploadOptions = {}): Promise<Model> {
  const settings = settle(device, options);
  const resources = new Resources(device);
  try {
    const model = makeModel(resources, await uploadContents(resources, scene, settings));
    model.pipelines = options.shader ? await model.createPipelines(options.shader) : null;
    await checkAlive(device);
    return model;
  } catch (cause) {
    resources.destroy();
    await checkAlive(device); // a loss explains whatever else went wrong
    throw asGpuError('upload the model', cause);
  }
}
