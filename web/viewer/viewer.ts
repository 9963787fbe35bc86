// Which model is on show. A load that fails leaves the old model there.
import { createPose, type Scene } from '../src/index.js';
import { deviceFormats } from '../src/webgpu/index.js';
import { type Job, loadInWorker } from './loader.js';
import { messageOf, say, showFacts, showMembers } from './panel.js';
import { showPlayback } from './playback.js';
import { Player } from './player.js';
import type { Exhibit, Stage } from './stage.js';

export class Viewer {
  #loading = new AbortController();

  constructor(readonly stage: Stage) {}

  /** Abandons any load that is under way. */
  async open(name: string, job: Job): Promise<void> {
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    say('error');
    try {
      await this.#load(name, job, signal);
    } catch (error) {
      if (!signal.aborted) {
        say('error', `Can't open ${name}. ${messageOf(error)}`);
      }
    }
    if (!signal.aborted) {
      say('status');
    }
  }

  async #load(name: string, job: Job, signal: AbortSignal): Promise<void> {
    const progress = (fraction: number): void => say('status', `Loading ${name}: ${Math.round(fraction * 100)}%`);
    progress(0);
    const { renderer } = this.stage;
    const suited = { ...job, deviceFormats: deviceFormats(renderer.device) };
    const { scene, milliseconds: loadTime } = await loadInWorker(suited, signal, progress);
    say('status', `Preparing ${name}…`);
    const start = performance.now();
    const exhibit = await this.#prepare(scene, signal);
    const uploadTime = performance.now() - start;
    this.stage.show(exhibit);
    showPlayback(exhibit.player, () => this.stage.redraw());
    showMembers(scene, (member) => void this.open(name, { ...job, member }));
    showFacts({ name, scene, warnings: [...scene.warnings, ...exhibit.model.warnings], loadTime, uploadTime });
  }

  async #prepare(scene: Scene, signal: AbortSignal): Promise<Exhibit> {
    const model = await this.stage.renderer.upload(scene);
    try {
      const player = new Player(await createPose(scene));
      signal.throwIfAborted();
      player.choose(scene.animations[0] ?? null);
      return { model, player };
    } catch (error) {
      model.destroy();
      throw error;
    }
  }
}
