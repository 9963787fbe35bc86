// Number work that the core leaves to the host, since the C library's code would lengthen the download.

import type { Heap } from './heap.js';

const SPELLED_CAPACITY = 28;
const LEAST_HALF_STEP = 150; // every midpoint between floats is a whole multiple of 2^-150

/** The nearest 32-bit float to unsigned digits and a power of ten, such as "0125e-2". */
export function nearestFloat(text: string): number {
  const double = Number(text);
  const below = Math.fround(double * (1 - Number.EPSILON));
  const above = Math.fround(double * (1 + Number.EPSILON));
  if (below === above) {
    return below;
  }
  // Rounding twice could go the wrong way here, so whole numbers decide.
  const midpoint = (below + Math.min(above, 2 ** 128)) / 2;
  const [digits = 0n, power = 0n] = text.split('e').map(BigInt);
  const stated = (digits << BigInt(LEAST_HALF_STEP)) * 10n ** (power > 0 ? power : 0n);
  const border = BigInt(midpoint * 2 ** LEAST_HALF_STEP) * 10n ** (power < 0 ? -power : 0n);
  return stated < border ? below : stated > border ? above : Math.fround(midpoint);
}

/** Writes a number for native/printf.c, and returns its length. With no digits it is rounded to a whole one. */
export function spell(heap: Heap, value: number, digits: number, out: number): number {
  const text = String(digits > 0 ? Number(value.toPrecision(digits)) : Math.round(value));
  return new TextEncoder().encodeInto(text, heap.bytes(out, SPELLED_CAPACITY)).written ?? 0;
}
