import { deferredAtHand, getDeferred, getDraco, NeedsDeferred, NeedsDraco, type Extras } from './core/deferred.js';
import { getModule } from './core/module.js';
import { type Product, Run } from './core/run.js';
import { LoadError } from './error.js';
import { bytesOf, type Delivery, type Files } from './files/files.js';
import { openSource } from './files/source.js';
import { standInFor } from './files/stand-in.js';
import type { Data, Options, Source } from './options.js';
import type { Image, Scene } from './scene.js';

/** A run that lacks a file is wasted, so it is cut short. Later ones go on, to learn all at once. */
const RUNS_TO_CUT_SHORT = 3;
const DOWNLOAD_SHARE = 0.8;

/** Joins the download's progress and the core's into one fraction that never falls. */
class Meter {
  private downloaded = 0;
  private reported = 0;

  constructor(private readonly options: Options) {}

  readonly download = (fraction: number): void => {
    this.downloaded = fraction * DOWNLOAD_SHARE;
    this.report(this.downloaded);
  };

  parse(fraction: number): void {
    this.report(1 - (1 - this.downloaded) * (1 - fraction));
  }

  private report(fraction: number): void {
    if (fraction > this.reported) {
      this.reported = fraction;
      this.options.progress?.(fraction);
    }
    this.options.signal?.throwIfAborted();
  }
}

/** Throws the error again unless more code cures it. */
async function addMissingCode(extras: Extras, error: unknown): Promise<void> {
  if (error instanceof NeedsDeferred && !extras.deferred) {
    extras.deferred = await getDeferred();
  } else if (error instanceof NeedsDraco) {
    extras.draco = await getDraco();
  } else {
    throw error;
  }
}

/** Runs the core until it has had every file that it asks for, and all the code that it calls. */
async function runToEnd(
  module: WebAssembly.Module,
  product: Product,
  files: Files,
  options: Options,
  meter: Meter | null,
): Promise<Run> {
  const extras: Extras = { deferred: await deferredAtHand(options) };
  for (let count = 0; ; count++) {
    const run = await Run.start(module, extras, files, (fraction) => {
      if (files.delivery?.isBehind()) {
        return !meter || count >= RUNS_TO_CUT_SHORT;
      }
      meter?.parse(fraction);
      return true;
    });
    options.signal?.throwIfAborted();
    try {
      run.load(product, options);
    } catch (error) {
      await Promise.all([addMissingCode(extras, error), files.delivery?.isBehind() && files.delivery.catchUp()]);
      continue;
    }
    if (!files.delivery?.isBehind()) {
      return run;
    }
    await files.delivery.catchUp();
  }
}

async function rehearse(module: WebAssembly.Module, files: Files, delivery: Delivery, options: Options): Promise<void> {
  const { content } = delivery;
  const standIn = standInFor(files.model, content);
  if (standIn) {
    delivery.content = await bytesOf(standIn);
    await runToEnd(module, 'scene', files, { signal: options.signal, images: 'skip' }, null);
    delivery.content = content;
  }
}

function finish(run: Run, files: Files): Scene {
  try {
    const scene = run.scene();
    files.delivery?.explain?.(scene);
    return scene;
  } catch (error) {
    if (error instanceof RangeError) {
      throw new LoadError('out-of-memory', 'out of memory: the scene is too large', files.model);
    }
    files.delivery?.explain?.(error as Error);
    throw error;
  }
}

/**
 * Loads a model and the files that it names. Rejects with a LoadError, or with the reason of
 * `options.signal`. The parsing itself blocks its thread, so load large models in a worker.
 */
export async function load(source: Source, options: Options = {}): Promise<Scene> {
  options.signal?.throwIfAborted();
  const meter = new Meter(options);
  const [files, module] = await Promise.all([openSource(source, options, meter.download), getModule(options)]);
  if (files.delivery) {
    await rehearse(module, files, files.delivery, options);
  }
  const scene = finish(await runToEnd(module, 'scene', files, options, meter), files);
  scene.alpha = options.alpha ?? null;
  return scene;
}

/** Loads one image file, such as a Radiance environment, as `load` does those that a model names. */
export async function loadImage(source: string | URL | Data, options: Options = {}): Promise<Image> {
  options.signal?.throwIfAborted();
  const meter = new Meter(options);
  const [files, module] = await Promise.all([openSource(source, options, meter.download), getModule(options)]);
  return (await runToEnd(module, 'image', files, options, meter)).image();
}
