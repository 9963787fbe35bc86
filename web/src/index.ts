export { LoadError, type Status } from './error.js';
export type { Data, DeviceFormat, FileMap, Options, Source } from './options.js';
export * from './scene.js';
export { findModels, gatherFiles } from './files/dropped.js';
export { load, loadImage } from './load.js';
export { bindClip, type Clip } from './clip.js';
export { createPose, maskBranch, type Mask, type Pose, type RootMotion } from './pose.js';
