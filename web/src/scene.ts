// A loaded scene: the records of plinth/plinth.h, whose comments say more about each field. Lists
// are arrays, enums are strings, and pointers are references or null. All of it is plain data, so
// it survives postMessage.

export type Bytes = Uint8Array<ArrayBuffer>;
export type Floats = Float32Array<ArrayBuffer>;
export type Vector2 = [number, number];
export type Vector3 = [number, number, number];
export type Vector4 = [number, number, number, number];

/** Something that was skipped, repaired or guessed. */
export interface Warning {
  /** Stable, such as "missing-texture". */
  code: string;
  message: string;
  file: string;
  /** Of the first occurrence, from 1; 0 if it has no line. */
  line: number;
  offset: number;
  count: number;
}

export type Semantic = 'position' | 'normal' | 'uv' | 'color' | 'tangent' | 'joints' | 'weights';

export type ComponentType =
  | 'float32' | 'float16' | 'snorm8' | 'unorm8' | 'snorm16' | 'unorm16'
  | 'snorm10-10-10-2' | 'unorm10-10-10-2' | 'uint8' | 'uint16';

/** One member of a vertex. */
export interface Attribute {
  semantic: Semantic;
  type: ComponentType;
  componentCount: number;
  /** In bytes from the start of the vertex, in its stream. */
  offset: number;
  stream: number;
  /** Tells several uv or colour attributes apart; the first is 0. */
  set: number;
}

/** One vertex buffer. */
export interface Stream {
  vertices: Bytes;
  stride: number;
}

/** The vertex and index buffers that all meshes of one vertex layout share. */
export interface Buffers {
  index: number;
  attributes: Attribute[];
  /** Of the first stream. */
  vertices: Bytes;
  vertexCount: number;
  vertexStride: number;
  streams: Stream[];
  /** Null if there are none: then draw the vertices in order. */
  indices: Uint32Array<ArrayBuffer> | Uint16Array<ArrayBuffer> | null;
}

export type ColorSpace = 'data' | 'srgb';
export type AlphaMode = 'opaque' | 'mask' | 'blend';
export type Relief = 'heights' | 'normals';

export type PixelFormat =
  | 'unknown' | 'rgba8' | 'rgba16f' | 'rgba32f'
  | 'bc1' | 'bc2' | 'bc3' | 'bc4' | 'bc4-signed' | 'bc5' | 'bc5-signed' | 'bc6h' | 'bc6h-signed'
  | 'bc7' | 'etc2-rgb' | 'etc2-rgb-a1' | 'etc2-rgba' | 'eac-r11' | 'eac-rg11' | 'astc';

/** One mip level: for each layer its faces, each of them top row first. Rows have no padding. */
export interface ImageLevel {
  pixels: Bytes;
  faceSize: number;
  rowSize: number;
  width: number;
  height: number;
}

/**
 * An image that the model names. One that browsers decode has `bytes` and `type`, for
 * createImageBitmap. One that they don't (TGA, DDS, KTX) has `levels`. A missing one has neither.
 */
export interface Image {
  index: number;
  /** Relative to the model's folder. If no file was found, the name as the model gives it. */
  path: string;
  /** The file that was found; null if there is none or the model holds the image itself. */
  file: string | null;
  found: boolean;
  /** The file's undecoded bytes. */
  bytes: Bytes | null;
  /** Their media type, such as "image/png"; "" without `bytes`. */
  type: string;
  /** "png", "jpeg", "webp", "bmp", "tga", "dds", "ktx" or "ktx2"; "" if it was not understood. */
  encoding: string;
  width: number;
  height: number;
  layerCount: number;
  faceCount: number;
  format: PixelFormat;
  blockWidth: number;
  blockHeight: number;
  blockSize: number;
  /** Largest first. */
  levels: ImageLevel[] | null;
  colorSpace: ColorSpace;
  alpha: AlphaMode;
  relief: Relief;
}

export type Slot =
  | 'diffuse' | 'specular' | 'normal' | 'bump' | 'emissive' | 'opacity' | 'roughness' | 'metallic'
  | 'occlusion' | 'ambient' | 'shininess' | 'displacement' | 'reflection' | 'sheen' | 'decal'
  | 'specular-weight';

export type Channel = 'all' | 'red' | 'green' | 'blue' | 'alpha' | 'luminance';
export type Wrap = 'repeat' | 'clamp' | 'mirror';
export type Filter = 'linear' | 'nearest' | 'none';

/** One use of an image by a material. */
export interface Texture {
  image: Image;
  slot: Slot;
  colorSpace: ColorSpace;
  channel: Channel;
  uvSet: number;
  /** A 3x3 matrix that takes a vertex's (u, v, 1) to where the image is sampled. */
  uvTransform: Floats;
  scale: Vector2;
  offset: Vector2;
  wrapU: Wrap;
  wrapV: Wrap;
  strength: number;
  bias: number;
  gain: number;
  magFilter: Filter;
  minFilter: Filter;
  mipFilter: Filter;
}

/** Phong and metallic-roughness values are both filled in. A texture multiplies its slot's value. */
export interface Material {
  index: number;
  name: string;
  diffuse: Vector3;
  ambient: Vector3;
  specular: Vector3;
  emissive: Vector3;
  transmissionFilter: Vector3;
  shininess: number;
  opacity: number;
  ior: number;
  roughness: number;
  metallic: number;
  sheen: number;
  clearcoat: number;
  clearcoatRoughness: number;
  anisotropy: number;
  anisotropyRotation: number;
  illumination: number;
  alphaMode: AlphaMode;
  alphaCutoff: number;
  doubleSided: boolean;
  /** At most one for each slot. */
  textures: Texture[];
  specularWeight: number;
  specularTint: Vector3;
  /** JSON text, as are all `extras`. */
  extensions: string | null;
  extras: string | null;
  /** The file states the opacity in another way, so the diffuse map's alpha is no part of it. */
  ignoresDiffuseAlpha: boolean;
}

export interface Bounds {
  min: Vector3;
  max: Vector3;
}

export type Topology = 'triangles' | 'lines' | 'points';

/** What a morph target adds to a part at weight 1: three floats for each vertex. */
export interface Morph {
  positions: Floats | null;
  normals: Floats | null;
  tangents: Floats | null;
}

/** A range of a Buffers, with one material and topology. Its indices count from `baseVertex`. */
export interface Range {
  buffers: Buffers;
  material: Material;
  topology: Topology;
  firstIndex: number;
  indexCount: number;
  baseVertex: number;
  vertexCount: number;
  /** In mesh space for a part, and in world space for a draw. */
  bounds: Bounds;
}

export interface Part extends Range {
  firstAdjacencyIndex: number;
  adjacencyIndexCount: number;
  morphs: Morph[];
}

/** Geometry that is stored once, however many nodes place it. */
export interface Mesh {
  index: number;
  name: string;
  parts: Part[];
  morphNames: string[];
  extras: string | null;
}

export interface Camera {
  index: number;
  name: string;
  node: Node;
  projection: 'perspective' | 'orthographic';
  /** Vertical, in radians. */
  fov: number;
  height: number;
  aspect: number;
  nearPlane: number;
  /** 0 is infinite. */
  farPlane: number;
  position: Vector3;
  direction: Vector3;
  up: Vector3;
  nodeDirection: Vector3;
  nodeUp: Vector3;
  extras: string | null;
}

export interface Light {
  index: number;
  name: string;
  node: Node;
  type: 'point' | 'spot' | 'directional' | 'ambient';
  color: Vector3;
  intensity: number;
  attenuation: Vector3;
  range: number;
  innerCone: number;
  outerCone: number;
  position: Vector3;
  direction: Vector3;
  nodeDirection: Vector3;
  extras: string | null;
}

export interface Skin {
  index: number;
  name: string;
  joints: Node[];
  /** A matrix for each joint: its inverse bind matrix. */
  meshToJoint: Floats;
  extras: string | null;
}

/** A point is scaled, rotated, scaled by `outerScale` and translated. */
export interface Transform {
  translation: Vector3;
  /** A unit quaternion: x, y, z, w. */
  rotation: Vector4;
  scale: Vector3;
  outerScale: Vector3;
}

/** The keys of one property of one node. */
export interface Track {
  node: Node;
  property: 'translation' | 'rotation' | 'scale' | 'outer-scale' | 'morph-weights';
  /** A cubic key has three values: the slope in, its own, and the slope out. */
  interpolation: 'linear' | 'step' | 'cubic';
  times: Floats;
  values: Floats;
  /** The floats in one value. */
  width: number;
}

export interface Animation {
  index: number;
  name: string;
  /** In seconds. */
  duration: number;
  tracks: Track[];
  extras: string | null;
}

/** One draw call: a part of a mesh, placed by a node. Matrices are column-major. */
export interface Draw extends Range {
  meshToWorld: Floats;
  meshToNode: Floats;
  node: Node;
  mesh: Mesh;
  part: Part;
}

export interface Node {
  index: number;
  name: string;
  parent: Node | null;
  children: Node[];
  nodeToParent: Floats;
  nodeToWorld: Floats;
  mesh: Mesh | null;
  draws: Draw[];
  transform: Transform;
  /** A matrix for each instance of its mesh. */
  meshToNode: Floats;
  instanceCount: number;
  skin: Skin | null;
  morphWeights: Floats | null;
  camera: Camera | null;
  light: Light | null;
  extras: string | null;
  /** The file hides it, or it is one of a group's coarser levels of detail. */
  hidden: boolean;
  /** Neither hidden nor under a hidden node. Only a visible node has draws. */
  visible: boolean;
}

export interface Scene {
  /** "obj", "gltf", "fbx", "ply" or "stl". */
  format: string;
  /** The `alpha` option of its load. If there was one, the images' pixels change no `alphaMode`. */
  alpha: AlphaMode | null;
  draws: Draw[];
  buffers: Buffers[];
  /** Parents come before their children. */
  nodes: Node[];
  meshes: Mesh[];
  materials: Material[];
  images: Image[];
  warnings: Warning[];
  bounds: Bounds;
  /** Where world space's zero lies in the file's coordinates; zero unless the model is far out. */
  origin: Vector3;
  leftHanded: boolean;
  clockwise: boolean;
  bottomLeftUvs: boolean;
  /** Every file that the load read. */
  files: string[];
  cameras: Camera[];
  lights: Light[];
  skins: Skin[];
  animations: Animation[];
  /** Of a glTF file: the names of all its scenes, and which of them this is. */
  sceneNames: string[];
  sceneIndex: number;
  extras: string | null;
}

/** The memory that `postMessage(scene, transferables(scene))` moves, and need not copy. */
export function transferables(scene: Scene): ArrayBuffer[] {
  const views = [
    ...scene.buffers.flatMap((buffers) => [
      buffers.indices,
      ...buffers.streams.map((stream) => stream.vertices),
    ]),
    ...scene.images.flatMap((image) => [
      image.bytes,
      ...(image.levels ?? []).map((level) => level.pixels),
    ]),
  ];
  return [...new Set(views.flatMap((view) => (view ? [view.buffer] : [])))];
}
