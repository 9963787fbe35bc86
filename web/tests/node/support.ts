import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';

import type { Scene } from '../../src/index.js';

export const ROOT = fileURLToPath(new URL('../../../../', import.meta.url));
export const SAMPLE = join(ROOT, 'samples/plinth/plinth.obj');
export const PNG = readFileSync(join(ROOT, 'samples/plinth/frieze.png'));
export const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';

export type Tree = Record<string, string | Uint8Array>;

export function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** In the order of tests/platforms/web/dump_arrays.c. */
export function arraysOf(scene: Scene): ArrayBufferView[] {
  return [
    ...scene.buffers.flatMap((buffers) => [buffers.vertices, buffers.indices]),
    ...scene.draws.flatMap((draw) => [
      draw.meshToWorld,
      ...draw.part.morphs.flatMap((morph) => [morph.positions, morph.normals]),
    ]),
    ...scene.skins.map((skin) => skin.meshToJoint),
    ...scene.animations.flatMap(({ tracks }) => tracks.flatMap((track) => [track.times, track.values])),
  ].filter((array) => array !== null);
}

export function digest(arrays: ArrayBufferView[]): string {
  const hash = createHash('sha256');
  arrays.forEach((array) => hash.update(array as Uint8Array));
  return hash.digest('hex');
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : [join(folder, entry.name)],
  );
}

export function writeTree(context: TestContext, tree: Tree): string {
  const folder = mkdtempSync(join(tmpdir(), 'plinth-'));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(tree)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A number in place of a file is the status to answer with. */
export async function serve(
  context: TestContext,
  tree: Record<string, string | Uint8Array | number>,
): Promise<{ url: string; requests: string[] }> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent((request.url ?? '').replace(/\?.*/, '')).slice(1);
    const content = tree[path] ?? 404;
    requests.push(path);
    response.statusCode = typeof content === 'number' ? content : 200;
    if (typeof content === 'string' && content.startsWith('<')) {
      response.setHeader('content-type', 'text/html');
    }
    response.end(typeof content === 'number' ? '' : content);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  context.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, requests };
}
