// Starts the viewer's server and a Chromium for one file of tests.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { type Browser, chromium, type JSHandle, type Page } from 'playwright-core';
import type * as Kit from './kit.js';

const DIST = fileURLToPath(new URL('../..', import.meta.url));
export const REPOSITORY = join(DIST, '../..');

/** Software rendering on a busy machine is slow, so only a hang should run into this. */
export const PATIENCE = 180_000;

const FLAGS = [
  '--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader',
  '--use-angle=swiftshader', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync',
];

function findChromium(): string {
  const places = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  return places.find(existsSync) ?? assert.fail('there is no chromium on the PATH');
}

export class Harness {
  address = '';
  #browser: Browser | undefined;

  constructor() {
    const server = spawn(process.execPath, [join(DIST, 'viewer/serve.js')], {
      env: { ...process.env, PORT: '0' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const greeting = Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    before(async () => {
      this.address = /http:\S+/.exec(String(await greeting))?.[0] ?? assert.fail('the server gave no address');
      this.#browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS, timeout: PATIENCE });
    });
    after(async () => {
      server.kill();
      await this.#browser?.close();
    });
  }

  async newPage(width = 640, height = 480): Promise<Page> {
    assert(this.#browser);
    const page = await this.#browser.newPage({ viewport: { width, height }, hasTouch: true });
    page.setDefaultTimeout(PATIENCE);
    return page;
  }

  /** kit.ts, in an empty page from the server's origin. */
  async openKit(): Promise<JSHandle<typeof Kit>> {
    const page = await this.newPage();
    await page.route('**/empty', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.route('**/tests/browser/kit.js', (route) => route.fulfill({ path: join(DIST, 'tests/browser/kit.js') }));
    await page.goto(`${this.address}empty`);
    return page.evaluateHandle((path) => import(path) as Promise<typeof Kit>, '/tests/browser/kit.js');
  }
}

/** Makes something when it is first needed. */
export function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
