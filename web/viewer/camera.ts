// A camera that orbits a target, with +Y up.

export type Vector = readonly [number, number, number];

const DEGREE = Math.PI / 180;
/** Short of the poles, where no direction would be up. */
const STEEPEST = 89.9 * DEGREE;
/** How many times nearer or farther than the framed distance the camera may go. */
const ZOOM_RANGE = 1e4;

function vector(component: (axis: 0 | 1 | 2) => number): Vector {
  return [component(0), component(1), component(2)];
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export class Camera {
  target: Vector = [0, 0, 0];
  distance = 1;
  yaw = 0;
  pitch = 0;
  /** Vertical, in degrees; 0 until it has looked at something. */
  fov = 0;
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

  lookAt({ eye, target, fov }: { eye: Vector; target: Vector; fov: number }): void {
    this.fov = fov;
    const [x, y, z] = vector((i) => eye[i] - target[i]);
    this.target = target;
    this.distance = this.#framedDistance = Math.hypot(x, y, z);
    this.yaw = Math.atan2(x, z);
    this.pitch = Math.atan2(y, Math.hypot(x, z));
  }

  /** Moves are in heights of the picture, to the right and down. */
  orbit(x: number, y: number): void {
    this.yaw -= x * Math.PI;
    this.pitch = clamp(this.pitch + y * Math.PI, -STEEPEST, STEEPEST);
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
}
