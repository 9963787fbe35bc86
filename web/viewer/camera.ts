// A camera that orbits a target, with +Y up.

export type Vector = readonly [number, number, number];

export interface Box {
  readonly min: ArrayLike<number>;
  readonly max: ArrayLike<number>;
}

const DEGREE = Math.PI / 180;
/** How much of the picture's width or height a framed box may fill. */
const FILL = 0.9;
/** How many times nearer or farther than the framed distance the camera may go. */
const ZOOM_RANGE = 1e4;

function vector(component: (axis: 0 | 1 | 2) => number): Vector {
  return [component(0), component(1), component(2)];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export class Camera {
  target: Vector = [0, 0, 0];
  distance = 1;
  yaw = 0;
  pitch = 0;
  /** Vertical, in degrees. */
  fov = 35;
  #framedDistance = 1;

  get #slope(): number {
    return Math.tan((this.fov * DEGREE) / 2);
  }

  /** To the right, up and toward the viewer, in world space. */
  get axes(): readonly [Vector, Vector, Vector] {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  get eye(): Vector {
    const back = this.axes[2];
    return vector((i) => this.target[i] + back[i] * this.distance);
  }

  lookAt(eye: Vector, target: Vector): void {
    const [x, y, z] = vector((i) => eye[i] - target[i]);
    this.target = target;
    this.distance = this.#framedDistance = Math.hypot(x, y, z);
    this.yaw = Math.atan2(x, z);
    this.pitch = Math.atan2(y, Math.hypot(x, z));
  }

  /** Backs away, in a three-quarter view, until every corner of the box is in the picture. */
  frame(box: Box, aspect: number): void {
    const half = vector((i) => ((box.max[i] ?? 0) - (box.min[i] ?? 0)) / 2);
    this.target = vector((i) => (box.min[i] ?? 0) + half[i]);
    this.yaw = 35 * DEGREE;
    this.pitch = 22 * DEGREE;
    const [right, up, back] = this.axes;
    let distance = 0;
    for (let corner = 0; corner < 8; corner++) {
      const offset = vector((i) => ((corner >> i) & 1 ? half[i] : -half[i]));
      const across = Math.max(Math.abs(dot(offset, right)) / aspect, Math.abs(dot(offset, up)));
      distance = Math.max(distance, dot(offset, back) + across / (FILL * this.#slope));
    }
    this.distance = this.#framedDistance = distance || 1;
  }

  /** Moves are in heights of the picture, to the right and down. */
  orbit(x: number, y: number): void {
    this.yaw -= x * Math.PI;
    this.pitch = clamp(this.pitch + y * Math.PI, -90 * DEGREE, 90 * DEGREE);
  }

  pan(x: number, y: number): void {
    const [right, up] = this.axes;
    const height = 2 * this.distance * this.#slope;
    this.target = vector((i) => this.target[i] + (up[i] * y - right[i] * x) * height);
  }

  zoom(factor: number): void {
    const framed = this.#framedDistance;
    this.distance = clamp(this.distance / factor, framed / ZOOM_RANGE, framed * ZOOM_RANGE);
  }

  /** The `Camera` struct of mesh.wgsl. */
  uniforms(aspect: number): Float32Array<ArrayBuffer> {
    const axes = this.axes.flatMap((axis) => [...axis, 0]);
    const focus = 1 / this.#slope;
    return new Float32Array([...axes, ...this.eye, 1 / this.distance, focus / aspect, focus, 0, 0]);
  }
}
