// Files on a server. To the core, a path is a URL with its percent-escapes decoded.

import { LoadError } from '../error.js';
import type { Options } from '../options.js';
import type { Scene } from '../scene.js';
import { download, type Download } from './download.js';
import { folderOf, forEachInParallel, openBytes, type Delivery, type Files, type OpenFile } from './files.js';

/** A server can't be listed, so each guess at where a file lies costs a request. */
const MOST_GUESSES = 6;

interface Search {
  key: string;
  isImage: boolean;
  guesses: Set<string>;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** An escaped slash stays escaped, as it divides no folders. */
function pathOf(url: URL): string {
  const names = url.pathname.split('/').map((name) => (/%2f/i.test(name) ? name : decoded(name)));
  return `${url.protocol}//${url.host}${names.join('/')}`;
}

/** The core's first guess, and then its shallowest. A name with escapes is likely a URI. */
function likeliest(guesses: string[]): string[] {
  const plain = guesses.filter((path) => decoded(path) === path);
  const [first, ...rest] = plain.length > 0 ? plain : guesses;
  const literal = plain.length > 0 ? guesses.filter((path) => decoded(path) !== path) : [];
  const cost = (path: string): number => path.split('/').length;
  const shallow = rest.sort((a, b) => cost(a) - cost(b)).slice(0, MOST_GUESSES - 1);
  return first === undefined ? [] : [first, ...shallow, ...literal.slice(0, 1)];
}

export function toUrl(place: string | URL): URL {
  try {
    return new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw new LoadError('argument', 'this is not a URL', String(place));
  }
}

export class RemoteFiles implements Files, Delivery {
  readonly model: string;
  readonly root?: string;
  readonly delivery = this;
  /** Pairs of a folder's path and its URL. Nothing outside them is ever requested. */
  private readonly bases: [string, string][];
  private readonly downloads = new Map<string, Promise<Download>>();
  private readonly contents = new Map<string, Uint8Array>();
  private readonly faults = new Map<string, string>();
  /** By each search's key: the path that was found, or null. */
  private readonly answers = new Map<string, string | null>();
  private unanswered: Search[] = [];
  private search: Search | null = null;

  constructor(
    url: URL,
    public content: Uint8Array,
    private readonly options: Options,
  ) {
    const root = options.root === undefined ? undefined : toUrl(options.root);
    this.model = pathOf(url);
    this.root = root && pathOf(root);
    const folders = [new URL('.', url), new URL('..', url), new URL('/', url), ...(root ? [new URL('/', root)] : [])];
    this.bases = folders.map((folder) => [folderOf(pathOf(folder)), folder.href]);
  }

  beginSearch(key: string, isImage: boolean): void {
    this.search = { key: `${String(isImage)} ${key}`, isImage, guesses: new Set() };
  }

  endSearch(): void {
    if (this.search && this.search.guesses.size > 0) {
      this.unanswered.push(this.search);
    }
    this.search = null;
  }

  open(path: string): OpenFile | null {
    const answer = this.search ? this.answers.get(this.search.key) : path;
    if (answer === undefined) {
      this.search?.guesses.add(path);
    }
    const bytes = path === this.model ? this.content : this.contents.get(path);
    return bytes && answer === path ? openBytes(bytes) : null;
  }

  isBehind(): boolean {
    return this.unanswered.length > 0;
  }

  /** A library that seems to be missing sends the core after others, which may not be needed. */
  async catchUp(): Promise<void> {
    const library = this.unanswered.find((search) => !search.isImage);
    const searches = this.unanswered.filter((search) => search.isImage || search === library);
    this.unanswered = [];
    await forEachInParallel(searches, async (search) => {
      this.answers.set(search.key, await this.find(likeliest([...search.guesses])));
    });
  }

  explain(outcome: Scene | Error): void {
    for (const [file, message] of this.faults) {
      if (outcome instanceof Error) {
        throw outcome instanceof LoadError && outcome.status === 'file' ? new LoadError('file', message, file) : outcome;
      }
      outcome.warnings.push({ code: 'failed-fetch', message, file, line: 0, offset: 0, count: 1 });
    }
  }

  private async find(paths: string[]): Promise<string | null> {
    for (const path of paths) {
      const result = await this.fetchOnce(path);
      if (result.bytes) {
        this.contents.set(path, result.bytes);
        return path;
      }
      if (!result.isAbsent) {
        this.faults.set(path, result.fault);
        return null;
      }
    }
    return null;
  }

  private fetchOnce(path: string): Promise<Download> {
    const base = this.bases.find(([folder]) => path.startsWith(folder));
    if (!base) {
      return Promise.resolve({ fault: 'it is on another server', isAbsent: true });
    }
    const url = base[1] + path.slice(base[0].length).split('/').map(encodeURIComponent).join('/');
    const result = this.downloads.get(path) ?? download(url, this.options);
    this.downloads.set(path, result);
    return result;
  }
}
