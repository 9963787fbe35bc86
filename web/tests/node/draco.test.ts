// Draco is started only for the models that need it. native.test.ts compares its results. The tests' order counts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { mock, test } from 'node:test';

import { load, LoadError } from '../../src/index.js';
import { arraysOf, digest, DRACO, PACKED } from './support.js';

const compile = mock.method(WebAssembly, 'compile');

test('Draco is compiled once, when a model first needs it', async () => {
  await load(PACKED);
  const before = compile.mock.callCount();
  const [first, second] = await Promise.all([load(DRACO), load(DRACO)]);
  assert.equal(compile.mock.callCount(), before + 1);
  assert.equal(digest(arraysOf(first)), digest(arraysOf(second)));
});

test('damaged data gives a LoadError or a scene', async () => {
  const whole = readFileSync(DRACO);
  const start = whole.indexOf('DRACO');
  let refusals = 0;
  for (let at = start; at < start + 600; at += 13) {
    const bytes = new Uint8Array(whole).fill(0xff, at, at + 3);
    await load(bytes).catch((error: unknown) => {
      assert.ok(error instanceof LoadError, String(error));
      refusals += Number(error.message.includes('KHR_draco_mesh_compression data'));
    });
  }
  assert.ok(refusals > 10);
});
