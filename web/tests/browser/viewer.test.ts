// The viewer, as a user meets it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { DRACO, TRIANGLE, zip } from '../node/support.js';
import { Harness, PATIENCE, REPOSITORY } from './harness.js';
import type { Files } from './kit.js';
import { SQUARE } from './models.js';
import { ballWithVariant, skinnedBall } from './specimens.js';

const harness = new Harness();

/** What `spy` records. */
declare const spied: { device: GPUDevice; alive: Set<unknown> };

function spy(): void {
  const record = { device: {}, alive: new Set() };
  Object.assign(globalThis, { spied: record });
  const { createBuffer } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    record.device = this;
    record.alive.add(buffer);
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    record.alive.delete(this);
    return destroy.call(this);
  };
}

async function shown(page: Page, name: string): Promise<void> {
  await page.locator('#name').getByText(name, { exact: true }).waitFor();
  await page.locator('#status').waitFor({ state: 'hidden' });
}

function drop(page: Page, files: Record<string, string>): Promise<void> {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    Object.entries(files).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

function pick(page: Page, files: Files): Promise<void> {
  const mimeType = 'application/octet-stream';
  return page.setInputFiles('#files', Object.entries(files).map(([name, data]) => ({ name, mimeType, buffer: Buffer.from(data as string) })));
}

function fact(page: Page, label: string): Promise<string> {
  return page.locator(`dt:text-is("${label}") + dd`).innerText();
}

async function snapshot(page: Page): Promise<string> {
  await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await spied.device.queue.onSubmittedWorkDone();
    await new Promise(requestAnimationFrame);
  });
  const box = (await page.locator('canvas').boundingBox()) ?? assert.fail('the canvas is hidden');
  const ring = 4; // that shows the focus
  const clip = { x: box.x + ring, y: box.y + ring, width: box.width - 2 * ring, height: box.height - 2 * ring };
  return (await page.screenshot({ clip })).toString('base64');
}

function firstPixel(page: Page, png: string): Promise<number[]> {
  return page.evaluate(async (png) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context?.drawImage(await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))])), 0, 0);
    return [...(context?.getImageData(0, 0, 1, 1).data ?? [])];
  }, png);
}

async function eventually(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert(Date.now() < deadline, `it never became true that ${what}`);
  }
}

test('the viewer', async (context) => {
  const page = await harness.newPage(760, 400);
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.addInitScript(spy);
  await page.goto(harness.address);

  await context.test('opens on the sample, with its counts', async () => {
    await shown(page, 'plinth.obj');
    assert.match(await fact(page, 'Triangles'), /^\d+,\d{3}$/);
    assert.match(await fact(page, 'Load'), /^[\d,]+ ms$/);
    assert.equal(await page.innerText('#warning-count'), 'No warnings');
  });

  await context.test('shows colours as they are', async () => {
    assert.deepEqual(await firstPixel(page, await snapshot(page)), [0x30, 0x34, 0x3b, 255]);
    await page.screenshot({ path: join(REPOSITORY, 'build/web/pictures/viewer.png') });
  });

  await context.test('opens dropped files, and frees the model before', async () => {
    await drop(page, { 'a.obj': SQUARE });
    await shown(page, 'a.obj');
    assert.equal(await fact(page, 'Triangles'), '2');
    const alive = await page.evaluate(() => spied.alive.size);
    await drop(page, { 'b.obj': SQUARE });
    await shown(page, 'b.obj');
    assert.equal(await page.evaluate(() => spied.alive.size), alive);
  });

  await context.test('fetches Draco when a model needs it', async () => {
    const dracoRequests = (): number => requests.filter((url) => url.endsWith('draco-code.js')).length;
    assert.equal(dracoRequests(), 0);
    await page.setInputFiles('#files', DRACO);
    await shown(page, 'draco.glb');
    assert.equal(await fact(page, 'Triangles'), '128');
    assert.equal(dracoRequests(), 1);
  });

  await context.test('opens a zip, and offers its other models', async () => {
    const buffer = Buffer.from(zip({ 'both.obj': TRIANGLE, 'square.obj': SQUARE }));
    await page.setInputFiles('#files', { name: 'both.zip', mimeType: 'application/zip', buffer });
    await shown(page, 'both.zip');
    assert.equal(await fact(page, 'Triangles'), '1');
    await page.selectOption('#members', 'square.obj');
    await eventually('the square is shown', async () => (await fact(page, 'Triangles')) === '2');
    await drop(page, { 'b.obj': SQUARE });
    await shown(page, 'b.obj');
    assert.ok(await page.isHidden('#members'));
  });

  await context.test('orbits, pans and zooms, and frames the model again', async () => {
    const drag = async (button: 'left' | 'right'): Promise<void> => {
      await page.mouse.move(200, 200);
      await page.mouse.down({ button });
      await page.mouse.move(230, 210);
      await page.mouse.up({ button });
    };
    const pinch = async (): Promise<void> => {
      const session = await page.context().newCDPSession(page);
      for (const [type, reach] of [['touchStart', 40], ['touchMove', 80], ['touchEnd', 80]] as const) {
        const touchPoints = [-reach, reach].map((x, id) => ({ x: 200 + x, y: 200, id }));
        await session.send('Input.dispatchTouchEvent', { type, touchPoints });
      }
    };
    const moves = {
      orbit: () => drag('left'),
      pan: () => drag('right'),
      wheel: () => page.mouse.wheel(0, 200),
      arrow: () => page.keyboard.press('ArrowLeft'),
      pinch,
    };
    const framed = await snapshot(page);
    for (const [name, move] of Object.entries(moves)) {
      await move();
      await eventually(`${name} moved the camera`, async () => (await snapshot(page)) !== framed);
      await page.keyboard.press('f');
      await eventually('F framed the model', async () => (await snapshot(page)) === framed);
    }
  });

  await context.test('has a different picture for each shading', async () => {
    const seen = new Set([await snapshot(page)]);
    for (const shading of ['phong', 'unlit', 'normals', 'uv', 'wireframe']) {
      await page.selectOption('#shading', shading);
      await eventually(`${shading} was shown`, async () => seen.size < seen.add(await snapshot(page)).size);
    }
  });

  await context.test('plays a clip, pauses it, and goes to rest', async () => {
    assert.ok(await page.isHidden('#clips'));
    await page.selectOption('#shading', 'unlit');
    await pick(page, skinnedBall());
    await shown(page, 'm.gltf');
    const seen = new Set<string>();
    await eventually('the model moved', async () => seen.add(await snapshot(page)).size > 2);
    await page.getByRole('button', { name: 'Pause' }).click();
    const paused = await snapshot(page);
    assert.equal(await snapshot(page), paused);
    await page.locator('canvas').press('Space');
    await eventually('it moved again', async () => (await snapshot(page)) !== paused);
    await page.selectOption('#clips', 'At rest');
    assert.equal(await snapshot(page), await snapshot(page));
    assert.ok(await page.isHidden('#play'));
  });

  await context.test('switches material variants', async () => {
    assert.ok(await page.isHidden('#variants'));
    await pick(page, ballWithVariant());
    await page.locator('#variants').waitFor();
    const plain = await snapshot(page);
    await page.selectOption('#variants', 'green');
    assert.notEqual(await snapshot(page), plain);
    await page.selectOption('#variants', 'Default materials');
    assert.equal(await snapshot(page), plain);
  });

  await context.test('offers a choice among several models', async () => {
    await drop(page, { 'one.obj': SQUARE, 'two.obj': `${SQUARE}f 1 2 4\n`, 'notes.txt': '' });
    await shown(page, 'one.obj');
    assert.deepEqual(await page.locator('#models option').allTextContents(), ['one.obj', 'two.obj']);
    await page.selectOption('#models', 'two.obj');
    await shown(page, 'two.obj');
    assert.equal(await fact(page, 'Triangles'), '3');
  });

  await context.test('explains a bad file, and keeps the old model', async () => {
    await drop(page, { 'bad.gltf': '{"asset":' });
    assert.match(await page.locator('#error:visible').innerText(), /^Can't open bad\.gltf\. \S/);
    await drop(page, { 'a.txt': '', 'b.txt': '' });
    await page.getByText('there is no model').waitFor();
    assert.equal(await page.innerText('#name'), 'two.obj');
  });

  await context.test('shows markup in names as text', async () => {
    const [name, material] = ['<b>bold.obj', '<img src=x onerror=document.body.remove()>'];
    await drop(page, { [name]: `usemtl ${material}\n${SQUARE}mtllib <i>lost.mtl\n`, '<u>zero.obj': '' });
    await shown(page, name);
    assert((await page.textContent('#material-list'))?.includes(material));
    assert.match(await page.innerText('#warning-list'), /<i>lost\.mtl/);
    await page.selectOption('#models', '<u>zero.obj');
    assert.match(await page.locator('#error:visible').innerText(), /<u>zero\.obj/);
    assert.equal(await page.locator('b, img, i, u').count(), 0);
  });

  await context.test('opens a picked folder', async () => {
    await page.setInputFiles('#folder', join(REPOSITORY, 'samples/plinth'));
    await shown(page, 'plinth/plinth.obj');
    assert.equal(await page.innerText('#warning-count'), 'No warnings');
  });

  await context.test("fits a phone's width", async () => {
    await page.setViewportSize({ width: 340, height: 640 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    assert.equal((await page.locator('canvas').boundingBox())?.width, 340);
  });

  await context.test('says so when the device is lost', async () => {
    await page.evaluate(() => spied.device.destroy());
    assert.match(await page.locator('#fatal:visible').innerText(), /device was lost/);
  });

  assert.deepEqual(errors, []);
});

const LACKS: [string, () => unknown, RegExp][] = [
  ['WebGPU', () => Reflect.deleteProperty(Navigator.prototype, 'gpu'), /has no WebGPU/],
  ['an adapter', () => (GPU.prototype.requestAdapter = async () => null), /no graphics adapter/],
];

for (const [thing, remove, message] of LACKS) {
  test(`the viewer says plainly that it lacks ${thing}`, async () => {
    const page = await harness.newPage();
    await page.addInitScript(remove);
    await page.goto(harness.address);
    assert.match(await page.locator('#fatal:visible').innerText(), message);
    assert(await page.isDisabled('#open-files'));
  });
}

test("the server serves the viewer's files and no others", async () => {
  const status = async (path: string): Promise<number> => (await fetch(harness.address + path)).status;
  assert.equal(await status('src/plinth.wasm'), 200);
  for (const path of ['package.json', 'viewer/serve.js', 'main.ts', 'sample/', 'sample/..%2f..%2fREADME.md']) {
    assert.equal(await status(path), 404, path);
  }
});
