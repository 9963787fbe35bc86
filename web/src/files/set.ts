// A set of files in memory or in Blobs. Only the Blobs that the model names are read.

import { LoadError, messageOf } from '../error.js';
import type { Data, FileMap, Options } from '../options.js';
import { findModels } from './dropped.js';
import { bytesOf, forEachInParallel, openBytes, viewOf, type Delivery, type Files, type OpenFile } from './files.js';

function normalize(path: string | URL): string {
  const names = String(path).split(/[/\\]/);
  return names.filter((name) => name !== '' && name !== '.').join('/');
}

async function read(path: string, data: Data): Promise<Uint8Array> {
  try {
    return await bytesOf(data);
  } catch (error) {
    throw new LoadError('file', `it can't be read (${messageOf(error)})`, path);
  }
}

function pickModel(files: FileMap, path: string | URL | undefined): string {
  const only = files.size === 1 ? [...files.keys()][0] : undefined;
  const model = path === undefined ? (findModels(files)[0] ?? only) : normalize(path);
  if (model === undefined) {
    throw new LoadError('format', 'none of the files is a model or an archive');
  }
  return model;
}

class FileSet implements Files, Delivery {
  readonly delivery?: Delivery;
  private readonly unread = new Map<string, Blob>();
  private readonly folders = new Map<string, Set<string>>();

  constructor(
    private readonly files: Map<string, Data>,
    readonly model: string,
    public content: Uint8Array,
    readonly root: string | undefined,
  ) {
    for (const path of files.keys()) {
      path.split('/').forEach((name, depth, names) => {
        const folder = names.slice(0, depth).join('/') || '.';
        this.folders.set(folder, (this.folders.get(folder) ?? new Set<string>()).add(name));
      });
    }
    const mayWait = [...files].some(([path, data]) => path !== model && data instanceof Blob);
    this.delivery = mayWait ? this : undefined;
  }

  open(path: string): OpenFile | null {
    const data = path === this.model ? this.content : this.files.get(path);
    if (data instanceof Blob) {
      this.unread.set(path, data);
      return { size: 0, read: () => false };
    }
    return data ? openBytes(viewOf(data)) : null;
  }

  list(folder: string): Iterable<string> {
    return this.folders.get(folder) ?? [];
  }

  isBehind(): boolean {
    return this.unread.size > 0;
  }

  async catchUp(): Promise<void> {
    await forEachInParallel(this.unread, async ([path, blob]) => {
      this.files.set(path, await read(path, blob));
    });
    this.unread.clear();
  }
}

export async function openSet(given: FileMap, options: Options): Promise<Files> {
  const files = new Map([...given].map(([path, data]) => [normalize(path), data]));
  const model = pickModel(files, options.path);
  const data = files.get(model);
  if (!data) {
    throw new LoadError('file', 'there is no such file among those given', model);
  }
  // The user chose every one of the files, so the model may name any.
  const root = normalize(options.root ?? '') || '.';
  return new FileSet(files, model, await read(model, data), root);
}
