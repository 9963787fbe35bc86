// Where the fields of C's records lie, as a WebAssembly module tells it through bindings/describe.h.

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

export type Fields = Record<string, unknown>;

export const POINTER_SIZE = 4;

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function otherVersion(): never {
  throw new LoadError('argument', 'plinth.wasm is of another version than these scripts');
}

export class Schema {
  private readonly types = new Map<string, RecordType>();

  get isEmpty(): boolean {
    return this.types.size === 0;
  }

  type(name: string): RecordType {
    return this.types.get(name) ?? otherVersion();
  }

  field(type: string, name: string): Field {
    return this.type(type).fields.find((field) => field.name === name) ?? otherVersion();
  }

  /** What a module calls to describe its records. Its heap exists only once it has its imports. */
  imports(heap: () => Heap): WebAssembly.ModuleImports {
    let fields: Field[] = [];
    return {
      record: (type: number, size: number) => {
        fields = [];
        this.types.set(heap().text(type), { size, fields });
      },
      field: (name: number, kind: number, details: number, offset: number, size: number, countOffset: number) => {
        fields.push({
          name: camelCase(heap().text(name)),
          kind: heap().text(kind),
          details: heap().text(details).split(' '),
          offset,
          size,
          countOffset,
        });
      },
    };
  }
}
