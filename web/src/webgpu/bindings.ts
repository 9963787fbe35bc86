// What a caller's shader gets: the fixed locations and bindings. shaders/callers/webgpu.wgsl declares them.
import type { Slot } from '../scene.js';
import * as generated from './caller-code.js';

/** In the order of plinth_slot. */
export const SLOTS: readonly Slot[] = generated.SLOTS;

/** Add this to your own WGSL. */
export const WGSL: string = generated.WGSL;

/** As in plinth/gl.h. `instance` is a matrix, so it takes 8 to 11. */
export const LOCATIONS = {
  position: 0, normal: 1, uv: 2, color: 3, tangent: 4, uv1: 5, joints: 6, weights: 7,
  instance: 8, uv2: 12, uv3: 13,
} as const;

export const GROUPS = { yours: 0, material: 1, draw: 2 } as const;

/** Twelve, which leaves the caller four of the 16 textures that every device allows. */
export const DEFAULT_SLOTS: readonly Slot[] = [...SLOTS.slice(0, SLOTS.indexOf('displacement')), 'specular-weight'];

/** In the material's group. The slot's sampler has the next binding. */
export function textureBinding(slot: Slot): number {
  return 1 + 2 * SLOTS.indexOf(slot);
}
