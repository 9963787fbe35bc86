// Serves the viewer to this machine alone. $PORT chooses the port; by default any free one does.
import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(import.meta.url);
const WEB = join(SCRIPT, '../../..');

const TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.wasm': 'application/wasm',
  '.obj': 'model/obj',
  '.mtl': 'model/mtl',
  '.png': 'image/png',
};

const FOLDERS = {
  '/': 'viewer',
  '/viewer/': 'dist/viewer',
  '/src/': 'dist/src',
  '/sample/': '../samples/plinth',
};

/** A request only ever picks from this list, so no path that it spells reaches the disk. */
async function listFiles(): Promise<Map<string, string>> {
  const files = new Map([['/', join(WEB, 'viewer/index.html')]]);
  for (const [address, folder] of Object.entries(FOLDERS)) {
    for (const name of await readdir(join(WEB, folder), { recursive: true })) {
      const file = join(WEB, folder, name);
      if (TYPES[extname(name)] && file !== SCRIPT) {
        files.set(address + name.replaceAll(sep, '/'), file);
      }
    }
  }
  return files;
}

const files = await listFiles();

async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const file = files.get(request.url?.split('?')[0] ?? '');
  const body = file && (await readFile(file).catch(() => null));
  if (!file || !body) {
    response.writeHead(404).end();
    return;
  }
  response.writeHead(200, {
    'Content-Type': TYPES[extname(file)],
    'Content-Length': body.length,
    'Cache-Control': 'no-cache',
    'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'; img-src data:",
  });
  response.end(body);
}

const server = createServer((request, response) => void respond(request, response));
server.on('error', (error) => {
  console.error(`can't serve the viewer: ${error.message}`);
  process.exitCode = 1;
});
server.listen(Number(process.env.PORT ?? 0), '127.0.0.1', () => {
  const { port } = server.address() as AddressInfo;
  console.log(`The viewer is at http://127.0.0.1:${port}/ until you press Ctrl+C.`);
});
