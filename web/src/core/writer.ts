// Writes objects as C records. Fields that an object lacks, or that are null, stay zero.

import type { Heap } from './heap.js';
import { type Field, type Fields, POINTER_SIZE, type Schema } from './schema.js';

const MOST_ATTRIBUTES = 64;
const encoder = new TextEncoder();

export interface WriterSettings {
  /** The error for a value that a field can't take. */
  refusal: (message: string) => Error;
  /** Gives zeroed memory. The default is the heap's. */
  allocate?: (size: number) => number;
  /** By type: the fields that C's record has in place of the object's, or besides them. */
  changes?: Partial<Record<string, (object: never) => Fields>>;
}

/** Makes one record for each object and one copy of each typed array, however many others point to it. */
export class RecordWriter {
  readonly addresses = new Map<object, number>();
  private readonly unwritten: [object, string, number][] = [];
  private readonly allocate: (size: number) => number;

  constructor(
    private readonly heap: Heap,
    private readonly schema: Schema,
    private readonly settings: WriterSettings,
  ) {
    this.allocate = settings.allocate ?? ((size) => heap.allocate(size));
  }

  /** Links are followed through a queue, as a chain of nodes may be longer than the stack. */
  write(type: string, object: object): number {
    const root = this.link(type, object);
    for (let next = this.unwritten.pop(); next; next = this.unwritten.pop()) {
      this.fill(...next);
    }
    return root;
  }

  /** Records that point to no others, one after another. */
  array(type: string, objects: readonly object[]): number {
    const { size } = this.schema.type(type);
    const start = this.allocate(size * Math.max(objects.length, 1));
    objects.forEach((object, i) => this.fill(object, type, start + i * size));
    return start;
  }

  /** An array of pointers, with room for `capacity`. */
  list(type: string, items: readonly unknown[], capacity = items.length): number {
    const start = capacity > 0 ? this.allocate(POINTER_SIZE * capacity) : 0;
    items.forEach((item, i) => {
      this.put(start + i * POINTER_SIZE, type === 'text' ? this.text(String(item)) : this.link(type, item as object | null));
    });
    return start;
  }

  text(text: string): number {
    return this.copy(encoder.encode(`${text}\0`));
  }

  copy({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.allocate(Math.max(byteLength, 1));
    this.heap.bytes(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  private put(at: number, word: number): void {
    this.heap.view.setUint32(at, word, true);
  }

  private link(type: string, object: object | null): number {
    let address = object ? this.addresses.get(object) : 0;
    if (object && !address) {
      address = this.allocate(this.schema.type(type).size);
      this.addresses.set(object, address);
      this.unwritten.push([object, type, address]);
    }
    return address ?? 0;
  }

  private share(array: ArrayBufferView): number {
    const address = this.addresses.get(array) ?? this.copy(array);
    this.addresses.set(array, address);
    return address;
  }

  private fill(object: object, type: string, address: number): void {
    const changed = this.settings.changes?.[type]?.(object as never);
    for (const field of this.schema.type(type).fields) {
      const value = changed && field.name in changed ? changed[field.name] : (object as Fields)[field.name];
      if (value !== undefined && value !== null) {
        this.value(field, address, value);
      }
    }
  }

  private value(field: Field, record: number, value: unknown): void {
    const at = record + field.offset;
    const type = field.details[0] ?? '';
    switch (field.kind) {
      case 'flag': return this.heap.view.setUint8(at, value ? 1 : 0);
      case 'signed': return this.put(at, value as number);
      case 'float': return this.heap.view.setFloat32(at, typeof value === 'number' ? value : this.refuse(field, 'a number'), true);
      case 'floats': return this.vector(field, at, value, Float32Array);
      case 'doubles': return this.vector(field, at, value, Float64Array);
      case 'bytes': return this.vector(field, at, value, Uint8ClampedArray);
      case 'text': return this.put(at, this.text(String(value)));
      case 'enum': return this.put(at, this.placeOf(field, value));
      case 'formats': return this.heap.view.setBigUint64(at, this.formatBits(field, value), true);
      case 'inline': return this.fill(value as object, type, at);
      case 'link': return this.put(at, this.link(type, value as object));
      case 'array': return this.put(at, this.share(value as ArrayBufferView));
      case 'names': return this.put(at, this.names(field, value));
      case 'list':
        this.put(record + field.countOffset, (value as unknown[]).length);
        return this.put(at, this.list(type, value as unknown[]));
      default: return this.wholeNumbers(field, at, value);
    }
  }

  private refuse(field: Field, expected: string): never {
    throw this.settings.refusal(`the option ${field.name} must be ${expected}`);
  }

  private vector(
    field: Field,
    at: number,
    value: unknown,
    Type: Float32ArrayConstructor | Float64ArrayConstructor | Uint8ClampedArrayConstructor,
  ): void {
    const length = field.size / Type.BYTES_PER_ELEMENT;
    const isList = Array.isArray(value) ? value.every((item) => typeof item === 'number') : ArrayBuffer.isView(value);
    if (!isList || (value as number[]).length !== length) {
      this.refuse(field, `${length} numbers`);
    }
    new Type(this.heap.view.buffer as ArrayBuffer, at, length).set(value as number[]);
  }

  private placeOf(field: Field, name: unknown): number {
    const place = field.details.indexOf(String(name));
    return place >= 0 ? place : this.refuse(field, `one of: ${field.details.join(', ')}`);
  }

  /** The list is long enough for any set of a layout, so that C reads nothing past its end. */
  private names(field: Field, value: unknown): number {
    const names: unknown[] = Array.isArray(value) ? value : this.refuse(field, 'an array of names');
    return this.list('text', names, Math.max(names.length, MOST_ATTRIBUTES));
  }

  private formatBits(field: Field, names: unknown): bigint {
    const expected = `an array of: ${field.details.join(', ')}, whole-blocks-only`;
    return (Array.isArray(names) ? names : this.refuse(field, expected)).reduce((bits: bigint, name: unknown) => {
      const place = name === 'whole-blocks-only' ? 63 : field.details.indexOf(String(name));
      return place >= 0 ? bits | (1n << BigInt(place)) : this.refuse(field, expected);
    }, 0n);
  }

  private wholeNumbers(field: Field, at: number, value: unknown): void {
    const numbers: unknown[] = Array.isArray(value) ? value : [value];
    const size = field.size === 8 ? 8 : 4;
    if (numbers.length * size > field.size) {
      this.refuse(field, `at most ${field.size / size} numbers`);
    }
    numbers.forEach((number, i) => {
      if (size === 8 && number === Infinity) {
        this.heap.view.setBigInt64(at, -1n, true); // PLINTH_NO_LIMIT
      } else if (typeof number !== 'number' || !Number.isInteger(number) || number < 0 || number >= 256 ** size) {
        this.refuse(field, 'a whole number from 0');
      } else if (size === 8) {
        this.heap.view.setBigUint64(at, BigInt(number), true);
      } else {
        this.put(at + i * size, number);
      }
    });
  }
}
