// A scene, written back into C's memory. This undoes what core/arrays.ts did to it.

import type { Fields } from '../core/schema.js';
import type { Animation, Buffers, Deltas, Part, Scene, Track, ValueTrack } from '../scene.js';
import { Arena } from './arena.js';
import type { Address } from './exports.js';
import type { Runtime } from './runtime.js';

const shared = new WeakMap<Runtime, WeakMap<Scene, SceneCopy>>();

export class SceneCopy {
  readonly address: Address;
  readonly #arena: Arena;
  #userCount = 1;

  /** A copy of its own, of as much of a scene as is given. It has no pixels, which only the GPU needs. */
  constructor(
    readonly runtime: Runtime,
    readonly scene: Partial<Scene>,
  ) {
    this.#arena = new Arena(runtime, {
      buffers: ({ indices }: Buffers) => ({ indexCount: indices?.length, indexSize: indices?.BYTES_PER_ELEMENT }),
      image_level: () => ({ pixels: null }),
      deltas: ({ values, width }: Deltas) => ({ count: values.length / width }),
      part: (part: Part) => ({ variantMaterials: this.#arena.writer.list('material', part.variantMaterials) }),
      animation: ({ index, holds }: Animation) => ({ index: index >>> 0, holdCount: holds.length / 2 }),
      track: (track: Track | ValueTrack) => ({ keyCount: track.times.length, field: this.#fieldOf(track) }),
    });
    try {
      this.address = this.#arena.writer.write('scene', scene);
    } catch (error) {
      this.#arena.free();
      throw error;
    }
  }

  /** The copy that all poses and models of a scene have in common. Each of them releases it once. */
  static share(runtime: Runtime, scene: Scene): SceneCopy {
    if (!Array.isArray(scene?.nodes)) {
      throw new TypeError('the scene is not one that load() gave');
    }
    const copies = shared.get(runtime) ?? new WeakMap<Scene, SceneCopy>();
    let copy = copies.get(scene);
    if (copy && copy.#userCount > 0) {
      copy.#userCount++;
    } else {
      copy = new SceneCopy(runtime, scene);
      shared.set(runtime, copies.set(scene, copy));
    }
    return copy;
  }

  release(): void {
    if (--this.#userCount === 0) {
      this.#arena.free();
      this.#arena.writer.addresses.clear();
    }
  }

  /** Of one of the scene's records. C trusts a pointer, so it must be among `list` if it has an index. */
  addressOf(record: object, noun: string, list?: readonly object[]): Address {
    const isListed = !list || list[(record as { index: number } | null)?.index ?? -1] === record;
    const address = isListed && this.#arena.writer.addresses.get(record);
    if (!address) {
      throw new TypeError(`the ${noun} is not one of this scene's`);
    }
    return address;
  }

  /** One from `bindClip` joins the copy when it is first used. */
  addressOfAnimation(animation: Animation): Address {
    const { addresses } = this.#arena.writer;
    if (animation.index !== -1) {
      return this.addressOf(animation, 'animation', this.scene.animations);
    }
    if (!addresses.has(animation)) {
      for (const { node } of [...animation.tracks, ...animation.valueTracks]) {
        this.addressOf(node ?? {}, 'animation', this.scene.nodes);
      }
    }
    return this.#arena.writer.write('animation', animation);
  }

  /** A track names a field of the record that its property is called after. */
  #fieldOf(track: Track | ValueTrack): Fields | null {
    if (!('field' in track) || !track.field) {
      return null;
    }
    const { name, offset, size } = this.runtime.schema.field(track.property, track.field);
    return { name, offset, width: size / Float32Array.BYTES_PER_ELEMENT };
  }
}
