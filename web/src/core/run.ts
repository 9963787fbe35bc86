// Runs the C core once, in an instance of its own. WebAssembly memory never shrinks, so dropping
// the instance is the one way to give it back, and nothing can leak from one load to the next.

import { LoadError, type Status } from '../error.js';
import type { Files, OpenFile } from '../files/files.js';
import type { Options } from '../options.js';
import type { Bytes, Image, Scene } from '../scene.js';
import { copyArrays, finishImage } from './arrays.js';
import { NeedsDraco, placeholders, type Extras } from './deferred.js';
import type { Draco } from './draco.js';
import { Heap } from './heap.js';
import { nearestFloat, spell } from './numbers.js';
import { RecordReader } from './reader.js';
import { Schema } from './schema.js';
import { RecordWriter } from './writer.js';

/** What a run loads. */
export type Product = 'scene' | 'image';

/** What native/ exports. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  describe(): void;
  allocate(size: number): number;
  visit(visit: number, state: number, name: number): void;
  scene(path: number, options: number, canList: boolean, error: number): number;
  image(path: number, options: number, canList: boolean, error: number): number;
}

export interface Failure {
  status: Status | 'cancelled';
  cause: string;
  file: string;
  line: number;
  offset: number;
}

/** Returns false to stop the run. */
export type Progress = (fraction: number) => boolean;

const NAME_CAPACITY = 4096;
const schemas = new WeakMap<WebAssembly.Module, Schema>();

export class Run {
  private core!: Exports;
  private heap!: Heap;
  private readonly handles = new Map<number, OpenFile>();
  private lastHandle = 0;
  private listedName = 0;
  private loaded = 0;
  private error = 0;

  private constructor(
    private readonly schema: Schema,
    private readonly files: Files,
    private readonly progress: Progress,
  ) {}

  static async start(
    module: WebAssembly.Module,
    { deferred, draco }: Extras,
    files: Files,
    progress: Progress,
  ): Promise<Run> {
    const schema = schemas.get(module) ?? new Schema();
    schemas.set(module, schema);
    const run = new Run(schema, files, progress);
    const numbers = {
      spell: (value: number, digits: number, out: number) => spell(run.heap, value, digits, out),
      remainder: (x: number, y: number) => x % y,
      nearest_float: (text: number) => nearestFloat(run.heap.text(text)),
      nearest_double: (text: number) => Number(run.heap.text(text)),
    };
    const host = { ...run.fileImports(), ...schema.imports(() => run.heap), ...run.dracoImports(draco), ...numbers };
    const imports = { host, Math: Math as never, placeholder: placeholders };
    const instance = await WebAssembly.instantiate(module, imports);
    if (deferred) {
      // This puts its functions in the placeholders' places.
      await WebAssembly.instantiate(deferred, { primary: instance.exports });
    }
    run.core = instance.exports as unknown as Exports;
    run.heap = new Heap(run.core.memory, run.core.allocate);
    run.core._initialize();
    if (schema.isEmpty) {
      run.core.describe();
    }
    return run;
  }

  load(product: Product, options: Options): void {
    const { heap, schema, files } = this;
    const writer = new RecordWriter(heap, schema, { refusal: (message) => new LoadError('argument', message) });
    const layout = options.layout && writer.array('attribute', options.layout);
    const written = writer.write('options', { ...options, root: files.root, layout, layoutCount: options.layout?.length });
    this.error = heap.allocate(schema.type('error').size);
    this.listedName = heap.allocate(NAME_CAPACITY);
    try {
      this.loaded = this.core[product](writer.text(files.model), written, !!files.list, this.error) >>> 0;
    } finally {
      this.handles.forEach((file) => file.close?.());
    }
  }

  /** The scene that `load` made, or else throws why it made none. */
  scene(): Scene {
    const reader = new RecordReader(this.heap, this.schema);
    return copyArrays(this.heap, reader, this.read(reader, 'scene') as Scene, (path) => this.readWhole(path));
  }

  /** The same for an image. */
  image(): Image {
    const image = this.read(new RecordReader(this.heap, this.schema), 'image') as Image;
    finishImage(this.heap, image, (path) => this.readWhole(path));
    return image;
  }

  private read(reader: RecordReader, product: Product): unknown {
    if (this.loaded === 0) {
      const { status, cause, file, line, offset } = reader.read('error', this.error) as unknown as Failure;
      throw new LoadError(status as Status, cause, file, line, offset);
    }
    return reader.read(product, this.loaded);
  }

  private readWhole(path: string): Bytes {
    const file = this.files.open(path);
    try {
      const bytes = new Uint8Array(file?.size ?? 0);
      if (!file?.read(0, bytes)) {
        throw new LoadError('file', 'reading failed, or the file changed while it was read', path);
      }
      return bytes;
    } finally {
      file?.close?.();
    }
  }

  private open(path: number, size: number): number {
    const file = this.files.open(this.heap.text(path));
    if (!file) {
      return 0;
    }
    this.handles.set(++this.lastHandle, file);
    this.heap.view.setBigUint64(size >>> 0, BigInt(file.size), true);
    return this.lastHandle;
  }

  private list(folder: number, visit: number, state: number): void {
    const encoder = new TextEncoder();
    for (const name of this.files.list?.(this.heap.text(folder)) ?? []) {
      const bytes = encoder.encode(`${name}\0`);
      if (bytes.length <= NAME_CAPACITY) {
        this.heap.bytes(this.listedName, bytes.length).set(bytes);
        this.core.visit(visit, state, this.listedName);
      }
    }
  }

  private fileImports(): WebAssembly.ModuleImports {
    return {
      open: (_user: number, path: number, size: number) => this.open(path, size),
      read: (_user: number, handle: number, offset: bigint, to: number, size: number) =>
        this.handles.get(handle)?.read(Number(offset), this.heap.bytes(to, size)),
      close: (_user: number, handle: number) => {
        this.handles.get(handle)?.close?.();
        this.handles.delete(handle);
      },
      list: (_user: number, folder: number, visit: number, state: number) => this.list(folder, visit, state),
      progress: (_user: number, fraction: number) => this.progress(fraction),
      beginSearch: (name: number, size: number, namedIn: number, isImage: number) =>
        this.files.beginSearch?.(`${this.heap.text(namedIn)}\0${this.heap.text(name, size)}`, isImage !== 0),
      endSearch: () => this.files.endSearch?.(),
    };
  }

  private dracoImports(draco: Draco | undefined): WebAssembly.ModuleImports {
    return {
      dracoDecode: (bytes: number, size: number) => {
        if (!draco) {
          throw new NeedsDraco();
        }
        return draco.decode(this.heap.bytes(bytes, size));
      },
      dracoFree: () => draco?.free(),
      dracoPointCount: () => draco?.pointCount(),
      dracoFaceCount: () => draco?.faceCount(),
      dracoComponent: (id: number) => draco?.describe(id).component,
      dracoWidth: (id: number) => draco?.describe(id).width,
      dracoCopyIndices: (out: number) => draco?.copyIndices(this.heap, out),
      dracoCopyAttribute: (id: number, out: number) => draco?.copyAttribute(this.heap, id, out),
    };
  }
}
