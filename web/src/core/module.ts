// Gets plinth.wasm and compiles it, once for each place that it comes from.

import { LoadError, messageOf } from '../error.js';
import { nodeModules } from '../files/node.js';
import type { Options } from '../options.js';

const compiled = new Map<string, Promise<WebAssembly.Module>>();

async function compile(place: string | URL, options: Options): Promise<WebAssembly.Module> {
  const node = await nodeModules(place);
  if (node) {
    return WebAssembly.compile(node.fs.readFileSync(node.toPath(place)));
  }
  // Other loads share the result, so one load's signal must not stop it.
  const response = await (options.fetch ?? fetch)(String(place), {});
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  return WebAssembly.compile(await response.arrayBuffer());
}

export function getModule(options: Options): Promise<WebAssembly.Module> {
  if (options.wasm instanceof WebAssembly.Module) {
    return Promise.resolve(options.wasm);
  }
  const place = options.wasm ?? new URL('../plinth.wasm', import.meta.url);
  const key = String(place);
  const module =
    compiled.get(key) ??
    compile(place, options).catch((error: unknown) => {
      compiled.delete(key);
      const advice = 'set the wasm option to where plinth.wasm is';
      throw new LoadError('file', `it can't be loaded (${messageOf(error)}); ${advice}`, key);
    });
  compiled.set(key, module);
  return module;
}
