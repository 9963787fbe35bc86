// The part of draco3d's decoder that plinth calls. native/wrap-draco.mjs writes the module.

/** An object in the decoder's memory. `ptr` is 0 for none. */
export interface Wrapped {
  ptr: number;
}

export interface Attribute extends Wrapped {
  data_type(): number;
  num_components(): number;
}

export interface Geometry extends Wrapped {
  num_points(): number;
  /** A point cloud lacks it. */
  num_faces?(): number;
}

export interface Status {
  ok(): boolean;
}

export interface Decoder {
  GetEncodedGeometryType(bytes: Uint8Array): number;
  DecodeArrayToMesh(address: number, size: number, into: Geometry): Status;
  DecodeArrayToPointCloud(address: number, size: number, into: Geometry): Status;
  GetAttributeByUniqueId(geometry: Geometry, id: number): Attribute;
  GetTrianglesUInt32Array(geometry: Geometry, size: number, address: number): boolean;
  GetAttributeDataArrayForAllPoints(
    geometry: Geometry,
    attribute: Attribute,
    type: number,
    size: number,
    address: number,
  ): boolean;
}

export type DataType = `DT_${'INT8' | 'UINT8' | 'INT16' | 'UINT16' | 'UINT32' | 'FLOAT32'}`;

export interface Library extends Record<DataType | 'TRIANGULAR_MESH', number> {
  /** A view lasts only until the memory grows. */
  HEAPU8: Uint8Array;
  Decoder: new () => Decoder;
  Mesh: new () => Geometry;
  PointCloud: new () => Geometry;
  destroy(object: Wrapped): void;
  _malloc(size: number): number;
  _free(address: number): void;
}

export interface Settings {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  printErr(text: string): void;
}

export function create(settings: Settings): Promise<Library>;

/** In base64. */
export const wasm: string;
