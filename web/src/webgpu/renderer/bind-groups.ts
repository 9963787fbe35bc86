// The two bind groups of the renderer's shaders, as src/gpu/plan/plan.h numbers them: group 0 has
// the blocks and a pass's inputs, and group 1 a call's maps.
import type { Runtime } from '../../runtime/runtime.js';
import type { GpuMap } from '../maps.js';
import { Resources } from '../resources.js';

/** How one of a pass's inputs is bound. */
interface Unit {
  binding: number;
  visibility: GPUShaderStageFlags;
  sampleType: GPUTextureSampleType;
  sampler?: { type: GPUSamplerBindingType; resource: GPUSampler };
  /** A shader may name a texture that it never reads, and WebGPU then still wants one. */
  standIn: GPUTextureView;
}

const SMOOTH: GPUSamplerDescriptor = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' };

export class BindGroups {
  readonly #resources: Resources;
  readonly #blockSizes: number[];
  readonly #units: Unit[];
  readonly #inputsLayout: GPUBindGroupLayout;
  /** By the number of maps. */
  readonly #layouts: { maps: GPUBindGroupLayout; pipeline: GPUPipelineLayout }[] = [];

  constructor(
    readonly runtime: Runtime,
    readonly device: GPUDevice,
  ) {
    const { BLOCK_COUNT, MAP_UNITS, UNIT_COUNT } = runtime.constants;
    this.#resources = new Resources(device);
    this.#blockSizes = Array.from({ length: BLOCK_COUNT }, (_, block) => runtime.c.blockSize(block));
    this.#units = Array.from({ length: UNIT_COUNT - MAP_UNITS }, (_, i) => this.#describeUnit(MAP_UNITS + i));
    const blocks = this.#blockSizes.map((minBindingSize, binding) => ({
      binding,
      visibility: GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT,
      buffer: { hasDynamicOffset: true, minBindingSize },
    }));
    const units = this.#units.flatMap(({ binding, visibility, sampleType, sampler }) => [
      { binding, visibility, texture: { sampleType } },
      ...(sampler ? [{ binding: binding + 1, visibility, sampler: { type: sampler.type } }] : []),
    ]);
    this.#inputsLayout = device.createBindGroupLayout({ label: 'plinth inputs', entries: [...blocks, ...units] });
  }

  pipelineLayout(mapCount: number): GPUPipelineLayout {
    return this.#layoutsFor(mapCount).pipeline;
  }

  inputs(buffer: GPUBuffer, views: readonly (GPUTextureView | undefined)[]): GPUBindGroup {
    const blocks = this.#blockSizes.map((size, binding) => ({ binding, resource: { buffer, size } }));
    const units = this.#units.flatMap(({ binding, sampler, standIn }, i) => [
      { binding, resource: views[i] ?? standIn },
      ...(sampler ? [{ binding: binding + 1, resource: sampler.resource }] : []),
    ]);
    return this.device.createBindGroup({ layout: this.#inputsLayout, entries: [...blocks, ...units] });
  }

  maps(maps: readonly GpuMap[]): GPUBindGroup {
    const entries = maps.flatMap(({ view, sampler }, unit) => [
      { binding: 2 * unit, resource: view },
      { binding: 2 * unit + 1, resource: sampler },
    ]);
    return this.device.createBindGroup({ layout: this.#layoutsFor(maps.length).maps, entries });
  }

  destroy(): void {
    this.#resources.destroy();
  }

  #describeUnit(unit: number): Unit {
    const { UNIT_ENVIRONMENT, UNIT_SHADOWS, UNIT_DELTAS } = this.runtime.constants;
    const format = unit === UNIT_SHADOWS ? 'depth32float' : 'rgba8unorm';
    const texture = this.#resources.texture({ label: 'stand-in', size: [1, 1], format, usage: GPUTextureUsage.TEXTURE_BINDING });
    const common = { binding: 2 * unit, visibility: GPUShaderStage.FRAGMENT, standIn: texture.createView() };
    if (unit >= UNIT_DELTAS) {
      return { ...common, visibility: GPUShaderStage.VERTEX, sampleType: 'unfilterable-float' };
    }
    if (unit === UNIT_SHADOWS) {
      const resource = this.device.createSampler({ ...SMOOTH, compare: 'greater-equal' });
      return { ...common, sampleType: 'depth', sampler: { type: 'comparison', resource } };
    }
    const resource = this.device.createSampler({ ...SMOOTH, addressModeU: unit === UNIT_ENVIRONMENT ? 'repeat' : 'clamp-to-edge' });
    return { ...common, sampleType: 'float', sampler: { type: 'filtering', resource } };
  }

  #layoutsFor(mapCount: number): { maps: GPUBindGroupLayout; pipeline: GPUPipelineLayout } {
    const known = this.#layouts[mapCount];
    if (known) {
      return known;
    }
    const visibility = GPUShaderStage.FRAGMENT;
    const entries = Array.from({ length: mapCount }, (_, unit) => [
      { binding: 2 * unit, visibility, texture: {} },
      { binding: 2 * unit + 1, visibility, sampler: {} },
    ]);
    const maps = this.device.createBindGroupLayout({ label: 'plinth maps', entries: entries.flat() });
    const pipeline = this.device.createPipelineLayout({ bindGroupLayouts: [this.#inputsLayout, maps] });
    return (this.#layouts[mapCount] = { maps, pipeline });
  }
}
