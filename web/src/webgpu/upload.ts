// Puts a scene on the GPU for a caller's own shader.
import { getRuntime } from '../runtime/runtime.js';
import { SceneCopy } from '../runtime/scene-copy.js';
import type { Scene, Slot } from '../scene.js';
import { DEFAULT_SLOTS, SLOTS } from './bindings.js';
import { drawLayout, uploadDraws } from './draws.js';
import { uploadGeometry } from './geometry.js';
import { checkMapOptions, type MapOptions, uploadMaps } from './maps.js';
import { materialLayout, uploadMaterials } from './materials.js';
import { type Contents, makeModel, type Model } from './model.js';
import type { Shader } from './pipelines.js';
import { checked, type Resources, uploading } from './resources.js';
import { Samplers } from './samplers.js';

export interface UploadOptions extends MapOptions {
  /** Makes the pipelines with which `model.draw(pass)` draws. */
  shader?: Shader;
  /** The maps to upload and bind. The default is DEFAULT_SLOTS. */
  slots?: readonly Slot[];
}

type Settings = Required<Omit<UploadOptions, 'shader'>>;

function checkOptions(device: GPUDevice, options: UploadOptions): Settings {
  const { slots = DEFAULT_SLOTS } = options;
  const unknown = slots.find((slot) => !SLOTS.includes(slot));
  if (unknown !== undefined) {
    throw new TypeError(`there is no slot ${JSON.stringify(unknown)}; use ${SLOTS.join(', ')}`);
  }
  return { slots: [...new Set(slots)], ...checkMapOptions(device, options) };
}

async function uploadContents(resources: Resources, scene: Scene, copy: SceneCopy, settings: Settings): Promise<Contents> {
  const { device } = resources;
  const { runtime } = copy;
  const { slots } = settings;
  const buffers = await uploadGeometry(runtime, resources, scene.buffers);
  const samplers = new Samplers(runtime, device, settings.anisotropy);
  const { maps, warnings } = await uploadMaps(resources, scene, copy, { ...settings, samplers });
  return checked(device, 'upload the materials and draws', () => {
    const layouts = { materialLayout: materialLayout(runtime, device, slots), drawLayout: drawLayout(device) };
    const materials = uploadMaterials(resources, copy, maps, { layout: layouts.materialLayout, slots, samplers });
    const draws = uploadDraws(resources, scene, layouts.drawLayout, { buffers, materials });
    return { buffers, materials, ...draws, ...layouts, bounds: scene.bounds, warnings };
  });
}

/**
 * Puts a scene on the GPU. The model keeps none of the scene's arrays. If a device call fails, it
 * destroys what it made and rejects with a GpuError.
 */
export async function upload(device: GPUDevice, scene: Scene, options: UploadOptions = {}): Promise<Model> {
  const settings = checkOptions(device, options);
  const runtime = await getRuntime();
  return uploading(device, async (resources) => {
    const copy = new SceneCopy(runtime, { materials: scene.materials, images: scene.images });
    const contents = await uploadContents(resources, scene, copy, settings).finally(() => copy.release());
    const model = makeModel(resources, contents);
    model.pipelines = options.shader ? await model.createPipelines(options.shader) : null;
    return model;
  });
}
