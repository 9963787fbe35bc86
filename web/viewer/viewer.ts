// Which model is on show, and in which shading. A load that fails leaves the old model there.
import { deviceFormats, upload } from '../src/webgpu/index.js';
import { Exhibit } from './exhibit.js';
import { type Job, loadInWorker } from './loader.js';
import { say, showFacts, showMembers } from './panel.js';
import type { Shading } from './renderer.js';
import type { Stage } from './stage.js';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class Viewer {
  #shading: Shading = 'lit';
  #exhibit: Exhibit | undefined;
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

  async setShading(shading: Shading): Promise<void> {
    this.#shading = shading;
    const exhibit = this.#exhibit;
    try {
      const passes = await exhibit?.passes(shading);
      if (passes && exhibit === this.#exhibit && shading === this.#shading) {
        this.stage.show(passes);
      }
    } catch (error) {
      say('error', `Can't switch to ${shading}: ${messageOf(error)}`);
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
    const exhibit = new Exhibit(renderer, scene, await upload(renderer.device, scene));
    const uploadTime = performance.now() - start;
    try {
      const passes = await exhibit.passes(this.#shading);
      signal.throwIfAborted();
      this.stage.show(passes);
    } catch (error) {
      exhibit.destroy();
      throw error;
    }
    this.#exhibit?.destroy();
    this.#exhibit = exhibit;
    const warnings = [...scene.warnings, ...exhibit.model.warnings];
    showMembers(scene, (member) => void this.open(name, { ...job, member }));
    showFacts({ name, scene, warnings, loadTime, uploadTime });
    this.stage.frame();
    await this.setShading(this.#shading); // it may have changed meanwhile
  }
}
