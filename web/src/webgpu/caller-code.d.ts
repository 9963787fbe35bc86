// What native/wrap-runtime.mjs writes: C's names of the slots, and shaders/generated/webgpu/.
import type { Slot } from '../scene.js';

export declare const SLOTS: readonly Slot[];
export declare const WGSL: string;
