// Reads C records into objects.

import type { Heap } from './heap.js';
import { type Field, type Fields, POINTER_SIZE, type Schema } from './schema.js';

const LONGEST_VECTOR_SIZE = 16;

/** Makes one object for each record, however many others point to it. */
export class RecordReader {
  private readonly objects = new Map<string, Map<number, Fields>>();
  private readonly unread: [Fields, string, number][] = [];

  constructor(
    private readonly heap: Heap,
    private readonly schema: Schema,
  ) {}

  /** Links are followed through a queue, as a chain of nodes may be longer than the stack. */
  read(type: string, address: number): Fields | null {
    const root = this.link(type, address);
    for (let next = this.unread.pop(); next; next = this.unread.pop()) {
      this.fill(...next);
    }
    return root;
  }

  /** Makes links to this address lead to an object that exists already. */
  remember(type: string, address: number, object: object): void {
    this.objects.set(type, (this.objects.get(type) ?? new Map<number, Fields>()).set(address, object as Fields));
  }

  /** A record's own fields, without the records that it points to. */
  values(type: string, address: number): Fields {
    const own = this.schema.type(type).fields.filter(({ kind }) => kind !== 'link' && kind !== 'list');
    return Object.fromEntries(own.map((field) => [field.name, this.value(field, address)]));
  }

  /** The same for records that lie one after another. */
  array(type: string, start: number, length: number): Fields[] {
    const { size } = this.schema.type(type);
    return Array.from({ length }, (_, i) => this.values(type, start + i * size));
  }

  private link(type: string, address: number): Fields | null {
    if (address === 0) {
      return null;
    }
    let object = this.objects.get(type)?.get(address);
    if (!object) {
      object = {};
      this.remember(type, address, object);
      this.unread.push([object, type, address]);
    }
    return object;
  }

  private fill(object: Fields, type: string, address: number): Fields {
    for (const field of this.schema.type(type).fields) {
      object[field.name] = this.value(field, address);
    }
    return object;
  }

  private text(address: number): string | null {
    return address === 0 ? null : this.heap.text(address);
  }

  list(type: string, start: number, length: number): unknown[] {
    return Array.from({ length: start === 0 ? 0 : length }, (_, i) => {
      const item = this.heap.pointer(start + i * POINTER_SIZE);
      return type === 'text' ? this.text(item) : this.link(type, item);
    });
  }

  private floats(address: number, size: number): number[] | Float32Array {
    const floats = new Float32Array(this.heap.copy(address, size));
    return size > LONGEST_VECTOR_SIZE ? floats : [...floats];
  }

  private value({ kind, details, offset, size, countOffset }: Field, record: number): unknown {
    const { heap } = this;
    const at = record + offset;
    const type = details[0] ?? '';
    switch (kind) {
      case 'flag': return heap.view.getUint8(at) !== 0;
      case 'signed': return heap.view.getInt32(at, true);
      case 'float': return heap.view.getFloat32(at, true);
      case 'floats': return this.floats(at, size);
      case 'doubles': return [...new Float64Array(heap.copy(at, size))];
      case 'words': return [...new Uint32Array(heap.copy(at, size))];
      case 'bytes': return [...heap.bytes(at, size)];
      case 'chars': return heap.text(at);
      case 'text': return this.text(heap.pointer(at));
      case 'enum': return details[heap.pointer(at)];
      case 'inline': return this.fill({}, type, at);
      case 'inlines': return this.array(type, at, size / this.schema.type(type).size);
      case 'link': return this.link(type, heap.pointer(at));
      case 'list': return this.list(type, heap.pointer(at), heap.pointer(record + countOffset));
      default: return size === 8 ? Number(heap.view.getBigUint64(at, true)) : heap.pointer(at);
    }
  }
}
