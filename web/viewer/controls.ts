// What the pointer, fingers and keys do to the camera.
import type { Camera } from './camera.js';

interface Point {
  readonly x: number;
  readonly y: number;
}

const KEY_STEP = 0.04;
const KEY_ZOOM = 1.15;
const ARROWS: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -KEY_STEP, y: 0 },
  ArrowRight: { x: KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: -KEY_STEP },
  ArrowDown: { x: 0, y: KEY_STEP },
};
const ZOOM_KEYS: Partial<Record<string, number>> = {
  '+': KEY_ZOOM,
  '=': KEY_ZOOM,
  '-': 1 / KEY_ZOOM,
};
/** Pixels in one unit of each `WheelEvent.deltaMode`. */
const WHEEL_UNITS = [1, 30, 400];

function gap(a: Point, b: Point): number {
  return Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);
}

function followPointers(canvas: HTMLCanvasElement, camera: Camera, onMove: () => void): void {
  const held = new Map<number, Point>();
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, { x: event.x, y: event.y });
  });
  canvas.addEventListener('pointermove', (event) => {
    const before = held.get(event.pointerId);
    if (!before) {
      return;
    }
    const x = (event.x - before.x) / canvas.clientHeight;
    const y = (event.y - before.y) / canvas.clientHeight;
    const other = [...held.values()].find((point) => point !== before);
    if (other) {
      camera.pan(x / 2, y / 2);
      camera.zoom(gap(event, other) / gap(before, other));
    } else if (event.buttons > 1 || event.shiftKey || event.ctrlKey) {
      camera.pan(x, y);
    } else {
      camera.orbit(x, y);
    }
    held.set(event.pointerId, { x: event.x, y: event.y });
    onMove();
  });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(type, (event) => held.delete(event.pointerId));
  }
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
}

/** Whether a key belongs to the browser or to the list that has the focus. */
export function isTaken(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement;
}

function followKeys(camera: Camera, onMove: () => void): void {
  document.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    const zoom = ZOOM_KEYS[event.key];
    if (isTaken(event) || !(arrow ?? zoom)) {
      return;
    }
    if (arrow) {
      camera[event.shiftKey ? 'pan' : 'orbit'](arrow.x, arrow.y);
    }
    camera.zoom(zoom ?? 1);
    event.preventDefault();
    onMove();
  });
}

export function controlCamera(canvas: HTMLCanvasElement, camera: Camera, onMove: () => void): void {
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    camera.zoom(Math.exp((-event.deltaY * (WHEEL_UNITS[event.deltaMode] ?? 1)) / 700));
    onMove();
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
  followPointers(canvas, camera, onMove);
  followKeys(camera, onMove);
}
