// A scene at one moment: plinth.h's plinth_pose functions, whose comments say more.

import { POINTER_SIZE } from './core/schema.js';
import type { Address, Exports } from './runtime/exports.js';
import { getRuntime, type Runtime } from './runtime/runtime.js';
import { SceneCopy } from './runtime/scene-copy.js';
import type {
  Animation, Camera, Draw, Floats, Light, Material, Node, Part, Scene, Semantic, Skin, Texture, Transform, Variant,
} from './scene.js';

const MATRIX_LENGTH = 16;

/** What you pass must be of its scene, or it throws a TypeError. What it returns are copies. */
export interface Pose {
  readonly scene: Scene;

  /** As it is `seconds` into the clip; outside it, as at its nearer end. With null, at rest. */
  sample(animation: Animation | null, seconds: number): void;
  /** Between two poses, either of which it may be: at `from` for 0, and at `to` for 1. */
  blend(from: Pose, to: Pose, share: number): void;
  /** Set any number of these, and then call `update`. What the transform leaves out stays as it is. */
  setTransform(node: Node, transform: Partial<Transform>): void;
  setMorphWeight(node: Node, target: number, weight: number): void;
  update(): void;
  /** Null gives the default materials. Sampling and blending keep the variant. */
  setVariant(variant: Variant | null): void;

  transform(node: Node): Transform;
  nodeToWorld(node: Node): Floats;
  /** For each joint, a matrix from mesh space to world space. */
  jointMatrices(skin: Skin): Floats;
  /** One for each morph target of the node's mesh; null if there are none. */
  morphWeights(node: Node): Floats | null;
  visible(node: Node): boolean;
  /** In the pose's variant. It is the scene's own record unless an animation changes it. */
  material(part: Part): Material;
  camera(camera: Camera): Camera;
  light(light: Light): Light;
  /** What places a draw whose node has no skin. */
  meshToWorld(draw: Draw): Floats;
  /**
   * Morphs, skins and places one attribute of a draw's vertices, with `width` floats for each: by
   * default as many as it has. Directions and positions are in world space. Null if the mesh lacks it.
   */
  deform(draw: Draw, semantic?: Semantic, set?: number, width?: number): Floats | null;

  /** Frees it now, and not when it is collected as garbage. Calling it again does nothing. */
  destroy(): void;
}

function freeing(copy: SceneCopy, pose: Address): () => void {
  return () => {
    copy.runtime.c.plinth_pose_free(pose);
    copy.release();
  };
}

class NativePose implements Pose {
  readonly #runtime: Runtime;
  readonly #c: Exports;
  readonly #copy: SceneCopy;
  #address: Address;

  constructor(
    runtime: Runtime,
    readonly scene: Scene,
  ) {
    this.#runtime = runtime;
    this.#c = runtime.c;
    this.#copy = SceneCopy.share(runtime, scene);
    this.#address = this.#c.plinth_pose_create(this.#copy.address) >>> 0;
    if (!this.#address) {
      this.#copy.release();
      throw new RangeError('out of memory: there is no room for a pose');
    }
    runtime.leftovers.register(this, freeing(this.#copy, this.#address), this);
  }

  static addressOf(pose: Pose, scene: Partial<Scene>): Address {
    if (!(pose instanceof NativePose) || pose.scene !== scene) {
      throw new TypeError("the pose is not one of this scene's");
    }
    return pose.#self;
  }

  get #self(): Address {
    if (!this.#address) {
      throw new TypeError('the pose has been destroyed');
    }
    return this.#address;
  }

  sample(animation: Animation | null, seconds: number): void {
    const { animations } = this.scene;
    this.#c.plinth_pose_sample(this.#self, animation ? this.#copy.addressOf(animation, 'animation', animations) : 0, seconds);
  }

  blend(from: Pose, to: Pose, share: number): void {
    this.#c.plinth_pose_blend(this.#self, addressOfPose(from, this.scene), addressOfPose(to, this.scene), share);
  }

  setTransform(node: Node, transform: Partial<Transform>): void {
    const whole = { ...this.transform(node), ...transform };
    this.#runtime.withArena(({ writer }) => {
      this.#c.plinth_pose_set_transform(this.#self, this.#node(node), writer.write('transform', whole));
    });
  }

  setMorphWeight(node: Node, target: number, weight: number): void {
    if (node.mesh?.morphNames[target] === undefined) {
      throw new RangeError(`the node has no morph target ${target}`);
    }
    this.#c.plinth_pose_set_morph_weight(this.#self, this.#node(node), target, weight);
  }

  update(): void {
    this.#c.plinth_pose_update(this.#self);
  }

  setVariant(variant: Variant | null): void {
    this.#c.plinth_pose_set_variant(this.#self, variant ? this.#copy.addressOf(variant, 'variant', this.scene.variants) : 0);
  }

  transform(node: Node): Transform {
    return this.#runtime.values('transform', this.#c.plinth_pose_transform(this.#self, this.#node(node)));
  }

  nodeToWorld(node: Node): Floats {
    return this.#runtime.floats(this.#c.plinth_pose_node_to_world(this.#self, this.#node(node)), MATRIX_LENGTH);
  }

  jointMatrices(skin: Skin): Floats {
    const matrices = this.#c.plinth_pose_joint_matrices(this.#self, this.#copy.addressOf(skin, 'skin', this.scene.skins));
    return this.#runtime.floats(matrices, skin.joints.length * MATRIX_LENGTH);
  }

  morphWeights(node: Node): Floats | null {
    const weights = this.#c.plinth_pose_morph_weights(this.#self, this.#node(node));
    return weights && node.mesh ? this.#runtime.floats(weights, node.mesh.morphNames.length) : null;
  }

  visible(node: Node): boolean {
    return this.#c.plinth_pose_visible(this.#self, this.#node(node)) !== 0;
  }

  material(part: Part): Material {
    const { heap, schema } = this.#runtime;
    const address = this.#c.plinth_pose_material(this.#self, this.#copy.addressOf(part, 'part')) >>> 0;
    const wordAt = (name: string): number => heap.pointer(address + schema.field('material', name).offset);
    const own = this.scene.materials[wordAt('index')] as Material;
    if (address === this.#copy.addressOf(own, 'material')) {
      return own;
    }
    const list = wordAt('textures');
    const textures = own.textures.map((texture, i) => this.#posed<Texture>(texture, 'texture', heap.pointer(list + i * POINTER_SIZE)));
    return { ...this.#posed(own, 'material', address), textures };
  }

  camera(camera: Camera): Camera {
    const address = this.#c.plinth_pose_camera(this.#self, this.#copy.addressOf(camera, 'camera', this.scene.cameras));
    return this.#posed(camera, 'camera', address);
  }

  light(light: Light): Light {
    const address = this.#c.plinth_pose_light(this.#self, this.#copy.addressOf(light, 'light', this.scene.lights));
    return this.#posed(light, 'light', address);
  }

  meshToWorld(draw: Draw): Floats {
    return this.#floatsFrom(MATRIX_LENGTH, (out) => {
      this.#c.plinth_pose_mesh_to_world(this.#self, this.#copy.addressOf(draw, 'draw'), out);
    });
  }

  deform(draw: Draw, semantic: Semantic = 'position', set = 0, width?: number): Floats | null {
    const [pose, address] = [this.#self, this.#copy.addressOf(draw, 'draw')];
    const attribute = draw.buffers.attributes.find((each) => each.semantic === semantic && each.set === set);
    if (!attribute) {
      return null;
    }
    const count = width ?? attribute.componentCount;
    if (![1, 2, 3, 4].includes(count)) {
      throw new RangeError(`the width must be from 1 to 4, not ${count}`);
    }
    const meaning = this.#runtime.schema.field('attribute', 'semantic').details.indexOf(semantic);
    return this.#floatsFrom(count * draw.vertexCount, (out) => this.#c.plinth_deform(address, pose, meaning, set, count, out));
  }

  destroy(): void {
    if (this.#runtime.leftovers.unregister(this)) {
      freeing(this.#copy, this.#address)();
      this.#address = 0;
    }
  }

  #node(node: Node): Address {
    return this.#copy.addressOf(node, 'node', this.scene.nodes);
  }

  /** A record of the scene, with the values of the pose's copy. */
  #posed<T extends object>(record: T, type: string, address: Address): T {
    return { ...record, ...this.#runtime.values<Partial<T>>(type, address) };
  }

  #floatsFrom(length: number, fill: (out: Address) => void): Floats {
    return this.#runtime.withArena((arena) => {
      const out = arena.allocate(length * Float32Array.BYTES_PER_ELEMENT);
      fill(out);
      return this.#runtime.floats(out, length);
    });
  }
}

/** For a call into the runtime. It throws unless the pose is a live one of this scene. */
export function addressOfPose(pose: Pose, scene: Partial<Scene>): Address {
  return NativePose.addressOf(pose, scene);
}

/** A pose at rest. The first one imports the runtime. Changes to a scene that has poses don't reach them. */
export async function createPose(scene: Scene): Promise<Pose> {
  return new NativePose(await getRuntime(), scene);
}
