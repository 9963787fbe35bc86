// Small glTF models and a sky, each made to show one thing that the renderer does.
import type { Files } from './kit.js';
import { paint, tga } from './models.js';

type Json = Record<string, unknown>;

const FLOAT = 5126;
const SHORT = 5123;
const TYPES: Partial<Record<number, string>> = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

/** Gathers accessors into one buffer. */
class Builder {
  readonly #accessors: Json[] = [];
  readonly #parts: Buffer[] = [];

  /** Returns the index of an accessor with one element for each row. */
  add(rows: number[][], componentType = FLOAT): number {
    const width = rows[0]?.length ?? 0;
    const limit = (pick: typeof Math.min): number[] =>
      Array.from({ length: width }, (_, c) => Math.fround(pick(...rows.map((row) => row[c] ?? 0))));
    const bytes = Buffer.from((componentType === FLOAT ? Float32Array : Uint16Array).from(rows.flat()).buffer);
    const bufferView = this.#parts.push(Buffer.concat([bytes, Buffer.alloc(bytes.length % 4)])) - 1;
    const bounds = { min: limit(Math.min), max: limit(Math.max) };
    return this.#accessors.push({ bufferView, componentType, count: rows.length, type: TYPES[width], ...bounds }) - 1;
  }

  files(gltf: Json, images: Files = {}): Files {
    const bytes = Buffer.concat(this.#parts);
    let end = 0;
    const bufferViews = this.#parts.map(({ length }) => ({ buffer: 0, byteOffset: (end += length) - length, byteLength: length }));
    const buffers = [{ uri: 'm.bin', byteLength: bytes.length }];
    const maps = { images: Object.keys(images).map((uri) => ({ uri })), textures: Object.keys(images).map((_, source) => ({ source })) };
    const whole = { asset: { version: '2.0' }, accessors: this.#accessors, bufferViews, buffers, ...maps, ...gltf };
    return { 'm.gltf': JSON.stringify(whole), 'm.bin': [...bytes], ...images };
  }
}

const STEPS = 32;
const UVS = Array.from({ length: (STEPS + 1) ** 2 }, (_, i) => [(i % (STEPS + 1)) / STEPS, Math.floor(i / (STEPS + 1)) / STEPS]);

/** A sphere of radius 1, whose points are also its normals. */
const SPHERE = UVS.map(([u = 0, v = 0]) => {
  const [around, down] = [2 * Math.PI * u, Math.PI * v];
  return [-Math.sin(down) * Math.sin(around), Math.cos(down), -Math.sin(down) * Math.cos(around)];
});

function sphere(builder: Builder, more: Json = {}): Json {
  const indices = UVS.flatMap(([u, v], i) => (u === 1 || v === 1 ? [] : [i, i + STEPS + 1, i + 1, i + 1, i + STEPS + 1, i + STEPS + 2]));
  const attributes = { POSITION: builder.add(SPHERE), NORMAL: builder.add(SPHERE), TEXCOORD_0: builder.add(UVS), ...more };
  return { attributes, indices: builder.add(indices.map((index) => [index]), SHORT), material: 0 };
}

const CHECKS: Files = { 'checks.tga': tga(64, paint(64, (x, y) => ((x ^ y) & 8 ? [240, 220, 90, 255] : [60, 110, 200, 255]))) };
const CHECKED = { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0, roughnessFactor: 0.6 } };

/** A ball in front of a checked wall. Texture 0 is the checks. */
export function ball(material: Json, more: Json = {}): Files {
  const builder = new Builder();
  const corners = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
  const places = corners.map(([u = 0, v = 0]) => [3 * u - 1.5, 2 - 3 * v, -1.2]);
  const wall = { attributes: { POSITION: builder.add(places), TEXCOORD_0: builder.add(corners) }, material: 1 };
  const meshes = [{ primitives: [sphere(builder), wall] }];
  return builder.files({ scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }], meshes, materials: [material, CHECKED], ...more }, CHECKS);
}

/** A checked ball that has the variant "green". */
export function ballWithVariant(): Files {
  const builder = new Builder();
  const extensions = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
  return builder.files({
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ ...sphere(builder), extensions }] }],
    materials: [CHECKED, { pbrMetallicRoughness: { baseColorFactor: [0.1, 0.7, 0.2, 1], metallicFactor: 0 } }],
    extensions: { KHR_materials_variants: { variants: [{ name: 'green' }] } },
  }, CHECKS);
}

/** Over a second, the value of node 1 goes from one key to the other. */
function clip(builder: Builder, path: string, keys: number[][]): Json {
  const samplers = [{ input: builder.add([[0], [1]]), output: builder.add(keys) }];
  return { samplers, channels: [{ sampler: 0, target: { node: 1, path } }] };
}

/** A ball whose top twists and leans over. */
export function skinnedBall(): Files {
  const builder = new Builder();
  const primitive = sphere(builder, {
    JOINTS_0: builder.add(SPHERE.map(() => [0, 1, 0, 0]), SHORT),
    WEIGHTS_0: builder.add(SPHERE.map(([, y = 0]) => [(1 - y) / 2, (1 + y) / 2, 0, 0])),
  });
  return builder.files({
    scenes: [{ nodes: [0, 2] }],
    nodes: [{ children: [1] }, {}, { mesh: 0, skin: 0 }],
    meshes: [{ primitives: [primitive] }],
    skins: [{ joints: [0, 1] }],
    materials: [CHECKED],
    animations: [clip(builder, 'rotation', [[0, 0, 0, 1], [0, 0.6, 0.48, 0.64]])],
  }, CHECKS);
}

/** A ball that grows ribs, and whose top swells. */
export function morphedBall(): Files {
  const builder = new Builder();
  const outward = (amount: (y: number) => number): Json =>
    ({ POSITION: builder.add(SPHERE.map(([x = 0, y = 0, z = 0]) => [x * amount(y), 0, z * amount(y)])) });
  const targets = [outward((y) => 0.3 * Math.sin(6 * y)), outward((y) => 0.6 * y)];
  return builder.files({
    scenes: [{ nodes: [0] }],
    nodes: [{ children: [1] }, { mesh: 0 }],
    meshes: [{ primitives: [{ ...sphere(builder), targets }] }],
    materials: [CHECKED],
    animations: [clip(builder, 'weights', [[0], [0], [1], [0.8]])],
  }, CHECKS);
}

/** A dark square, with a grid of points or a fan of lines in its plane, or bare. */
export function markedSquare(marks?: 'points' | 'lines'): Files {
  const builder = new Builder();
  const primitive = (places: number[][], mode: number, material: number): Json =>
    ({ attributes: { POSITION: builder.add(places.map((place) => [...place, 0])) }, mode, material });
  const points = Array.from({ length: 324 }, (_, i) => [(i % 18) / 10 - 0.85, Math.floor(i / 18) / 10 - 0.85]);
  const lines = Array.from({ length: 8 }, (_, i) => [[i / 8 - 0.45, -0.9], [i / 4 - 0.9, 0.9]]).flat();
  const square = primitive([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]], 4, 0);
  const primitives = marks ? [square, marks === 'points' ? primitive(points, 0, 1) : primitive(lines, 1, 1)] : [square];
  const materials = [[0.1, 0.02, 0.02, 1], [1, 0.8, 0.1, 1]]
    .map((baseColorFactor) => ({ pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } }));
  return builder.files({ scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }], meshes: [{ primitives }], materials });
}

export const SKY_WIDTH = 64;

/** Red, green, blue and an exponent for each pixel: a sun, in a sky whose colour changes all the way round. */
const SKY_BYTES = Array.from({ length: SKY_WIDTH ** 2 / 2 }, (_, i) => {
  const [x, y] = [i % SKY_WIDTH, Math.floor(i / SKY_WIDTH)];
  return Math.hypot(x - 42, y - 8) < 2 ? [255, 230, 190, 133] : [128 + x, 200 - 3 * y, 250 - 3 * x, y < 16 ? 128 : 126];
});

export const SKY_FILE = [...Buffer.from(`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${SKY_WIDTH / 2} +X ${SKY_WIDTH}\n`), ...SKY_BYTES.flat()];
export const SKY_FLOATS = SKY_BYTES.flatMap((pixel) => pixel.slice(0, 3).map((byte) => byte * 2 ** ((pixel[3] ?? 0) - 136)));
