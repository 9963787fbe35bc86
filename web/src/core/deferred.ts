// The part of the core that few models need. It is a script and not a second .wasm file, so that
// every bundler and host finds it without being told where it is.

import { LoadError, messageOf } from '../error.js';
import type { Options } from '../options.js';

/** Ends a run that has called the deferred part and doesn't have it. */
export class NeedsDeferred extends Error {}

/** What plinth.wasm imports in place of each deferred function. */
export const placeholders: WebAssembly.ModuleImports = new Proxy({}, { get: () => refuse });

function refuse(): never {
  throw new NeedsDeferred();
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const { default: code } = await import('./deferred-code.js');
  return WebAssembly.compile(Uint8Array.from(atob(code), (letter) => letter.charCodeAt(0)));
}

export function getDeferred(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error: unknown) => {
    compiled = undefined;
    const advice = "serve it with the package's other scripts";
    throw new LoadError('file', `it can't be loaded (${messageOf(error)}); ${advice}`, 'core/deferred-code.js');
  });
  return compiled;
}

/** The deferred part if an earlier load needed it or these options will, which saves a run. */
export function deferredAtHand(options: Options): Promise<WebAssembly.Module> | undefined {
  const { merge, weld, adjacency, layout, indices, images } = options;
  const asks = merge || weld || adjacency || layout || indices === 16 || images === 'decompress';
  return asks ? getDeferred() : compiled;
}
