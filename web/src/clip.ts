// Binds a clip from another file: plinth_bind_clip, whose comment says more.

import { finishAnimations } from './core/arrays.js';
import type { Failure } from './core/run.js';
import { LoadError, type Status } from './error.js';
import { getRuntime, type Runtime } from './runtime/runtime.js';
import { SceneCopy } from './runtime/scene-copy.js';
import type { Animation, Scene, Warning } from './scene.js';

/** An animation of one scene, made to play on another. */
export interface Clip {
  animation: Animation;
  /** Of the nodes that the original keys. */
  matchedCount: number;
  /** The names of the others, whose keys are left out. */
  unmatched: string[];
  warnings: Warning[];
}

function bindCopies(runtime: Runtime, target: SceneCopy, source: SceneCopy, animation: Animation): Clip {
  const address = runtime.withArena((arena) => {
    const error = arena.record('error');
    const bound = runtime.c.plinth_bind_clip(target.address, source.address, source.addressOfAnimation(animation), error);
    if (!bound) {
      const { status, cause, file } = runtime.values<Failure>('error', error);
      throw new LoadError(status as Status, cause, file);
    }
    return bound >>> 0;
  });
  try {
    const { reader } = runtime;
    target.scene.nodes?.forEach((node) => reader.remember('node', target.addressOf(node, 'node'), node));
    const clip = reader.read('clip', address) as unknown as Clip;
    finishAnimations(runtime.heap, [clip.animation]);
    clip.animation.index = -1;
    return clip;
  } finally {
    runtime.c.plinth_clip_free(address);
  }
}

/**
 * Binds one of `source`'s animations, by default its first, to the nodes and morph targets of `scene`
 * by their names. Rejects with a LoadError whose status is "empty" if nothing matches.
 */
export async function bindClip(scene: Scene, source: Scene, animation = source.animations[0]): Promise<Clip> {
  if (!animation) {
    throw new LoadError('empty', 'it has no animation to use as a clip', source.files[0]);
  }
  const runtime = await getRuntime();
  const copies: SceneCopy[] = [];
  try {
    [scene, source].forEach((each) => copies.push(SceneCopy.share(runtime, each)));
    return bindCopies(runtime, ...(copies as [SceneCopy, SceneCopy]), animation);
  } finally {
    copies.forEach((copy) => copy.release());
  }
}
