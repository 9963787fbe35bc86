// The part of the core that few models need, and Draco. Each is a script and not a .wasm file, so
// that every bundler and host finds it without being told where it is.

import { LoadError, messageOf } from '../error.js';
import type { Options } from '../options.js';
import type { Draco } from './draco.js';

/** Ends a run that has called the deferred part and doesn't have it. */
export class NeedsDeferred extends Error {}

/** The same for Draco. */
export class NeedsDraco extends Error {}

/** What a run has of the two. */
export interface Extras {
  deferred?: WebAssembly.Module;
  draco?: Draco;
}

/** What plinth.wasm imports in place of each deferred function. */
export const placeholders: WebAssembly.ModuleImports = new Proxy({}, { get: () => refuse });

function refuse(): never {
  throw new NeedsDeferred();
}

let compiled: Promise<WebAssembly.Module> | undefined;

export function compileBase64(code: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(Uint8Array.from(atob(code), (letter) => letter.charCodeAt(0)));
}

async function compile(): Promise<WebAssembly.Module> {
  return compileBase64((await import('./deferred-code.js')).default);
}

export function missingScript(name: string, error: unknown): LoadError {
  const advice = "serve it with the package's other scripts";
  return new LoadError('file', `it can't be loaded (${messageOf(error)}); ${advice}`, `core/${name}`);
}

export async function getDraco(): Promise<Draco> {
  try {
    return await (await import('./draco.js')).startDraco();
  } catch (error) {
    throw missingScript('draco-code.js', error);
  }
}

export function getDeferred(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: unknown) => {
    compiled = undefined;
    throw missingScript('deferred-code.js', error);
  });
  return compiled;
}

/** The deferred part if an earlier load needed it or these options will, which saves a run. */
export function deferredAtHand(options: Options): Promise<WebAssembly.Module> | undefined {
  const { merge, weld, adjacency, layout, indices, images } = options;
  const asks = merge || weld || adjacency || layout || indices === 16 || images === 'decompress';
  return asks ? getDeferred() : compiled;
}
