// Which clip shows and at what time, and in which material variant.
import type { Animation, Pose } from '../src/index.js';

export class Player {
  #clip: Animation | null = null;
  #seconds = 0;
  #isPaused = false;
  /** Of the last frame since it began to play, in milliseconds. */
  #lastFrame: number | undefined;

  constructor(readonly pose: Pose) {}

  get clip(): Animation | null {
    return this.#clip;
  }

  get isPlaying(): boolean {
    return !this.#isPaused && (this.#clip?.duration ?? 0) > 0;
  }

  /** Plays the clip from its start; with null, goes to rest. */
  choose(clip: Animation | null): void {
    this.#clip = clip;
    this.#seconds = 0;
    this.#isPaused = false;
    this.#lastFrame = undefined;
    this.pose.sample(clip, 0);
  }

  togglePause(): void {
    this.#isPaused = !this.#isPaused;
    this.#lastFrame = undefined;
  }

  /** Moves on to a frame's time, and starts again after the clip's end. */
  advance(now: number): void {
    if (this.#clip && this.isPlaying) {
      this.#seconds = (this.#seconds + (now - (this.#lastFrame ?? now)) / 1000) % this.#clip.duration;
      this.#lastFrame = now;
      this.pose.sample(this.#clip, this.#seconds);
    }
  }
}
