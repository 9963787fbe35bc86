// Where a load's files come from. The core can't wait, so a source that has to notes what a run
// lacked and gets it afterwards, and the core runs again.

import type { Data } from '../options.js';
import type { Scene } from '../scene.js';

export interface OpenFile {
  size: number;
  /** Fills all of `to`, or returns false. */
  read(offset: number, to: Uint8Array): boolean;
  close?(): void;
}

export interface Files {
  /** These and all other paths have forward slashes. */
  model: string;
  root?: string;
  open(path: string): OpenFile | null;
  list?(folder: string): Iterable<string>;
  /** The paths that are opened between these two calls are guesses at one file. */
  beginSearch?(key: string, isImage: boolean): void;
  endSearch?(): void;
  /** Only for a source that has to wait. */
  delivery?: Delivery;
}

export interface Delivery {
  /** The model's bytes. They may be replaced, to learn what the model names from a stand-in. */
  content: Uint8Array;
  /** Whether the last run asked for something that was not at hand. */
  isBehind(): boolean;
  catchUp(): Promise<void>;
  /** Adds why files could not be had, beyond their not being there. */
  explain?(outcome: Scene | Error): void;
}

export function openBytes(bytes: Uint8Array): OpenFile {
  return {
    size: bytes.length,
    read(offset, to) {
      to.set(bytes.subarray(offset, offset + to.length));
      return offset + to.length <= bytes.length;
    },
  };
}

export function viewOf(data: Exclude<Data, Blob>): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

export async function bytesOf(data: Data): Promise<Uint8Array> {
  return viewOf(data instanceof Blob ? await data.arrayBuffer() : data);
}

/** With its final slash; "" for a path that has none. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

const MOST_AT_ONCE = 8;

export async function forEachInParallel<T>(items: Iterable<T>, job: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items].values();
  const work = async (): Promise<void> => {
    for (const item of queue) {
      await job(item);
    }
  };
  await Promise.all(Array.from({ length: MOST_AT_ONCE }, work));
}
