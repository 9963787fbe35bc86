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

/** JSON text: the author's own data, and the glTF extensions that no field covers. */
export interface Metadata {
  extras: string | null;
  extensions: string | null;
}

export type Semantic = 'position' | 'normal' | 'uv' | 'color' | 'tangent' | 'joints' | 'weights' | 'custom';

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
  /** Tells several of one semantic apart; the first is 0. */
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
  /** Such as "png", "jpeg", "tga", "psd", "hdr" or "ktx2"; "" if it was not understood. */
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
  | 'specular-weight' | 'clearcoat' | 'clearcoat-roughness' | 'clearcoat-normal' | 'sheen-roughness'
  | 'transmission' | 'thickness' | 'iridescence' | 'iridescence-thickness' | 'anisotropy'
  | 'diffuse-transmission' | 'diffuse-transmission-color';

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
  rotation: number;
  wrapU: Wrap;
  wrapV: Wrap;
  strength: number;
  /** Of a normal map whose green points toward the bottom of the image. */
  invertsGreen: boolean;
  bias: number;
  gain: number;
  magFilter: Filter;
  minFilter: Filter;
  mipFilter: Filter;
}

/** Phong and metallic-roughness values are both filled in. A texture multiplies its slot's value. */
export interface Material extends Metadata {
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
  /** The file states the opacity in another way, so the diffuse map's alpha is no part of it. */
  ignoresDiffuseAlpha: boolean;
  unlit: boolean;
  /** The file or an option settles `alphaMode`, not the maps' pixels. */
  statesAlphaMode: boolean;
  tintsRim: boolean;
  mixedWinding: boolean;
  /** Shade with this, not with `ior`. */
  surfaceIor: number;
  emissiveColor: Vector3;
  emissiveStrength: number;
  sheenColor: Vector3;
  sheenRoughness: number;
  transmission: number;
  /** If so, a shader that draws transmission takes `transmissiveColor` for `diffuse` and `opacity`. */
  imitatesTransmission: boolean;
  transmissiveColor: [number, number, number, number];
  thickness: number;
  attenuationColor: Vector3;
  /** 0: nothing is absorbed. */
  attenuationDistance: number;
  dispersion: number;
  /** In radians. */
  anisotropyAngle: number;
  iridescence: number;
  iridescenceIor: number;
  iridescenceThicknessMin: number;
  iridescenceThicknessMax: number;
  diffuseTransmission: number;
  diffuseTransmissionColor: Vector3;
}

export interface Bounds {
  min: Vector3;
  max: Vector3;
}

export type Topology = 'triangles' | 'lines' | 'points';

/** What a morph target adds to one attribute of a part's vertices, at weight 1. */
export interface Deltas {
  semantic: Semantic;
  set: number;
  /** The floats in one delta. */
  width: number;
  values: Floats;
  /** Which of the part's vertices they move; null if there is a delta for each. */
  vertices: Uint32Array<ArrayBuffer> | null;
}

/** Data that a file gives each vertex or instance under a name of its own. */
export interface CustomAttribute {
  name: string;
  width: number;
  /** Null without the `customAttributes` option. */
  values: Floats | null;
}

export interface Morph {
  deltas: Deltas[];
  /** Short forms of those: three floats for each vertex, or null where there are no dense ones. */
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

export interface Part extends Range, Metadata {
  firstAdjacencyIndex: number;
  adjacencyIndexCount: number;
  morphs: Morph[];
  /** This is `baseVertex`, unless the `absoluteIndices` option made that 0. */
  firstVertex: number;
  /** With the option of this name: each vertex's number in the file. */
  sourceIndices: Uint32Array<ArrayBuffer> | null;
  customAttributes: CustomAttribute[];
  defaultMaterial: Material;
  /** For each of the scene's variants, null where that leaves the default; or empty. */
  variantMaterials: (Material | null)[];
}

/** Geometry that is stored once, however many nodes place it. */
export interface Mesh extends Metadata {
  index: number;
  name: string;
  parts: Part[];
  morphNames: string[];
}

export interface Camera extends Metadata {
  index: number;
  name: string;
  node: Node;
  projection: 'perspective' | 'orthographic';
  /** Vertical, in radians. */
  fov: number;
  width: number;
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
}

export interface Light extends Metadata {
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
}

export interface Skin extends Metadata {
  index: number;
  name: string;
  joints: Node[];
  /** A matrix for each joint: its inverse bind matrix. */
  meshToJoint: Floats;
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

/** The keys of a node's visibility or of one morph weight, or of a field of another record. */
export interface ValueTrack extends Omit<Track, 'node' | 'property'> {
  property: 'morph-weight' | 'visibility' | 'camera' | 'light' | 'material' | 'texture';
  /** Null for a material or a texture. */
  node: Node | null;
  material: Material | null;
  /** Of a texture. */
  slot: Slot;
  /** The member of the camera, light, material or texture, such as "clearcoatRoughness". */
  field: string | null;
  morphTarget: number;
}

export interface Animation extends Metadata {
  /** -1 for one from `bindClip`. */
  index: number;
  name: string;
  /** In seconds. */
  duration: number;
  tracks: Track[];
  valueTracks: ValueTrack[];
  /** For `bindClip`: pairs of a node's index and the properties that stay at rest, as in plinth_hold. */
  holds: Uint32Array<ArrayBuffer>;
}

/** One draw call: a part of a mesh, placed by a node. Matrices are column-major. */
export interface Draw extends Range {
  meshToWorld: Floats;
  meshToNode: Floats;
  node: Node;
  mesh: Mesh;
  part: Part;
}

export interface Node extends Metadata {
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
  /** The file hides it, or it is one of a group's coarser levels of detail. */
  hidden: boolean;
  /** Neither hidden nor under a hidden node. Only a visible node has draws. */
  visible: boolean;
  /** False for a joint that lies outside the scene. */
  inScene: boolean;
  inheritsVisibility: boolean;
  instanceAttributes: CustomAttribute[];
}

/** A named choice of materials for the whole model. */
export interface Variant extends Metadata {
  index: number;
  name: string;
}

/** What a file says about itself. */
export interface Asset extends Metadata {
  copyright: string | null;
  generator: string | null;
  fileExtras: string | null;
  /** XMP packets are here. */
  fileExtensions: string | null;
}

export interface Scene {
  /** Such as "obj", "gltf" or "fbx". */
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
  /** For `bindClip`: what the options `up`, `scale` and `fit` did. A scale of 0 is none. */
  placement: { up: 'default' | 'x' | 'y' | 'z'; scale: number; zero: Vector3 };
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
  asset: Asset;
  variants: Variant[];
  /** The one that the options chose. */
  variant: Variant | null;
  /** `draws`, and then those that only an animation shows. */
  posedDraws: Draw[];
  /** Of a model from a zip archive: its path in there, and those of all its models, the likeliest first. */
  member: string | null;
  members: string[];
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
