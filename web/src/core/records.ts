// Reads and writes C records, by the descriptions that native/records.c gives of them.

import { LoadError } from '../error.js';
import type { Heap } from './heap.js';

export interface Field {
  name: string;
  kind: string;
  /** The names of an enum's values, or else just the type of a record. */
  details: string[];
  offset: number;
  size: number;
  countOffset: number;
}

export interface RecordType {
  size: number;
  fields: Field[];
}

export type Schema = Map<string, RecordType>;
export type Fields = Record<string, unknown>;

const POINTER_SIZE = 4;
const MOST_ATTRIBUTES = 64;
const LONGEST_VECTOR_SIZE = 16;

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

export function typeOf(schema: Schema, name: string): RecordType {
  const type = schema.get(name);
  if (!type) {
    throw new LoadError('argument', 'plinth.wasm is of another version than these scripts');
  }
  return type;
}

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

  private link(type: string, address: number): Fields | null {
    if (address === 0) {
      return null;
    }
    const known = this.objects.get(type) ?? new Map<number, Fields>();
    let object = known.get(address);
    if (!object) {
      object = {};
      this.objects.set(type, known.set(address, object));
      this.unread.push([object, type, address]);
    }
    return object;
  }

  private fill(object: Fields, type: string, address: number): Fields {
    for (const field of typeOf(this.schema, type).fields) {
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
      case 'chars': return heap.text(at);
      case 'text': return this.text(heap.pointer(at));
      case 'enum': return details[heap.pointer(at)];
      case 'inline': return this.fill({}, type, at);
      case 'link': return this.link(type, heap.pointer(at));
      case 'list': return this.list(type, heap.pointer(at), heap.pointer(record + countOffset));
      default: return size === 8 ? Number(heap.view.getBigUint64(at, true)) : heap.pointer(at);
    }
  }
}

function refuse(field: Field, expected: string): never {
  throw new LoadError('argument', `the option ${field.name} must be ${expected}`);
}

function writeWholeNumbers(heap: Heap, field: Field, at: number, value: unknown): void {
  const numbers: unknown[] = Array.isArray(value) ? value : [value];
  const size = field.size === 8 ? 8 : 4;
  if (numbers.length * size > field.size) {
    refuse(field, `at most ${field.size / size} numbers`);
  }
  numbers.forEach((number, i) => {
    if (typeof number !== 'number' || !Number.isInteger(number) || number < 0 || number >= 256 ** size) {
      refuse(field, 'a whole number from 0');
    }
    if (size === 8) {
      heap.view.setBigUint64(at, BigInt(number), true);
    } else {
      heap.view.setUint32(at + i * size, number, true);
    }
  });
}

/** The list is long enough for any set of a layout, so that C reads nothing past its end. */
function newTexts(heap: Heap, texts: readonly unknown[]): number {
  const start = heap.allocate(POINTER_SIZE * Math.max(texts.length, MOST_ATTRIBUTES));
  texts.forEach((text, i) => {
    const address = heap.newText(String(text));
    heap.view.setUint32(start + i * POINTER_SIZE, address, true);
  });
  return start;
}

function formatBits(field: Field, names: unknown): bigint {
  const expected = `an array of: ${field.details.join(', ')}, whole-blocks-only`;
  return (Array.isArray(names) ? names : refuse(field, expected)).reduce((bits: bigint, name: unknown) => {
    const place = name === 'whole-blocks-only' ? 63 : field.details.indexOf(String(name));
    return place >= 0 ? bits | (1n << BigInt(place)) : refuse(field, expected);
  }, 0n);
}

function writeValue(heap: Heap, field: Field, at: number, value: unknown): void {
  if (field.kind === 'flag') {
    heap.view.setUint8(at, value ? 1 : 0);
  } else if (field.kind === 'float') {
    heap.view.setFloat32(at, typeof value === 'number' ? value : refuse(field, 'a number'), true);
  } else if (field.kind === 'text') {
    const text = heap.newText(String(value));
    heap.view.setUint32(at, text, true);
  } else if (field.kind === 'list') {
    const texts = newTexts(heap, Array.isArray(value) ? value : refuse(field, 'an array of names'));
    heap.view.setUint32(at, texts, true);
  } else if (field.kind === 'enum') {
    const index = field.details.indexOf(String(value));
    heap.view.setUint32(at, index >= 0 ? index : refuse(field, `one of: ${field.details.join(', ')}`), true);
  } else if (field.kind === 'formats') {
    heap.view.setBigUint64(at, formatBits(field, value), true);
  } else if (field.size === 8 && value === Infinity) {
    heap.view.setBigInt64(at, -1n, true); // PLINTH_NO_LIMIT
  } else {
    writeWholeNumbers(heap, field, at, value);
  }
}

/** Returns the address of an array of records. Fields that an object lacks are zero. */
export function writeRecords(heap: Heap, type: RecordType, objects: readonly Fields[]): number {
  const start = heap.allocate(type.size * Math.max(objects.length, 1));
  objects.forEach((object, i) => {
    for (const field of type.fields) {
      if (object[field.name] !== undefined) {
        writeValue(heap, field, start + i * type.size + field.offset, object[field.name]);
      }
    }
  });
  return start;
}
