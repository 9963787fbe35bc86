export { createRenderer, type Renderer, type RendererOptions } from './renderer/renderer.js';
export type { Environment, FloatPixels } from './renderer/environment.js';
export type { RenderModel } from './renderer/model.js';
export type { Target } from './renderer/targets.js';
export type { Background, Framing, Lights, Placement, Shading, View } from './renderer/view.js';

export { DEFAULT_SLOTS, GROUPS, LOCATIONS, SLOTS, textureBinding, WGSL } from './bindings.js';
export type { GpuDraw, Variant } from './draws.js';
export type { GpuBuffers } from './geometry.js';
export type { GpuMaterial } from './materials.js';
export type { DrawOptions, Encoder, Model } from './model.js';
export type { Pipelines, Shader } from './pipelines.js';
export { deviceDescriptor, deviceFormats } from './pixel-formats.js';
export { GpuError, type GpuErrorCode } from './resources.js';
export { upload, type UploadOptions } from './upload.js';
