// The instance of runtime.wasm: C's poses, material rules and draw plans. Poses and renderers share
// one, as a plan reads a pose. Its memory goes back to the system once nothing holds it.

import { compileBase64, missingScript } from '../core/deferred.js';
import { Heap } from '../core/heap.js';
import { spell } from '../core/numbers.js';
import { RecordReader } from '../core/reader.js';
import { Schema } from '../core/schema.js';
import type { Warning } from '../scene.js';
import { Arena } from './arena.js';
import type { Address, Constants, Exports } from './exports.js';

export class Runtime {
  c!: Exports;
  heap!: Heap;
  readonly schema = new Schema();
  readonly constants = {} as Constants;
  /** What C has warned of. The caller of a function that may warn takes them out. */
  readonly warnings: Warning[] = [];
  /** Frees what an object that was never destroyed holds in C's memory. */
  readonly leftovers = new FinalizationRegistry<() => void>((free) => free());

  static async start(module: WebAssembly.Module): Promise<Runtime> {
    const runtime = new Runtime();
    const instance = await WebAssembly.instantiate(module, { host: runtime.#imports() });
    const c = (runtime.c = instance.exports as unknown as Exports);
    runtime.heap = new Heap(c.memory, (size) => c.calloc(size, 1));
    c._initialize();
    c.describe();
    c.describePlan();
    return runtime;
  }

  /** A reader remembers records by their addresses, which are used again, so each use gets its own. */
  get reader(): RecordReader {
    return new RecordReader(this.heap, this.schema);
  }

  /** A record's own fields, without the records that it points to. */
  values<T>(type: string, address: Address): T {
    return this.reader.values(type, address >>> 0) as T;
  }

  floats(address: Address, length: number): Float32Array<ArrayBuffer> {
    return new Float32Array(this.heap.copy(address, length * Float32Array.BYTES_PER_ELEMENT));
  }

  /** Lends `work` memory for the arguments and results of its calls. */
  withArena<T>(work: (arena: Arena) => T): T {
    const arena = new Arena(this);
    try {
      return work(arena);
    } finally {
      arena.free();
    }
  }

  #imports(): WebAssembly.ModuleImports {
    return {
      ...this.schema.imports(() => this.heap),
      constant: (name: Address, value: number) => {
        this.constants[this.heap.text(name) as keyof Constants] = value >>> 0;
      },
      spell: (value: number, digits: number, out: Address) => spell(this.heap, value, digits, out),
      warn: (warning: Address) => this.warnings.push(this.values('warning', warning)),
    };
  }
}

let compiled: WebAssembly.Module | undefined;
let current: WeakRef<Runtime> | undefined;
let starting: Promise<Runtime> | undefined;

async function start(): Promise<Runtime> {
  try {
    compiled ??= await compileBase64((await import('../core/runtime-code.js')).default);
  } catch (error) {
    throw missingScript('runtime-code.js', error);
  }
  const runtime = await Runtime.start(compiled);
  current = new WeakRef(runtime);
  return runtime;
}

export async function getRuntime(): Promise<Runtime> {
  return current?.deref() ?? (starting ??= start().finally(() => (starting = undefined)));
}
