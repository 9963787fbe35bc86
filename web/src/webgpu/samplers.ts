// Makes each sampler that maps need once, as src/gpu/materials.c describes it.
import type { Address } from '../runtime/exports.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Filter, Wrap } from '../scene.js';

/** A pl_gpu_sampler. */
interface Description {
  key: number;
  wrapU: Wrap;
  wrapV: Wrap;
  mipFilter: Filter;
  nearestMin: boolean;
  nearestMag: boolean;
  allowsAnisotropy: boolean;
}

const ADDRESS_MODES: Record<Wrap, GPUAddressMode> = {
  repeat: 'repeat',
  clamp: 'clamp-to-edge',
  mirror: 'mirror-repeat',
};

export class Samplers {
  readonly #made = new Map<number, GPUSampler>();

  constructor(
    readonly runtime: Runtime,
    readonly device: GPUDevice,
    readonly anisotropy: number,
  ) {}

  /** For a plinth_texture, or with 0 for an empty slot. */
  of(texture: Address): GPUSampler {
    const description = this.runtime.withArena((arena) => {
      const out = arena.record('sampler');
      this.runtime.c.samplerOf(texture, out);
      return this.runtime.values<Description>('sampler', out);
    });
    const sampler = this.#made.get(description.key) ?? this.#make(description);
    this.#made.set(description.key, sampler);
    return sampler;
  }

  #make({ wrapU, wrapV, mipFilter, nearestMin, nearestMag, allowsAnisotropy }: Description): GPUSampler {
    return this.device.createSampler({
      addressModeU: ADDRESS_MODES[wrapU],
      addressModeV: ADDRESS_MODES[wrapV],
      magFilter: nearestMag ? 'nearest' : 'linear',
      minFilter: nearestMin ? 'nearest' : 'linear',
      mipmapFilter: mipFilter === 'linear' ? 'linear' : 'nearest',
      // Short of 0.5 it keeps to the first level, and above 0 it still tells minifying apart.
      lodMaxClamp: mipFilter === 'none' ? 0.25 : 32,
      // WebGPU has anisotropy only where every filter is linear.
      maxAnisotropy: allowsAnisotropy && mipFilter === 'linear' ? this.anisotropy : 1,
    });
  }
}
