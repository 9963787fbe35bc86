import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

import type { Scene } from '../../src/index.js';

export const ROOT = fileURLToPath(new URL('../../../../', import.meta.url));
export const PLINTH = process.env.PLINTH ?? join(ROOT, 'build/plinth');
export const SAMPLE = join(ROOT, 'samples/plinth/plinth.obj');
/** `stage()` of tests/cli/gltfpack_test.py with a SIDE of 5, compressed by glTF-Transform. */
export const DRACO = join(ROOT, 'web/tests/models/draco.glb');
export const PACKED = join(ROOT, 'tests/models/packed.glb');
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

/** A gzip file has what a zip needs: after ten bytes the deflated data, and then its CRC and size. */
export function zip(tree: Tree): Uint8Array<ArrayBuffer> {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  let [members, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [path, content] of Object.entries(tree)) {
    const [name, gzip] = [Buffer.from(path), gzipSync(content)];
    const [data, crc, size] = [gzip.subarray(10, -8), gzip.subarray(-8, -4), gzip.subarray(-4)];
    const header = [Buffer.of(20, 0, 0, 0, 8, 0), words(0), crc, words(data.length), size, words(name.length)];
    const signature = Buffer.from('PK\x01\x02\x14\x00');
    directory = Buffer.concat([directory, signature, ...header, Buffer.alloc(10), words(members.length), name]);
    members = Buffer.concat([members, Buffer.from('PK\x03\x04'), ...header, name, data]);
  }
  const end = words(0, Object.keys(tree).length * 0x10001, directory.length, members.length);
  return new Uint8Array(Buffer.concat([members, directory, Buffer.from('PK\x05\x06'), end, Buffer.alloc(2)]));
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
    } else if (path.endsWith('.js')) {
      response.setHeader('content-type', 'text/javascript');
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
