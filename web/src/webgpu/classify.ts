// What an image's pixels say, by the rules of src/image/classify.c. The C core never sees the pixels
// that a browser decodes.
import type { AlphaMode, Relief } from '../scene.js';

/** Four bytes a pixel, with no padding. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

const NEARLY_OPAQUE = 250;
const SOLID = 240;
const CLEAR = 15;
const EDGE_WIDTH = 2;
const VISIBLE_PER_VEIL = 100;

/** How the values in one channel, from 0 to 3, would cover a surface. */
export function classifyCoverage({ data, width, height }: Pixels, channel: number): AlphaMode {
  const at = (x: number, y: number): number => data[(y * width + x) * 4 + channel] ?? 0;
  const isPartial = (value: number): boolean => value > CLEAR && value < SOLID;
  // Within a translucent area, and not on the soft edge of a shape.
  const isVeiled = (x: number, y: number): boolean =>
    isPartial(at(Math.max(x - EDGE_WIDTH, 0), y)) &&
    isPartial(at(Math.min(x + EDGE_WIDTH, width - 1), y)) &&
    isPartial(at(x, Math.max(y - EDGE_WIDTH, 0))) &&
    isPartial(at(x, Math.min(y + EDGE_WIDTH, height - 1)));
  let [least, solid, partial, veiled] = [255, 0, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const value = at(x, y);
      least = Math.min(least, value);
      if (value >= SOLID) {
        solid++;
      } else if (value > CLEAR) {
        partial++;
        veiled += Number(isVeiled(x, y));
      }
    }
  }
  if (least >= NEARLY_OPAQUE) {
    return 'opaque';
  }
  const visible = solid + partial;
  const isCutOut =
    visible < width * height && partial * 2 <= solid && veiled * VISIBLE_PER_VEIL <= visible;
  return isCutOut ? 'mask' : 'blend';
}

// A vector's components run from -255 to 255 here.
const MOST_SAMPLES = 4096;
const GREY_SPREAD = 24;
const ROUNDING = 6;
const SHORTEST_NORMAL = 180;
const LONGEST_NORMAL = 330;
const GREATEST_MEAN_TILT = 50;
const LEAST_MEAN_HEIGHT = 128;

/** Tangent-space normals have about unit length, and on average point straight out. */
export function classifyRelief({ data, width, height }: Pixels): Relief {
  const samples = Math.min(width * height, MOST_SAMPLES);
  let [colored, normals, exact, sumX, sumY, sumZ] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < samples; i++) {
    // Steps of a large prime fall in with no pattern in the picture.
    const start = ((i * 2654435761) % (width * height)) * 4;
    const [red = 0, green = 0, blue = 0] = data.subarray(start, start + 3);
    if (Math.abs(red - green) < GREY_SPREAD && Math.abs(green - blue) < GREY_SPREAD) {
      continue;
    }
    const [x, y, z] = [2 * red - 255, 2 * green - 255, 2 * blue - 255];
    const square = x * x + y * y + z * z;
    [sumX, sumY, sumZ] = [sumX + x, sumY + y, sumZ + z];
    colored++;
    exact += Number(blue >= 128 && Math.abs(square - 255 * 255) <= 2 * 255 * ROUNDING);
    normals += Number(blue >= 120 && square >= SHORTEST_NORMAL ** 2 && square <= LONGEST_NORMAL ** 2);
  }
  const pointsOut =
    Math.max(Math.abs(sumX), Math.abs(sumY)) <= GREATEST_MEAN_TILT * colored &&
    sumZ >= LEAST_MEAN_HEIGHT * colored;
  // A map that leans to one side must make up for it with exact lengths.
  const fits = pointsOut ? normals * 5 >= colored * 4 : exact * 20 >= colored * 19;
  return colored * 20 > samples && fits ? 'normals' : 'heights';
}
