// Node's own modules, imported so that neither a browser nor a bundler goes looking for them.

export interface NodeModules {
  fs: typeof import('node:fs');
  path: typeof import('node:path');
  /** An absolute path, with forward slashes. */
  toPath(place: string | URL): string;
}

/** One letter and a colon is a drive. */
const SCHEME = /^(?!file:)[a-z][a-z\d+.-]*:\/\/|^(data|blob):/i;

function importBuiltIn<T>(name: string): Promise<T> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`) as Promise<T>;
}

/** Null unless this is Node, and `place` is a path or a file: URL. */
export async function nodeModules(place: string | URL): Promise<NodeModules | null> {
  const isNode = typeof process !== 'undefined' && process.versions?.node && !('location' in globalThis);
  if (!isNode || SCHEME.test(String(place))) {
    return null;
  }
  const fs = await importBuiltIn<NodeModules['fs']>('fs');
  const path = await importBuiltIn<NodeModules['path']>('path');
  const { fileURLToPath } = await importBuiltIn<typeof import('node:url')>('url');
  const toPath = (given: string | URL): string => {
    const text = String(given);
    return path.resolve(text.startsWith('file:') ? fileURLToPath(text) : text).replaceAll(path.sep, '/');
  };
  return { fs, path, toPath };
}
