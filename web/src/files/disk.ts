// Files on disk, in Node. They are read in pieces, straight into the core's memory.

import { LoadError, messageOf } from '../error.js';
import { folderOf, openBytes, type Files, type OpenFile } from './files.js';
import type { NodeModules } from './node.js';

/** The most that one call to readSync takes is 2 GiB, less a byte. */
const LARGEST_READ = 1 << 30;

function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export class DiskFiles implements Files {
  readonly model: string;
  readonly root?: string;
  /** The core judges paths as text, so where their symbolic links lead is checked here. */
  private readonly reach: string[];

  constructor(
    private readonly node: NodeModules,
    model: string | URL,
    root: string | URL | undefined,
    private readonly content?: Uint8Array,
  ) {
    this.model = node.toPath(model);
    this.root = root === undefined ? undefined : node.toPath(root);
    const home = this.resolve(folderOf(this.model));
    this.reach =
      this.root === undefined
        ? [home, this.resolve(`${folderOf(this.model)}..`)].filter((folder) => folder !== null)
        : [this.resolve(this.root)].filter((folder) => folder !== null);
  }

  open(path: string): OpenFile | null {
    if (path === this.model) {
      return this.content ? openBytes(this.content) : this.openModel();
    }
    const real = this.resolve(path);
    return real !== null && this.isInReach(real, path) ? attempt(() => this.openFile(real)) : null;
  }

  list(folder: string): string[] {
    return attempt(() => this.node.fs.readdirSync(folder)) ?? [];
  }

  private resolve(path: string): string | null {
    return attempt(() => this.node.toPath(this.node.fs.realpathSync(path)).replace(/\/$/, ''));
  }

  /**
   * The second folder is the model's parent, of which only `textures` counts. The core asks for that
   * only in an asset pack, so no link from the model's own folder may lead there.
   */
  private isInReach(real: string, asked: string): boolean {
    const mayLeave = !asked.startsWith(folderOf(this.model));
    return this.reach.some(
      (folder, i) =>
        real.startsWith(`${folder}/`) && (i === 0 || (mayLeave && /^\/textures\//i.test(real.slice(folder.length)))),
    );
  }

  private openModel(): OpenFile {
    try {
      return this.openFile(this.model);
    } catch (error) {
      const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw new LoadError('file', isAbsent ? 'there is no such file' : messageOf(error), this.model);
    }
  }

  private openFile(path: string): OpenFile {
    const { fs } = this.node;
    const facts = fs.statSync(path);
    if (!facts.isFile()) {
      throw new Error(facts.isDirectory() ? 'this is a folder' : 'this is not a regular file');
    }
    const descriptor = fs.openSync(path, 'r');
    const read = (offset: number, to: Uint8Array): boolean => {
      for (let done = 0; done < to.length; ) {
        const piece = to.subarray(done, done + LARGEST_READ);
        const count = attempt(() => fs.readSync(descriptor, piece, 0, piece.length, offset + done));
        if (!count) {
          return false;
        }
        done += count;
      }
      return true;
    };
    return { size: facts.size, read, close: () => fs.closeSync(descriptor) };
  }
}
