// Loads one model, away from the page's thread.
import { load, transferables } from '../src/index.js';
import type { Job, Report } from './loader.js';

function report(message: Report, transfer: ArrayBuffer[] = []): void {
  self.postMessage(message, { transfer });
}

self.onmessage = async ({ data: { source, ...options } }: MessageEvent<Job>) => {
  try {
    const start = performance.now();
    const progress = (fraction: number): void => report({ fraction });
    const scene = await load(source, { ...options, progress });
    report({ scene, milliseconds: performance.now() - start }, transferables(scene));
  } catch (error) {
    report({ problem: error instanceof Error ? error.message : String(error) });
  }
};
