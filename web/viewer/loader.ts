// Gives each load a worker of its own, whose end stops the load and frees its memory.
import type { Options, Scene } from '../src/index.js';

export interface Job {
  /** A URL, or files by their paths. */
  source: string | Map<string, File>;
  /** Which of the files is the model. */
  path?: string;
  deviceFormats?: Options['deviceFormats'];
  /** Which model in it, if it is an archive. */
  member?: string;
}

export interface Loaded {
  scene: Scene;
  milliseconds: number;
}

export type Report = Loaded | { fraction: number } | { problem: string };

export function loadInWorker(
  job: Job,
  signal: AbortSignal,
  progress: (fraction: number) => void,
): Promise<Loaded> {
  const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  const outcome = new Promise<Loaded>((resolve, reject) => {
    signal.onabort = () => reject(signal.reason);
    worker.onerror = () => reject(new Error("the loader stopped or didn't start; is the server running?"));
    worker.onmessageerror = () => reject(new Error('the model is too large to pass to the page'));
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if ('scene' in data) {
        resolve(data);
      } else if ('problem' in data) {
        reject(new Error(data.problem));
      } else {
        progress(data.fraction);
      }
    };
    worker.postMessage(job);
  });
  return outcome.finally(() => worker.terminate());
}
