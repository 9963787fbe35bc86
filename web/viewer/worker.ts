// Loads one model, away from the page's thread.
import { load, transferables } from '../src/index.js';
import type { Job, Report } from './loader.js';

function report(message: Report, transfer: ArrayBuffer[] = []): void {
  self.postMessage(message, { transfer });
}

self.onmessage = async ({ data: { source, path } }: MessageEvent<Job>) => {
  try {
    const start = performance.now();
    const progress = (fraction: number): void => report({ fraction });
    // Plain pixels suit every device and every size of image.
    const scene = await load(source, { path, progress, images: 'decompress' });
    report({ scene, milliseconds: performance.now() - start }, transferables(scene));
  } catch (error) {
    report({ problem: error instanceof Error ? error.message : String(error) });
  }
};
