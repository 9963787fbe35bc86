// Loading in a browser, and what a failed fetch or device call leaves behind.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Harness, lazily } from './harness.js';

const harness = new Harness();
const kit = lazily(() => harness.openKit());

test('a page and a worker load the same sample, with its images', async () => {
  const [inPage, inWorker] = await (await kit()).evaluate(async (k) => {
    const source = new URL('/sample/plinth.obj', location.href).href;
    const scenes = [await k.load(source), (await k.loadInWorker({ source }, new AbortController().signal, () => null)).scene];
    return scenes.map((scene) => ({
      sums: scene.buffers.map(({ vertices }) => vertices.reduce((sum, byte) => (sum * 31 + byte) | 0, 0)),
      images: scene.images.filter((image) => image.bytes).length,
      warnings: scene.warnings,
    }));
  });
  assert.deepEqual(inWorker, inPage);
  assert(inPage && inPage.sums.length > 0 && inPage.images >= 10 && inPage.warnings.length === 0);
});

test('a failed fetch names the file and the cause', async () => {
  const failure = await (await kit()).evaluate((k) => k.failureOf(k.load('/sample/absent.obj')));
  assert.match(failure, /^LoadError file: .*absent\.obj.*404/);
});

test('destroy frees all that an upload made', async () => {
  const counts = await (await kit()).evaluate(async (k) => {
    const device = await k.newDevice();
    const counts = k.watch(device);
    const model = await k.upload(device, await k.load('/sample/plinth.obj'));
    model.destroy();
    model.destroy();
    return counts;
  });
  assert(counts.made > 10);
  assert.equal(counts.alive, 0);
});

const FAULTS = {
  texture: /^GpuError validation: can't upload "\w+\.png": .*usage/i,
  memory: /^GpuError out-of-memory: can't upload the geometry: no room/,
  limit: /^GpuError limit: the vertices need \d+ bytes.*maxBufferSize/,
  shader: /^GpuError validation: can't use the shader: .*:4:.*nonsense/s,
  pipeline: /^GpuError validation: can't make a pipeline: .*sample count/i,
  'lost before': /^GpuError device-lost: /,
  'lost meanwhile': /^GpuError device-lost: /,
};

for (const [fault, expected] of Object.entries(FAULTS)) {
  test(`a failed upload says why, and destroys what it made: ${fault}`, async () => {
    const { failure, counts, uncaptured } = await (await kit()).evaluate(async (k, fault) => {
      const device = await k.newDevice();
      const counts = k.watch(device);
      const { createBuffer, createTexture } = device;
      let uncaptured = 0;
      device.onuncapturederror = () => uncaptured++;
      device.createTexture = (descriptor) => {
        if (fault === 'lost meanwhile') {
          device.destroy();
        }
        return createTexture(fault === 'texture' && counts.made > 8 ? { ...descriptor, usage: 0 } : descriptor);
      };
      device.createBuffer = (descriptor) => {
        if (fault === 'memory' && counts.made === 2) {
          throw new RangeError('no room');
        }
        return createBuffer(descriptor);
      };
      if (fault === 'limit') {
        Object.defineProperty(device.limits, 'maxBufferSize', { value: 1000 });
        Object.defineProperty(device, 'limits', { value: device.limits });
      } else if (fault === 'lost before') {
        device.destroy();
      }
      const shader = { ...k.flatShader(fault === 'shader' ? 'nonsense' : 'v.color'), sampleCount: fault === 'pipeline' ? 3 : 1 };
      const failure = await k.failureOf(k.upload(device, await k.load('/sample/plinth.obj'), { shader }));
      await device.queue.onSubmittedWorkDone().catch(() => null);
      device.destroy();
      return { failure, counts, uncaptured };
    }, fault);
    assert.match(failure, expected);
    assert(counts.made > 0);
    assert.deepEqual({ alive: counts.alive, uncaptured }, { alive: 0, uncaptured: 0 });
  });
}
