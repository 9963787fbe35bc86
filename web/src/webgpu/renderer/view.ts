// A picture to draw: the records of plinth/view.h, whose comments say more about each field.
import { addressOfPose, type Pose } from '../../pose.js';
import type { Arena } from '../../runtime/arena.js';
import type { Address } from '../../runtime/exports.js';
import type { SceneCopy } from '../../runtime/scene-copy.js';
import type { Animation, Camera, Vector3 } from '../../scene.js';

export type Shading = 'lit' | 'phong' | 'unlit' | 'normals' | 'uv' | 'wireframe';
export type Lights = 'default' | 'scene' | 'studio' | 'none';
export type Background = 'grey' | 'color' | 'transparent' | 'environment';

/** By default the whole model at rest, in the studio. Places are in world space, and angles in degrees. */
export interface View {
  pose?: Pose | null;

  /** One of the scene's. The fields up to `turn` replace parts of it, or of the default camera. */
  camera?: Camera | null;
  eye?: Readonly<Vector3>;
  target?: Readonly<Vector3>;
  /** From +Z toward +X, and above the horizon. If only one is given, the other is 0. */
  azimuth?: number;
  elevation?: number;
  up?: Readonly<Vector3>;
  /** Vertical. */
  fov?: number;
  /** Of all that shows. Without it the picture is in perspective. */
  orthographicHeight?: number;
  nearPlane?: number;
  farPlane?: number;
  /** Then carries the camera round the upright line through its target. */
  turn?: number;

  /** In pixels. The default is the size of the target. */
  width?: number;
  height?: number;
  shading?: Shading;
  /** Which lamps shine, besides the environment. */
  lights?: Lights;
  /** The studio's lights, with its key light here. */
  pointLight?: Readonly<Vector3>;
  /** All light is multiplied by 2 to this power. Without it the light is metered. */
  exposure?: number;
  /** The default is "color" if there is a `backgroundColor`, and else "grey". */
  background?: Background;
  /** sRGB, from 0 to 255. */
  backgroundColor?: Readonly<Vector3>;
  noShadows?: boolean;
  /** The studio's light stays still as the camera moves. */
  fixedStudio?: boolean;
}

/** What a camera must keep in sight. The default is the box around the view's pose. */
export interface Framing {
  /** All of this clip, in place of the pose. */
  clip?: Animation | null;
  /** At which the clip is looked at. The default is 30 a second. */
  frameRate?: number;
  /** At any `turn`. */
  allAround?: boolean;
  /** The vertices, with little room around them; not their box. */
  tight?: boolean;
}

/** `copy` is of the model's scene, if there is a model. */
export function writeView(arena: Arena, view: View, copy: SceneCopy | undefined): Address {
  const has = (name: keyof View): boolean => view[name] !== undefined && view[name] !== null;
  return arena.writer.write('view', {
    ...view,
    pose: copy && view.pose ? addressOfPose(view.pose, copy.scene) : 0,
    camera: copy && view.camera ? copy.addressOf(view.camera, 'camera', copy.scene.cameras) : 0,
    background: view.background ?? (has('backgroundColor') ? 'color' : 'grey'),
    hasEye: has('eye'),
    hasTarget: has('target'),
    hasOrbit: has('azimuth') || has('elevation'),
    hasPointLight: has('pointLight'),
    hasExposure: has('exposure'),
  });
}

export function writeFraming(arena: Arena, framing: Framing, copy: SceneCopy): Address {
  const clip = framing.clip ? copy.addressOf(framing.clip, 'clip', copy.scene.animations) : 0;
  return arena.writer.write('framing', { ...framing, clip });
}

/** What placing a camera fills in. */
export type Placement = Required<Pick<View, 'eye' | 'target' | 'up' | 'fov' | 'orthographicHeight' | 'nearPlane' | 'farPlane'>>;

export function readPlacement(arena: Arena, view: Address): Placement {
  const { eye, target, up, fov, orthographicHeight, nearPlane, farPlane } = arena.runtime.values<Placement>('view', view);
  return { eye, target, up, fov, orthographicHeight, nearPlane, farPlane };
}
