// Carries out draw plans: it uploads what has changed and runs the passes in order. It decides nothing.
import type { Constants } from '../../runtime/exports.js';
import type { GpuBuffers } from '../geometry.js';
import type { GpuMap } from '../maps.js';
import { MipMaker } from '../mipmaps.js';
import { BindGroups } from './bind-groups.js';
import { Calls } from './calls.js';
import type { UploadedModel } from './model.js';
import { type Attachments, Pipelines } from './pipelines.js';
import type { Pass, Plan, Planner } from './planner.js';
import { Store, type StoredTexture } from './store.js';

/** One picture, while its commands are recorded. */
interface Picture {
  plan: Plan;
  model: UploadedModel | null;
  /** By their ids in the plan. */
  textures: (StoredTexture | undefined)[];
  arrays: (GPUBuffer | undefined)[];
}

export class Painter {
  readonly #constants: Constants;
  readonly #store: Store;
  readonly #groups: BindGroups;
  readonly #pipelines: Pipelines;
  readonly #mipMaker: MipMaker;
  readonly #call: Calls;
  readonly #noMaps: GPUBindGroup;

  constructor(
    planner: Planner,
    readonly device: GPUDevice,
  ) {
    const { runtime } = planner;
    this.#constants = runtime.constants;
    this.#store = new Store(device, runtime.heap);
    this.#groups = new BindGroups(runtime, device);
    this.#pipelines = new Pipelines(planner, this.#groups);
    this.#mipMaker = new MipMaker(device);
    this.#call = new Calls(runtime);
    this.#noMaps = this.#groups.maps([]);
  }

  paint(plan: Plan, model: UploadedModel | null, target: GPUTexture): void {
    const picture = this.#prepare(plan, model);
    const top = target.createView({ dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 });
    picture.textures[this.#constants.OUTPUT] = { texture: target, whole: top, top };
    const encoder = this.device.createCommandEncoder({ label: 'plinth' });
    plan.passes.forEach((pass) => this.#runPass(encoder, picture, pass));
    this.device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    this.#store.destroy();
    this.#groups.destroy();
  }

  #prepare(plan: Plan, model: UploadedModel | null): Picture {
    const { DELTAS, EDGES } = this.#constants;
    const textures = plan.textures.map((texture, id) => {
      const store = id === DELTAS ? model?.store : this.#store;
      store?.updateTexture(id, texture);
      return store?.textures.get(id);
    });
    const arrays = plan.arrays.map((array, id) => {
      const store = id === EDGES ? model?.store : this.#store;
      store?.updateArray(id, array);
      return store?.arrays.get(id)?.buffer;
    });
    return { plan, model, textures, arrays };
  }

  #runPass(encoder: GPUCommandEncoder, picture: Picture, pass: Pass): void {
    const [color, depth, resolved] = [pass.color, pass.depth, pass.resolved].map((id) => picture.textures[id]);
    const loadOp = pass.clears ? 'clear' : 'load';
    // WebGPU can't resolve into a texture that the same pass reads, so an empty pass then follows.
    const resolveTarget = pass.inputs.includes(pass.resolved) ? undefined : resolved?.top;
    const commands = encoder.beginRenderPass({
      colorAttachments: color ? [{ view: color.top, resolveTarget, loadOp, storeOp: 'store' }] : [],
      depthStencilAttachment: depth && { view: depth.top, depthClearValue: 0, depthLoadOp: loadOp, depthStoreOp: 'store' },
    });
    commands.setViewport(...pass.viewport, 0, 1);
    this.#drawCalls(commands, picture, pass, { color: color?.texture, depth: depth?.texture });
    commands.end();
    if (color && resolved && !resolveTarget) {
      encoder.beginRenderPass({ colorAttachments: [{ view: color.top, resolveTarget: resolved.top, loadOp: 'load', storeOp: 'store' }] }).end();
    }
    if (resolved && resolved.texture.mipLevelCount > 1) {
      this.#mipMaker.encode(encoder, resolved.texture);
    }
  }

  /** Sets only the pipelines, maps and buffers that differ from one call to the next. */
  #drawCalls(commands: GPURenderPassEncoder, picture: Picture, pass: Pass, attachments: Attachments): void {
    const call = this.#call;
    const blocks = picture.arrays[this.#constants.BLOCKS] as GPUBuffer;
    const inputs = this.#groups.inputs(blocks, pass.inputs.map((id) => picture.textures[id]?.whole));
    let last: { pipeline?: GPURenderPipeline; maps?: GPUBindGroup; buffers?: GpuBuffers } = {};
    for (let i = 0; i < pass.callCount; i++) {
      call.seek(picture.plan.calls, pass.firstCall + i);
      const buffers = picture.model?.uploaded.buffers[call.get('buffers')];
      const [pipeline, maps] = [this.#pipelines.get(call, buffers, attachments), this.#mapsOfCall(picture.model)];
      if (pipeline !== last.pipeline) {
        commands.setPipeline(pipeline);
      }
      if (maps !== last.maps) {
        commands.setBindGroup(1, maps);
      }
      if (buffers !== last.buffers) {
        const instances = picture.arrays[this.#constants.INSTANCES];
        buffers?.vertexBuffers.forEach((buffer, slot) => commands.setVertexBuffer(slot, slot === 0 ? instances : buffer));
      }
      commands.setBindGroup(0, inputs, call.blocks(), 0, this.#constants.BLOCK_COUNT);
      this.#draw(commands, picture, buffers);
      last = { pipeline, maps, buffers };
    }
  }

  #mapsOfCall(model: UploadedModel | null): GPUBindGroup {
    if (!model || this.#call.get('mapCount') === 0) {
      return this.#noMaps;
    }
    const [material, slots] = [this.#call.get('material'), this.#call.mapSlots()];
    const key = `${material} ${slots.join()}`;
    const group = model.mapGroups.get(key) ?? this.#groups.maps(slots.map((slot) => model.uploaded.maps[material]?.[slot] as GpuMap));
    model.mapGroups.set(key, group);
    return group;
  }

  #draw(commands: GPURenderPassEncoder, picture: Picture, buffers: GpuBuffers | undefined): void {
    const call = this.#call;
    const [count, baseVertex] = [call.get('count'), call.get('baseVertex')];
    const [instanceCount, firstInstance] = [call.get('instanceCount'), call.get('firstInstance')];
    const own = call.get('indices') === this.#constants.OWN_INDICES ? buffers : undefined;
    const indices = own ? own.indexBuffer : picture.arrays[call.get('indices')];
    if (indices) {
      commands.setIndexBuffer(indices, own?.indexFormat ?? 'uint32');
      commands.drawIndexed(count, instanceCount, call.get('firstIndex'), baseVertex, firstInstance);
    } else {
      commands.draw(count, instanceCount, baseVertex, firstInstance);
    }
  }
}
