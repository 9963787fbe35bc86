// The SIMD128 scans must give the bytes of the scalar ones.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load, type LoadError } from '../../src/index.js';
import { arraysOf, digest, encode } from './support.js';

const VERTEX_COUNT = 1500;
let seed = 1;

function below(limit: number): number {
  seed = (seed * 48271) % 0x7fffffff;
  return seed % limit;
}

function digits(count: number): string {
  return Array.from({ length: count }, () => below(10)).join('');
}

const sign = (): string => (below(2) ? '-' : '');
const SPELLINGS = [
  () => `${digits(1)}.${digits(6)}`,
  () => `${sign()}${digits(1 + below(7))}.${digits(below(8))}`,
  () => `${sign()}${digits(1 + below(2))}`,
  () => `${sign()}${digits(1 + below(3))}.${digits(8 + below(12))}`,
  () => `${sign()}${digits(1)}.${digits(below(10))}e${sign()}${below(20)}`,
  () => `${below(2) ? '+' : ''}.${digits(1 + below(9))}`,
];

function makeModel(round: number): string {
  const number = (): string => SPELLINGS[round < SPELLINGS.length ? round : below(SPELLINGS.length)]?.() ?? '';
  const index = (): string =>
    round % 2 && below(2) ? `-${1 + below(VERTEX_COUNT)}` : `${1 + below(VERTEX_COUNT)}`.padStart(below(round + 1), '0');
  const corner = (): string => `${index()}/${index()}`;
  const lines = (line: () => string): string => Array.from({ length: VERTEX_COUNT }, line).join(round % 3 ? '\n' : '\r\n');
  return [
    lines(() => `v ${number()} ${number()} ${number()}`),
    lines(() => `vt ${number()} ${number()}`),
    lines(() => `f ${corner()} ${corner()} ${corner()}`),
  ].join('\n');
}

async function outcome(bytes: Uint8Array, simd: boolean): Promise<string> {
  return load(bytes, { simd }).then(
    (scene) => digest(arraysOf(scene)),
    (error: LoadError) => error.message,
  );
}

test('numbers in every spelling', async () => {
  for (let round = 0; round < 12; round++) {
    const bytes = encode(makeModel(round));
    const [vector, scalar] = [await load(bytes), await load(bytes, { simd: false })];
    assert.equal(digest(arraysOf(vector)), digest(arraysOf(scalar)), `round ${round}`);
  }
});

test('damaged text', async () => {
  const models = [1, 4, 7].map((round) => encode(makeModel(round)));
  const damage = encode('-.e/ \n#x0\t\0\u00e9');
  for (let round = 0; round < 150; round++) {
    const bytes = Uint8Array.from(models[round % models.length] ?? []);
    bytes[below(bytes.length)] = damage[below(damage.length)] ?? 0;
    assert.equal(await outcome(bytes, true), await outcome(bytes, false), `round ${round}`);
  }
});
