// Memory in the runtime that is freed all at once, and a writer of records into it.

import { RecordWriter, type WriterSettings } from '../core/writer.js';
import type { Address } from './exports.js';
import type { Runtime } from './runtime.js';

const CHUNK_SIZE = 8192;
const ALIGNMENT = 8;
const LARGEST_SIZE = 2 ** 31 - 1;

export class Arena {
  readonly writer: RecordWriter;
  readonly #blocks: Address[] = [];
  #next = 0;
  #end = 0;

  constructor(
    readonly runtime: Runtime,
    changes?: WriterSettings['changes'],
  ) {
    this.writer = new RecordWriter(runtime.heap, runtime.schema, {
      refusal: (message) => new TypeError(message),
      allocate: (size) => this.allocate(size),
      changes,
    });
  }

  /** The memory is zeroed. */
  allocate(size: number): Address {
    if (size > CHUNK_SIZE / 4) {
      return this.#newBlock(size);
    }
    if (this.#next + size >= this.#end) {
      this.#next = this.#newBlock(CHUNK_SIZE);
      this.#end = this.#next + CHUNK_SIZE;
    }
    const address = this.#next;
    this.#next += Math.ceil(size / ALIGNMENT) * ALIGNMENT;
    return address;
  }

  /** Room for a record that C fills in. */
  record(type: string): Address {
    return this.allocate(this.runtime.schema.type(type).size);
  }

  free(): void {
    this.#blocks.splice(0).forEach((block) => this.runtime.c.free(block));
  }

  #newBlock(size: number): Address {
    const address = size <= LARGEST_SIZE ? this.runtime.c.calloc(size, 1) >>> 0 : 0;
    if (address === 0) {
      throw new RangeError(`out of memory: ${size} more bytes were refused`);
    }
    this.#blocks.push(address);
    return address;
  }
}
