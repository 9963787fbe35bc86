import type { AlphaMode, Attribute, PixelFormat } from './scene.js';

export type Data = ArrayBuffer | ArrayBufferView | Blob;

/** Files by their paths, which have forward slashes. */
export type FileMap = ReadonlyMap<string, Data>;

/** A URL or, in Node, a path; one file's content; or a set of files, one of which is the model. */
export type Source = string | URL | Data | FileList | readonly File[] | DataTransfer | FileMap;

/** With "whole-blocks-only", an image whose sides aren't multiples of its block's becomes RGBA8. */
export type DeviceFormat = PixelFormat | 'whole-blocks-only';

/** Those from `normals` on are as in plinth_options. */
export interface Options {
  /** Of a set of files: which is the model. Of bytes: the path or URL that they stand for. */
  path?: string | URL;
  /** The folder tree in which the model may name other files. The default is its own. */
  root?: string | URL;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Gets a fraction that rises to 1. */
  progress?: (fraction: number) => void;
  /** Replaces the global fetch, to add headers or credentials. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Where plinth.wasm is, if not beside the package's scripts; or its compiled module. */
  wasm?: string | URL | WebAssembly.Module;

  normals?: 'missing' | 'keep' | 'smooth' | 'flat';
  tangents?: 'needed' | 'all' | 'keep';
  indices?: 32 | 16 | 'none';
  /** With "skip", image files are found, but their bytes are not kept. */
  images?: 'load' | 'decompress' | 'skip';
  /** What the GPU takes: see `deviceFormats` in plinth/webgpu. Without it, Basis images become RGBA8. */
  deviceFormats?: readonly DeviceFormat[];
  /** Overrides what the file says of each material's alpha. */
  alpha?: AlphaMode;
  up?: 'x' | 'y' | 'z';
  layout?: readonly (Omit<Attribute, 'stream' | 'set'> & Partial<Attribute>)[];
  strides?: readonly number[];
  scene?: string | number;
  variant?: string;
  /** Which model in an archive: one of `scene.members`, or the end of one. */
  member?: string;
  morphs?: 'auto' | 'sparse' | 'dense';
  /** For each custom attribute of the layout, by its set: its name in the file. */
  customNames?: readonly string[];
  maxInfluences?: number;
  creaseAngle?: number;
  scale?: number;
  weldDistance?: number;
  /** Each limit may be Infinity. */
  memoryLimit?: number;
  pixelLimit?: number;
  depthLimit?: number;
  instanceLimit?: number;
  inflateLimit?: number;
  simd?: boolean;
  fit?: boolean;
  flipV?: boolean;
  weld?: boolean;
  merge?: boolean;
  adjacency?: boolean;
  leftHanded?: boolean;
  clockwise?: boolean;
  bottomLeftUvs?: boolean;
  absoluteIndices?: boolean;
  sourceIndices?: boolean;
  customAttributes?: boolean;
}
