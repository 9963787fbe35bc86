// What runtime.wasm exports: native/runtime/'s functions, and those that its runtime.cmake names.

/** Of C's memory; 0 is NULL. One that a call returns may be negative, so pass it through `>>> 0`. */
export type Address = number;

/** 0 or 1. */
type Flag = number;

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  describe(): void;
  describePlan(): void;
  calloc(count: number, size: number): Address;
  free(memory: Address): void;

  plinth_pose_create(scene: Address): Address;
  plinth_pose_free(pose: Address): void;
  plinth_pose_sample(pose: Address, animation: Address, seconds: number): void;
  plinth_pose_blend(pose: Address, from: Address, to: Address, share: number): void;
  plinth_pose_overlay(pose: Address, layer: Address, weight: number, mask: Address): void;
  plinth_pose_add(pose: Address, layer: Address, reference: Address, weight: number, mask: Address): void;
  plinth_pose_remove_root_motion(pose: Address, animation: Address, root: Address, flags: number, seconds: number): void;
  plinth_pose_set_transform(pose: Address, node: Address, transform: Address): void;
  plinth_pose_set_morph_weight(pose: Address, node: Address, target: number, weight: number): void;
  plinth_pose_update(pose: Address): void;
  plinth_pose_set_variant(pose: Address, variant: Address): void;
  plinth_pose_transform(pose: Address, node: Address): Address;
  plinth_pose_node_to_world(pose: Address, node: Address): Address;
  plinth_pose_joint_matrices(pose: Address, skin: Address): Address;
  plinth_pose_morph_weights(pose: Address, node: Address): Address;
  plinth_pose_visible(pose: Address, node: Address): Flag;
  plinth_pose_material(pose: Address, part: Address): Address;
  plinth_pose_camera(pose: Address, camera: Address): Address;
  plinth_pose_light(pose: Address, light: Address): Address;
  plinth_pose_mesh_to_world(pose: Address, draw: Address, matrix: Address): void;
  plinth_deform(draw: Address, pose: Address, semantic: number, set: number, width: number, out: Address): Flag;

  plinth_bind_clip(scene: Address, source: Address, animation: Address, error: Address): Address;
  plinth_clip_free(clip: Address): void;
  plinth_track_sample(track: Address, seconds: number, out: Address): void;
  plinth_find_root(animation: Address): Address;
  plinth_root_motion(animation: Address, root: Address, flags: number, from: number, to: number, matrix: Address): void;

  widen(attribute: Address, stream: Address, vertexCount: number, out: Address): void;
  classify(pixels: Address, width: number, height: number, isOpacityMap: boolean, traits: Address): void;
  settle(scene: Address, traits: Address): Flag;
  pl_gpu_texture_in_slot(material: Address, slot: number): Address;
  samplerOf(texture: Address, sampler: Address): void;
  neutralPixel(slot: number): Address;
  callerBlockSize(): number;
  fillCallerBlock(material: Address, loadedSlots: number, block: Address): void;

  blockSize(block: number): number;
  createPlanner(maxTextureSize: number, error: Address): Address;
  pl_gpu_free_planner(planner: Address): void;
  pl_gpu_end_call(planner: Address, error: Address): Flag;
  pl_gpu_set_environment(planner: Address, image: Address): Flag;
  prepareModel(planner: Address, scene: Address, loadedSlots: Address): Address;
  pl_gpu_free_model(model: Address): void;
  placeCamera(model: Address, view: Address, framing: Address): Flag;
  planPicture(planner: Address, model: Address, view: Address, output: Address): Address;
  pl_gpu_write_shader(planner: Address, shader: number, stage: number): Address;
}

/** Those of src/gpu/plan/plan.h, without their PL_GPU_. */
export type Constants = Record<
  | 'NONE' | 'MAP_UNITS' | 'UNIT_ENVIRONMENT' | 'UNIT_SHADOWS' | 'UNIT_DELTAS' | 'UNIT_COUNT' | 'BLOCK_COUNT'
  | 'DELTAS' | 'OUTPUT' | 'BLOCKS' | 'INSTANCES' | 'EDGES' | 'OWN_INDICES'
  | 'LINES' | 'POINTS' | 'CLOCKWISE' | 'CULLS_BACK' | 'CULLS_FRONT' | 'BLENDS' | 'WRITES_DEPTH' | 'GIVES_WAY',
  number
>;
