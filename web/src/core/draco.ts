// Decodes Draco for the core, through Google's draco3d. This module is imported only when a model needs it.
// src/formats/gltf/geometry/draco_decoder.h says what each method must do.

import { LoadError } from '../error.js';
import { compileBase64 } from './deferred.js';
import { create, wasm, type DataType, type Decoder, type Geometry, type Library } from './draco-code.js';
import type { Heap } from './heap.js';

/** Each type's componentType in glTF, and its size. */
const COMPONENTS: [DataType, number, number][] = [
  ['DT_INT8', 5120, 1],
  ['DT_UINT8', 5121, 1],
  ['DT_INT16', 5122, 2],
  ['DT_UINT16', 5123, 2],
  ['DT_UINT32', 5125, 4],
  ['DT_FLOAT32', 5126, 4],
];

let compiled: Promise<WebAssembly.Module> | undefined;

/** Like the core, each load has an instance of its own, so that its memory goes with it. */
export async function startDraco(): Promise<Draco> {
  const module = await (compiled ??= compileBase64(wasm));
  const library = await new Promise<Library>((resolve, reject) => {
    create({
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(module, imports).then(done).catch(reject),
      printErr: () => undefined,
    }).then(resolve, reject);
  });
  return new Draco(library);
}

/** The core has one thread, so it holds one geometry at a time. */
export class Draco {
  private readonly decoder: Decoder;
  private geometry!: Geometry;

  constructor(private readonly library: Library) {
    this.decoder = new library.Decoder();
  }

  decode(bytes: Uint8Array): boolean {
    const { library, decoder } = this;
    const isMesh = decoder.GetEncodedGeometryType(bytes) === library.TRIANGULAR_MESH;
    this.geometry = isMesh ? new library.Mesh() : new library.PointCloud();
    return this.withMemory(bytes.length, (address) => {
      library.HEAPU8.set(bytes, address);
      const method = isMesh ? 'DecodeArrayToMesh' : 'DecodeArrayToPointCloud';
      return decoder[method](address, bytes.length, this.geometry).ok();
    });
  }

  free(): void {
    this.library.destroy(this.geometry);
  }

  pointCount(): number {
    return this.geometry.num_points();
  }

  faceCount(): number {
    return this.geometry.num_faces?.() ?? 0;
  }

  describe(id: number): { component: number; width: number; size: number } {
    const attribute = this.decoder.GetAttributeByUniqueId(this.geometry, id);
    const found = attribute.ptr !== 0 && COMPONENTS.find(([name]) => this.library[name] === attribute.data_type());
    const width = found ? attribute.num_components() : 0;
    return found ? { component: found[1], width, size: width * found[2] } : { component: 0, width, size: 0 };
  }

  copyIndices(heap: Heap, out: number): void {
    const size = 12 * this.faceCount();
    this.copy(heap, out, size, (address) => this.decoder.GetTrianglesUInt32Array(this.geometry, size, address));
  }

  copyAttribute(heap: Heap, id: number, out: number): boolean {
    const { decoder, geometry } = this;
    const attribute = decoder.GetAttributeByUniqueId(geometry, id);
    const size = this.describe(id).size * this.pointCount();
    return this.copy(heap, out, size, (address) =>
      decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, attribute.data_type(), size, address),
    );
  }

  private copy(heap: Heap, out: number, size: number, fill: (address: number) => boolean): boolean {
    return this.withMemory(size, (address) => {
      const done = fill(address);
      heap.bytes(out, size).set(this.library.HEAPU8.subarray(address, address + size));
      return done;
    });
  }

  private withMemory(size: number, use: (address: number) => boolean): boolean {
    const address = this.library._malloc(size) >>> 0;
    if (address === 0) {
      throw new LoadError('out-of-memory', `out of memory: Draco was refused ${size} more bytes`);
    }
    try {
      const done = use(address);
      this.library._free(address);
      return done;
    } catch {
      // Damaged data can make Draco trap or abort.
      return false;
    }
  }
}
