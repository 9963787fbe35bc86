// What `draw` puts in each pixel, with a small shader of the caller's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Options } from '../../src/index.js';
import type { DrawOptions, UploadOptions } from '../../src/webgpu/index.js';
import { Harness, lazily } from './harness.js';
import type { Files } from './kit.js';
import { paint, redDds, SQUARE, squareWith, tga, tiles } from './models.js';

const harness = new Harness();
const kit = lazily(() => harness.openKit());

const [BLACK, RED, GREEN, BLUE, WHITE] = [[0, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]];
const DIFFUSE = 'vec4f(plinth_material.diffuse, plinth_material.opacity)';
const TEXTURED = { vertex: 'vec4f(v.uv, 0, 0)', point: 'plinth_sample_diffuse(p.color.xy)' };

interface Job {
  files: Files;
  vertex?: string;
  point?: string;
  side?: number;
  load?: Options;
  upload?: Omit<UploadOptions, 'shader'>;
  draw?: Pick<DrawOptions, 'eye' | 'only'>;
  index?: number;
}

async function draw(job: Job): Promise<{ pixels: number[][]; warnings: string[] }> {
  return (await kit()).evaluate(async (k, job) => {
    const shader = k.flatShader(job.vertex, job.point);
    const model = await k.upload(k.device, await k.loadFiles(job.files, job.load), { ...job.upload, shader });
    const warnings = model.warnings.map(({ code, message }) => `${code}: ${message}`);
    return { pixels: await k.drawFlat(model, job.side, job.draw, job.index), warnings };
  }, { vertex: DIFFUSE, side: 2, ...job });
}

async function assertDraws(job: Job, expected: number[][], margin = 1): Promise<string[]> {
  const { pixels, warnings } = await draw(job);
  const near = pixels.map((pixel, i) =>
    pixel.every((value, c) => Math.abs(value - (expected[i]?.[c] ?? NaN)) <= margin) ? expected[i] : pixel,
  );
  assert.deepEqual(near, expected);
  return warnings;
}

async function encode(side: number, pixels: number[], type?: string): Promise<number[]> {
  return (await kit()).evaluate((k, job) => k.encodeImage(job.pixels, job.side, job.type), { side, pixels, type });
}

for (const load of [{}, { clockwise: true }, { indices: 16 }, { indices: 'none' }] as const) {
  test(`mirrored and double-sided faces show, and backs don't: ${JSON.stringify(load)}`, async () => {
    const files = tiles([
      { color: [1, 0, 0, 1], scale: [-1, 1, 1] },
      { color: [0, 1, 0, 1] },
      { color: [0, 0, 1, 1], translation: [0, -1, 0], scale: [-1, 1, -1], doubleSided: true },
      { scale: [1, -1, -1] },
    ]);
    await assertDraws({ files, load }, [RED, GREEN, BLUE, BLACK]);
  });
}

test('one draw can be drawn alone', async () => {
  const files = tiles([{ scale: [-1, 1, 1] }, { color: [0, 1, 0, 1] }]);
  await assertDraws({ files, index: 1 }, [BLACK, GREEN, BLACK, BLACK]);
  await assert.rejects(draw({ files, index: 2 }), /there is no draw 2: the model has 2/);
});

test('blended draws come last, and from far to near given an eye', async () => {
  const files = tiles([
    { color: [1, 0, 0, 0.5], translation: [0, 0, 2] },
    { color: [0, 1, 0, 0.5], translation: [0, 0, 1] },
    { color: [0, 0, 1, 1] },
  ]);
  await assertDraws({ files }, [BLACK, [137, 188, 137], BLACK, BLACK], 2);
  await assertDraws({ files, draw: { eye: [0, 0, 9] } }, [BLACK, [188, 137, 137], BLACK, BLACK], 2);
  await assertDraws({ files, draw: { only: 'solid' } }, [BLACK, BLUE, BLACK, BLACK]);
});

test('instances are placed by their matrices', async () => {
  const pixels = await (await kit()).evaluate(async (k, files) => {
    const model = await k.upload(k.device, await k.loadFiles(files), { shader: k.flatShader('v.color') });
    const moved = (x: number, y: number): number[] => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
    const buffer = k.device.createBuffer({ size: 192, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
    k.device.queue.writeBuffer(buffer, 0, new Float32Array([moved(0, 0), moved(-1, 0), moved(0, -1)].flat()));
    return k.drawFlat(model, 2, { instances: { buffer, first: 1, count: 2 } });
  }, tiles([{}]));
  assert.deepEqual(pixels, [WHITE, BLACK, BLACK, WHITE]);
});

test('each of 4096 draws has its own matrix and material', async () => {
  const isRed = (i: number): boolean => i % 7 === 0;
  const list = Array.from({ length: 4096 }, (_, i) => ({
    color: isRed(i) ? [1, 0, 0, 1] : [0, 0, 1, 1],
    translation: [(i % 64) / 32 - 1, 1 - ((i >> 6) + 1) / 32, 0],
    scale: [1 / 32, 1 / 32, 1],
  }));
  await assertDraws({ files: tiles(list), side: 64 }, list.map((_, i) => (isRed(i) ? RED : BLUE)));
});

test('lines and points are drawn, with an odd number of 16-bit indices', async () => {
  const files = { 'm.obj': 'v -1.5 0.5 0\nv 1.5 0.5 0\nv 0.5 -0.5 0\nl 1 2\np 3\n' };
  await assertDraws({ files, vertex: 'v.color', load: { indices: 16 } }, [WHITE, WHITE, BLACK, WHITE]);
});

test('what a mesh lacks reads as its neutral value', async () => {
  const isNeutral = `all(v.normal == vec3f(0, 0, 1)) && all(v.color == vec4f(1)) && all(v.joints == vec4u(0)) &&
    all(v.tangent == vec4f(1, 0, 0, 1)) && all(v.weights == vec4f(1, 0, 0, 0)) &&
    all(vec4f(v.uv, v.uv1) == vec4f(0)) && all(vec4f(v.uv2, v.uv3) == vec4f(0))`;
  const load: Options = { layout: [{ semantic: 'position', type: 'float32', componentCount: 3, offset: 0 }] };
  await assertDraws({ files: { 'm.obj': SQUARE }, vertex: `vec4f(f32(${isNeutral}))`, side: 1, load }, [WHITE]);
});

const LAYOUTS: Record<string, Options> = {
  'packed, as WebGPU reads it': {
    layout: [
      { semantic: 'position', type: 'float16', componentCount: 4, offset: 0 },
      { semantic: 'normal', type: 'snorm8', componentCount: 4, offset: 8 },
      { semantic: 'uv', type: 'unorm10-10-10-2', componentCount: 4, offset: 12 },
    ],
  },
  'of formats that WebGPU lacks': {
    layout: [
      { semantic: 'position', type: 'float16', componentCount: 3, offset: 0 },
      { semantic: 'normal', type: 'snorm10-10-10-2', componentCount: 4, offset: 8 },
      { semantic: 'uv', type: 'unorm16', componentCount: 3, offset: 12 },
    ],
  },
  'with an odd stride': {
    layout: [
      { semantic: 'position', type: 'snorm8', componentCount: 2, offset: 0 },
      { semantic: 'normal', type: 'snorm8', componentCount: 3, offset: 2 },
      { semantic: 'uv', type: 'unorm8', componentCount: 2, offset: 5 },
    ],
    strides: [7],
  },
  'in eight streams': {
    layout: ([['color', 0], ['color', 1], ['tangent', 0], ['uv', 1], ['uv', 2], ['uv', 0], ['normal', 0], ['position', 0]] as const)
      .map(([semantic, set], stream) => ({ semantic, set, stream, type: 'snorm16', componentCount: 4, offset: 0 })),
  },
};

for (const [name, load] of Object.entries(LAYOUTS)) {
  test(`a layout draws as the default one does: ${name}`, async () => {
    const files = { 'm.obj': `vn -0.48 0.6 0.64\n${SQUARE.replace(/(\d\/\d)/g, '$1/1')}` };
    const job = { files, vertex: 'vec4f(v.uv * (v.normal.xy + 1) / 2, v.normal.z, 1)', side: 4 };
    const { pixels } = await draw(job);
    assert.equal(new Set(pixels.map(String)).size, 16);
    await assertDraws({ ...job, load }, pixels, 2);
  });
}

const CORNERS = [RED, GREEN, BLUE, WHITE];
const CORNER_PIXELS = CORNERS.flatMap((color) => [...color, 255]);

for (const load of [{}, { bottomLeftUvs: true }]) {
  test(`images are the right way up: ${JSON.stringify(load)}`, async () => {
    for (const image of [await encode(2, CORNER_PIXELS), tga(2, CORNER_PIXELS)]) {
      await assertDraws({ ...TEXTURED, files: squareWith('map_Kd i.png', { 'i.png': image }), load }, CORNERS);
    }
  });
}

test("a JPEG's Exif orientation is ignored", async () => {
  const jpeg = await encode(32, paint(32, (x) => (x < 16 ? [0, 0, 0, 255] : [255, 255, 255, 255])), 'image/jpeg');
  const halfTurn = [...Buffer.from('Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0', 'latin1')];
  jpeg.splice(2, 0, 0xff, 0xe1, 0, halfTurn.length + 2, ...halfTurn);
  const files = squareWith('map_Kd i.jpg', { 'i.jpg': jpeg });
  await assertDraws({ ...TEXTURED, files, upload: { anisotropy: 1 } }, [BLACK, WHITE, BLACK, WHITE], 8);
});

test('mips are means of light for colours and of numbers for data, odd sides included', async () => {
  const stripe = await encode(3, paint(3, (x) => (x === 2 ? [255, 255, 255, 255] : [0, 0, 0, 255])));
  const files = squareWith('map_Kd i.png\nmap_Pr i.png', { 'i.png': stripe });
  const point = 'vec4f(textureLoad(plinth_diffuse_map, vec2i(), 1).r, textureLoad(plinth_roughness_map, vec2i(), 1).r, 0, 1)';
  await assertDraws({ files, point, side: 1 }, [[156, 156, 0]]); // a third of white, in sRGB
});

test('colours are not premultiplied, and clear ones stay out of mips', async () => {
  const files = squareWith('map_Kd i.png', { 'i.png': await encode(2, paint(2, (x) => [255, 0, 0, x ? 0 : 64])) });
  const point = 'vec4f(textureLoad(plinth_diffuse_map, vec2i(), 0).r, textureLoad(plinth_diffuse_map, vec2i(), 1).r, 0, 1)';
  await assertDraws({ files, point, side: 1 }, [[255, 255, 0]]);
});

test('compressed blocks are drawn, or left out with advice', async () => {
  const job = (side: number): Job => ({ ...TEXTURED, files: squareWith('map_Kd i.dds', { 'i.dds': redDds(side) }), side: 1 });
  assert.deepEqual(await assertDraws(job(8), [RED]), []);
  assert.match(String(await assertDraws(job(6), [WHITE])), /^unsuitable-texture: "i.dds" is left out.*deviceFormats/);
  const deviceFormats = await (await kit()).evaluate((k) => k.deviceFormats(k.device));
  assert.deepEqual(await assertDraws({ ...job(6), load: { deviceFormats } }, [RED]), []);
  assert.deepEqual(await assertDraws({ ...job(6), load: { images: 'decompress' } }, [RED]), []);
});

test('a damaged image is neutral, with a warning', async () => {
  const files = squareWith('map_Kd i.png', { 'i.png': (await encode(2, CORNER_PIXELS)).fill(7, 41) });
  assert.match(String(await assertDraws({ ...TEXTURED, files, side: 1 }, [WHITE])), /^damaged-texture: "i.png"/);
});

test('an image over the limit is reduced, with a warning', async () => {
  const red = paint(16, () => [...RED, 255]);
  const point = 'plinth_sample_diffuse(p.color.xy) * f32(textureDimensions(plinth_diffuse_map).x == 4)';
  for (const image of [await encode(16, red), tga(16, red)]) {
    const job = { point, files: squareWith('map_Kd i.png', { 'i.png': image }), side: 1, upload: { maxTextureSize: 4 } };
    assert.match(String(await assertDraws(job, [RED])), /^unsuitable-texture: "i.png" is reduced/);
  }
});

test("an image's alpha decides between solid, cut-out and blended", async () => {
  const alphas = { opaque: () => 252, mask: (x: number) => (x < 8 ? 0 : 255), blend: (x: number) => 16 * x };
  for (const [mode, alphaAt] of Object.entries(alphas)) {
    const files = squareWith('map_Kd i.png', { 'i.png': await encode(16, paint(16, (x) => [9, 9, 9, alphaAt(x)])) });
    const settled = await (await kit()).evaluate(
      async (k, files) => (await k.upload(k.device, await k.loadFiles(files))).materials[0]?.alphaMode,
      files,
    );
    assert.equal(settled, mode);
  }
});

test('alpha that the file says is unused is ignored, unless the option asks for it', async () => {
  const files = squareWith('d 1\nmap_Kd i.png', { 'i.png': await encode(16, paint(16, (x) => [9, 9, 9, 16 * x])) });
  for (const [alpha, wanted] of [[undefined, ['opaque', 'ignored-alpha']], ['mask', ['mask']]] as const) {
    const settled = await (await kit()).evaluate(
      async (k, { files, alpha }) => {
        const model = await k.upload(k.device, await k.loadFiles(files, { alpha }));
        return [model.materials[0]?.alphaMode, ...model.warnings.map((warning) => warning.code)];
      },
      { files, alpha },
    );
    assert.deepEqual(settled, wanted);
  }
});

test('normals and tangents follow a matrix that stretches and mirrors', async () => {
  const files = tiles([{ scale: [-2, 1, 1], translation: [1, 0, 0] }]);
  const turned = 'PlinthVertex(v.position, vec3f(1, 1, 0), v.uv, v.color, vec4f(1, 1, 0, 1), v.uv1, v.joints, v.weights, ' +
    'v.instance0, v.instance1, v.instance2, v.instance3, v.uv2, v.uv3)';
  const isRight = `distance(normalize(plinth_world_normal(${turned})), normalize(vec3f(-1, 2, 0))) < 1e-4 &&
    distance(normalize(plinth_world_tangent(${turned}).xyz), normalize(vec3f(-2, 1, 0))) < 1e-4 &&
    plinth_world_tangent(${turned}).w == -1`;
  await assertDraws({ files, vertex: `vec4f(f32(${isRight}))` }, [WHITE, WHITE, BLACK, BLACK]);
});

test("a map's transform, range and channel reach the shader", async () => {
  const files = squareWith('map_Pr -s 2 3 -o 0.5 0 -mm 0.25 0.5 -imfchan g i.png', { 'i.png': await encode(2, CORNER_PIXELS) });
  const [map, texel] = ['plinth_material.roughness_map', 'vec4f(0, 0.5, 1, 0.75)'];
  const isRight = `all(plinth_map_uv(${map}, vec2f(1, 0)) == vec2f(2.5, -2)) && plinth_value(${map}, ${texel}) == 0.5 &&
    all(plinth_color(${map}, ${texel}) == vec4f(0.25, 0.5, 0.75, 0.75))`;
  await assertDraws({ files, vertex: `vec4f(f32(${isRight}))`, side: 1 }, [WHITE]);
});

test('a normal map in the bump slot moves to the normal slot, and heights stay', async () => {
  for (const [pixel, slot] of [[[128, 128, 255, 255], 'normal'], [[90, 90, 90, 255], 'bump']] as const) {
    const files = squareWith('bump i.png', { 'i.png': await encode(2, paint(2, () => [...pixel])) });
    const slots = await (await kit()).evaluate(
      async (k, files) => [...((await k.upload(k.device, await k.loadFiles(files))).materials[0]?.textures.keys() ?? [])],
      files,
    );
    assert.deepEqual(slots, [slot]);
  }
});
