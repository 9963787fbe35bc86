// For a caller's shader, gives each material a bind group: its values, and a texture and a sampler
// for every slot.
import type { Address } from '../runtime/exports.js';
import type { Runtime } from '../runtime/runtime.js';
import type { SceneCopy } from '../runtime/scene-copy.js';
import type { AlphaMode, Material, Slot } from '../scene.js';
import { SLOTS, textureBinding } from './bindings.js';
import { loadedSlots, type Maps } from './maps.js';
import { type Resources, uniformStride } from './resources.js';
import type { Samplers } from './samplers.js';

export interface GpuMaterial {
  readonly bindGroup: GPUBindGroup;
  /** Unlike the scene's, it allows for the pixels that the browser decoded. */
  readonly alphaMode: AlphaMode;
  /** Of the slots that have an image. A normal map from the bump slot is under "normal". */
  readonly textures: ReadonlyMap<Slot, GPUTexture>;
}

export function materialLayout(runtime: Runtime, device: GPUDevice, slots: readonly Slot[]): GPUBindGroupLayout {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const maps = slots.flatMap((slot) => [
    { binding: textureBinding(slot), visibility, texture: {} },
    { binding: textureBinding(slot) + 1, visibility, sampler: {} },
  ]);
  const values = { binding: 0, visibility, buffer: { minBindingSize: runtime.c.callerBlockSize() } };
  return device.createBindGroupLayout({ label: 'plinth material', entries: [values, ...maps] });
}

/** For each slot, the texture that stands in for a map. Slots with one pixel share one. */
function neutralViews(runtime: Runtime, resources: Resources, slots: readonly Slot[]): GPUTextureView[] {
  const made = new Map<Address, GPUTextureView>();
  const make = (pixel: Address): GPUTextureView => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const size = [1, 1];
    const texture = resources.texture({ label: 'neutral', size, format: 'rgba8unorm', usage });
    resources.device.queue.writeTexture({ texture }, runtime.heap.bytes(pixel, 4), {}, size);
    return texture.createView();
  };
  return slots.map((slot) => {
    const pixel = runtime.c.neutralPixel(SLOTS.indexOf(slot));
    const view = made.get(pixel) ?? make(pixel);
    made.set(pixel, view);
    return view;
  });
}

/** A caller's shader takes the bump slot for heights, so a normal map is only in the normal slot. */
function withoutNormalsAsBump(copy: SceneCopy, maps: Maps): Maps {
  const isNormalMap = (image: object): boolean =>
    copy.runtime.values<{ relief: string }>('image', copy.addressOf(image, 'image')).relief === 'normals';
  return maps.map((map, slot) => (map && SLOTS[slot] === 'bump' && isNormalMap(map.source.image) ? undefined : map));
}

export function uploadMaterials(
  resources: Resources,
  copy: SceneCopy,
  allMaps: readonly Maps[],
  { layout, slots, samplers }: { layout: GPUBindGroupLayout; slots: readonly Slot[]; samplers: Samplers },
): GpuMaterial[] {
  const { runtime } = copy;
  const materials = (copy.scene.materials ?? []).map((material) => ({
    address: copy.addressOf(material, 'material'),
    maps: withoutNormalsAsBump(copy, allMaps[material.index] ?? []),
  }));
  const size = runtime.c.callerBlockSize();
  const stride = uniformStride(resources.device, size);
  const buffer = runtime.withArena((arena) => {
    const blocks = arena.allocate(stride * materials.length);
    materials.forEach(({ address, maps }, i) => runtime.c.fillCallerBlock(address, loadedSlots(maps), blocks + i * stride));
    return resources.buffer('materials', GPUBufferUsage.UNIFORM, runtime.heap.bytes(blocks, stride * materials.length));
  });
  const [neutrals, plainSampler] = [neutralViews(runtime, resources, slots), samplers.of(0)];
  return materials.map(({ address, maps }, index) => {
    const bound = slots.flatMap((slot, i) => {
      const { view = neutrals[i] as GPUTextureView, sampler = plainSampler } = maps[SLOTS.indexOf(slot)] ?? {};
      return [{ binding: textureBinding(slot), resource: view }, { binding: textureBinding(slot) + 1, resource: sampler }];
    });
    const entries = [{ binding: 0, resource: { buffer, offset: index * stride, size } }, ...bound];
    return {
      bindGroup: resources.device.createBindGroup({ layout, entries }),
      alphaMode: runtime.values<Material>('material', address).alphaMode,
      textures: new Map(maps.flatMap((map, slot) => (map ? [[SLOTS[slot] as Slot, map.texture]] : []))),
    };
  });
}
