// A scene at one moment: plinth.h's plinth_pose functions, whose comments say more.

import { POINTER_SIZE } from './core/schema.js';
import type { Address, Exports } from './runtime/exports.js';
import { getRuntime, type Runtime } from './runtime/runtime.js';
import { SceneCopy } from './runtime/scene-copy.js';
import type {
  Animation, Camera, Draw, Floats, Light, Material, Node, Part, Scene, Semantic, Skin, Texture, Track, Transform,
  ValueTrack, Variant,
} from './scene.js';

const MATRIX_LENGTH = 16;

/** A weight from 0 to 1 for each of the scene's nodes, by its index. */
export type Mask = ArrayLike<number>;

/** What counts as a clip's root motion, besides the travel along the ground. */
export interface RootMotion {
  /** The default is the node by which the clip carries the others about: usually the hips. */
  root?: Node;
  height?: boolean;
  turn?: boolean;
}

/** What you pass must be of its scene, or it throws a TypeError. What it returns are copies. */
export interface Pose {
  readonly scene: Scene;

  /** As it is `seconds` into the clip; outside it, as at its nearer end. With null, at rest. */
  sample(animation: Animation | null, seconds: number): void;
  /** Between two poses, either of which it may be: at `from` for 0, and at `to` for 1. */
  blend(from: Pose, to: Pose, share: number): void;
  /** Blends toward `layer`, each node by `weight` times its weight in the mask. */
  overlay(layer: Pose, weight: number, mask?: Mask): void;
  /** Moves and morphs by how `layer` differs from `reference`, or with null from the rest pose. */
  add(layer: Pose, reference: Pose | null, weight: number, mask?: Mask): void;
  /** Makes the pose play in place, once it is sampled from the clip at `seconds`. */
  removeRootMotion(animation: Animation, seconds: number, what?: RootMotion): void;
  /** Set any number of these, and then call `update`. What the transform leaves out stays as it is. */
  setTransform(node: Node, transform: Partial<Transform>): void;
  setMorphWeight(node: Node, target: number, weight: number): void;
  update(): void;
  /** Null gives the default materials. Sampling and blending keep the variant. */
  setVariant(variant: Variant | null): void;

  /** The matrix by which a looping clip moves the character between two times. The pose stays as it is. */
  rootMotion(animation: Animation, from: number, to: number, what?: RootMotion): Floats;
  /** One of a clip's tracks at that time. The pose stays as it is. */
  sampleTrack(animation: Animation, track: Track | ValueTrack, seconds: number): Floats;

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
  readonly #roots = new WeakMap<Animation, Address>();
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
    this.#c.plinth_pose_sample(this.#self, animation ? this.#copy.addressOfAnimation(animation) : 0, seconds);
  }

  blend(from: Pose, to: Pose, share: number): void {
    this.#c.plinth_pose_blend(this.#self, addressOfPose(from, this.scene), addressOfPose(to, this.scene), share);
  }

  overlay(layer: Pose, weight: number, mask?: Mask): void {
    this.#withMask(mask, (weights) => this.#c.plinth_pose_overlay(this.#self, addressOfPose(layer, this.scene), weight, weights));
  }

  add(layer: Pose, reference: Pose | null, weight: number, mask?: Mask): void {
    const [added, base] = [addressOfPose(layer, this.scene), reference ? addressOfPose(reference, this.scene) : 0];
    this.#withMask(mask, (weights) => this.#c.plinth_pose_add(this.#self, added, base, weight, weights));
  }

  removeRootMotion(animation: Animation, seconds: number, what: RootMotion = {}): void {
    this.#c.plinth_pose_remove_root_motion(this.#self, ...this.#rootOf(animation, what), seconds);
  }

  rootMotion(animation: Animation, from: number, to: number, what: RootMotion = {}): Floats {
    return this.#floatsFrom(MATRIX_LENGTH, (out) => this.#c.plinth_root_motion(...this.#rootOf(animation, what), from, to, out));
  }

  sampleTrack(animation: Animation, track: Track | ValueTrack, seconds: number): Floats {
    if (!(animation.tracks as object[]).includes(track) && !(animation.valueTracks as object[]).includes(track)) {
      throw new TypeError("the track is not one of this animation's");
    }
    this.#copy.addressOfAnimation(animation);
    return this.#floatsFrom(track.width, (out) => this.#c.plinth_track_sample(this.#copy.addressOf(track, 'track'), seconds, out));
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

  /** The animation, the root and the flags, as C takes them. */
  #rootOf(animation: Animation, { root, height, turn }: RootMotion): [Address, Address, number] {
    const address = this.#copy.addressOfAnimation(animation);
    if (!root && !this.#roots.has(animation)) {
      this.#roots.set(animation, this.#c.plinth_find_root(address));
    }
    return [address, root ? this.#node(root) : (this.#roots.get(animation) ?? 0), (height ? 1 : 0) | (turn ? 2 : 0)];
  }

  #withMask(mask: Mask | undefined, work: (weights: Address) => void): void {
    if (mask && mask.length !== this.scene.nodes.length) {
      throw new RangeError(`the mask has ${mask.length} weights for ${this.scene.nodes.length} nodes`);
    }
    this.#runtime.withArena(({ writer }) => work(mask ? writer.copy(Float32Array.from(mask)) : 0));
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

/** Sets the weights of a node and of all below it, in a new mask of zeros unless one is given. */
export function maskBranch(scene: Scene, node: Node, weight = 1, mask = new Float32Array(scene.nodes.length)): Floats {
  const branch = new Set([node]);
  for (const member of branch) {
    mask[member.index] = weight;
    member.children.forEach((child) => branch.add(child));
  }
  return mask;
}

/** A pose at rest. The first one imports the runtime. Changes to a scene that has poses don't reach them. */
export async function createPose(scene: Scene): Promise<Pose> {
  return new NativePose(await getRuntime(), scene);
}
