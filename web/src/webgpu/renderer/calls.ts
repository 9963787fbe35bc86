// Reads a plan's draw calls where they lie in C's memory, without making an object for each.
import type { Address } from '../../runtime/exports.js';
import type { Runtime } from '../../runtime/runtime.js';

/** The fields of pl_gpu_call that are one number. */
type Scalar =
  | 'shader' | 'state' | 'material' | 'mapCount' | 'buffers' | 'indices' | 'firstIndex' | 'count' | 'baseVertex'
  | 'firstInstance' | 'instanceCount';

/** A cursor: `seek` a call, and then ask for its fields. */
export class Calls {
  readonly #offsets: Record<Scalar | 'blocks' | 'mapSlots', number>;
  readonly #size: number;
  readonly #blocks: Uint32Array<ArrayBuffer>;
  #at = 0;

  constructor(readonly runtime: Runtime) {
    const { size, fields } = runtime.schema.type('call');
    this.#offsets = Object.fromEntries(fields.map(({ name, offset }) => [name, offset])) as never;
    this.#size = size;
    this.#blocks = new Uint32Array(runtime.constants.BLOCK_COUNT);
  }

  seek(calls: Address, index: number): void {
    this.#at = calls + index * this.#size;
  }

  get(name: Scalar): number {
    return this.runtime.heap.pointer(this.#at + this.#offsets[name]);
  }

  /** Their offsets, in an array that the next call reuses. */
  blocks(): Uint32Array<ArrayBuffer> {
    for (let i = 0; i < this.#blocks.length; i++) {
      this.#blocks[i] = this.runtime.heap.pointer(this.#at + this.#offsets.blocks + i * Uint32Array.BYTES_PER_ELEMENT);
    }
    return this.#blocks;
  }

  /** For each of its map units, the number of the slot whose texture it takes. */
  mapSlots(): number[] {
    return [...this.runtime.heap.bytes(this.#at + this.#offsets.mapSlots, this.get('mapCount'))];
  }
}
