// Gives each material a bind group: its values, and a texture and a sampler for every slot.
import type { AlphaMode, Slot, Texture, Wrap } from '../scene.js';
import { textureBinding } from './bindings.js';
import type { Resources } from './resources.js';
import type { Surface } from './surfaces.js';
import { MATERIAL_SIZE, Table, writeMaterial } from './uniforms.js';

export interface GpuMaterial {
  readonly bindGroup: GPUBindGroup;
  /** Unlike the scene's, it allows for the pixels that the browser decoded. */
  readonly alphaMode: AlphaMode;
  /** Of the slots that have an image. A normal map from the bump slot is under "normal". */
  readonly textures: ReadonlyMap<Slot, GPUTexture>;
}

const WHITE = [255, 255, 255, 255];
const BLACK = [0, 0, 0, 255];
const FLAT = [128, 128, 255, 255];
const NEUTRAL_PIXELS: Partial<Record<Slot, number[]>> = {
  normal: FLAT,
  'clearcoat-normal': FLAT,
  anisotropy: [255, 128, 255, 255],
  displacement: BLACK,
  reflection: BLACK,
  decal: [0, 0, 0, 0],
};

const ADDRESS_MODES: Record<Wrap, GPUAddressMode> = {
  repeat: 'repeat',
  clamp: 'clamp-to-edge',
  mirror: 'mirror-repeat',
};

export function materialLayout(device: GPUDevice, slots: readonly Slot[]): GPUBindGroupLayout {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const maps = slots.flatMap((slot) => [
    { binding: textureBinding(slot), visibility, texture: {} },
    { binding: textureBinding(slot) + 1, visibility, sampler: {} },
  ]);
  const values = { binding: 0, visibility, buffer: { minBindingSize: MATERIAL_SIZE } };
  return device.createBindGroupLayout({ label: 'plinth material', entries: [values, ...maps] });
}

function describeSampler(map: Texture | undefined, anisotropy: number): GPUSamplerDescriptor {
  const filters = [map?.magFilter, map?.minFilter, map?.mipFilter].map((filter) =>
    (filter ?? 'linear') === 'linear' ? 'linear' : 'nearest',
  );
  return {
    addressModeU: ADDRESS_MODES[map?.wrapU ?? 'repeat'],
    addressModeV: ADDRESS_MODES[map?.wrapV ?? 'repeat'],
    magFilter: filters[0],
    minFilter: filters[1],
    mipmapFilter: filters[2],
    // Short of 0.5 it keeps to the first level, and above 0 it still tells minifying apart.
    lodMaxClamp: map?.mipFilter === 'none' ? 0.25 : 32,
    maxAnisotropy: map && !filters.includes('nearest') ? anisotropy : 1,
  };
}

/** Samplers, views and neutral textures, each made once. */
class Shelf {
  readonly #samplers = new Map<string, GPUSampler>();
  readonly #views = new Map<GPUTexture | number[], GPUTextureView>();

  constructor(
    readonly resources: Resources,
    readonly anisotropy: number,
  ) {}

  sampler(map: Texture | undefined): GPUSampler {
    const descriptor = describeSampler(map, this.anisotropy);
    const key = Object.values(descriptor).join();
    const sampler = this.#samplers.get(key) ?? this.resources.device.createSampler(descriptor);
    this.#samplers.set(key, sampler);
    return sampler;
  }

  view(slot: Slot, texture: GPUTexture | undefined): GPUTextureView {
    const pixel = NEUTRAL_PIXELS[slot] ?? WHITE;
    const view = this.#views.get(texture ?? pixel) ?? (texture ?? this.#neutral(pixel)).createView();
    this.#views.set(texture ?? pixel, view);
    return view;
  }

  #neutral(pixel: number[]): GPUTexture {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const size = [1, 1];
    const texture = this.resources.texture({ label: 'neutral', size, format: 'rgba8unorm', usage });
    this.resources.device.queue.writeTexture({ texture }, new Uint8Array(pixel), {}, size);
    return texture;
  }
}

export function uploadMaterials(
  resources: Resources,
  surfaces: readonly Surface[],
  layout: GPUBindGroupLayout,
  { slots, anisotropy }: { slots: readonly Slot[]; anisotropy: number },
): GpuMaterial[] {
  const table = new Table(resources.device, MATERIAL_SIZE, surfaces.length);
  surfaces.forEach((surface, index) => {
    table.start(index);
    writeMaterial(table, surface);
  });
  const buffer = resources.buffer('materials', GPUBufferUsage.UNIFORM, table.floats);
  const shelf = new Shelf(resources, anisotropy);
  return surfaces.map(({ uses, alphaMode }, index) => {
    const values = { buffer, offset: index * table.stride, size: MATERIAL_SIZE };
    const maps = slots.flatMap((slot) => [
      { binding: textureBinding(slot), resource: shelf.view(slot, uses.get(slot)?.texture) },
      { binding: textureBinding(slot) + 1, resource: shelf.sampler(uses.get(slot)?.source) },
    ]);
    const entries = [{ binding: 0, resource: values }, ...maps];
    const textures = new Map([...uses].map(([slot, use]) => [slot, use.texture]));
    return { bindGroup: resources.device.createBindGroup({ layout, entries }), alphaMode, textures };
  });
}
