// From whatever load() was given to its files.

import { LoadError } from '../error.js';
import type { Data, FileMap, Options, Source } from '../options.js';
import { DiskFiles } from './disk.js';
import { download } from './download.js';
import { gatherFiles } from './dropped.js';
import { bytesOf, type Files } from './files.js';
import { nodeModules } from './node.js';
import { RemoteFiles, toUrl } from './remote.js';
import { openSet } from './set.js';

type Progress = (fraction: number) => void;

function isData(source: unknown): source is Data {
  return source instanceof ArrayBuffer || ArrayBuffer.isView(source) || source instanceof Blob;
}

function isPicked(source: unknown): source is DataTransfer | FileList | File[] {
  const kind = Object.prototype.toString.call(source);
  return Array.isArray(source)
    ? source.every((file) => file instanceof Blob && 'name' in file)
    : kind === '[object DataTransfer]' || kind === '[object FileList]';
}

function openAlone(name: string, data: Data): Promise<Files> {
  return openSet(new Map([[name, data]]), {});
}

async function fetchModel(url: URL, options: Options, progress: Progress): Promise<Uint8Array> {
  const result = await download(url.href, options, options.progress && progress);
  if (!result.bytes) {
    // A query may hold a token, and a data: URL the whole model.
    throw new LoadError('file', result.fault, url.host ? url.origin + url.pathname : url.protocol);
  }
  return result.bytes;
}

async function openPlace(place: string | URL, options: Options, progress: Progress, given?: Uint8Array): Promise<Files> {
  const node = await nodeModules(place);
  if (node) {
    return new DiskFiles(node, place, options.root, given);
  }
  const url = toUrl(place);
  const content = given ?? (await fetchModel(url, options, progress));
  const hasFolder = url.pathname.startsWith('/');
  return hasFolder ? new RemoteFiles(url, content, options) : openAlone('model', content);
}

/** `progress` is that of fetching the model. */
export async function openSource(source: Source, options: Options, progress: Progress): Promise<Files> {
  if (typeof source === 'string' || source instanceof URL) {
    return openPlace(source, options, progress);
  }
  if (isData(source)) {
    return options.path === undefined
      ? openAlone((source as File).name || 'model', source)
      : openPlace(options.path, options, progress, await bytesOf(source));
  }
  if (source instanceof Map && [...source.values()].every(isData)) {
    return openSet(source as FileMap, options);
  }
  if (isPicked(source)) {
    return openSet(await gatherFiles(source), options);
  }
  throw new LoadError('argument', 'the source is not a URL, a path, bytes or a set of files');
}
