// The renderer's calls: its targets, cameras and environments, what it refuses and what it frees.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Options } from '../../src/index.js';
import { Harness, lazily } from './harness.js';
import { SQUARE, tiles } from './models.js';
import { ball, morphedBall, skinnedBall, SKY_FILE, SKY_FLOATS, SKY_WIDTH } from './specimens.js';

const harness = new Harness();
const kit = lazily(() => harness.openKit());
const SMALL = { width: 48, height: 32 };

test('a canvas and textures of each kind get the picture that the pixels have', async () => {
  const differences = await (await kit()).evaluate(async (k, { files, size }) => {
    const model = await k.renderer.upload(await k.loadFiles(files));
    const { data } = await k.renderer.renderPixels(model, size);
    const canvas = new OffscreenCanvas(size.width, size.height);
    k.renderer.render(canvas, model);
    const copy = new OffscreenCanvas(size.width, size.height).getContext('2d');
    copy?.drawImage(canvas, 0, 0);
    const pictures: ArrayLike<number>[] = [copy?.getImageData(0, 0, size.width, size.height).data ?? []];
    for (const format of ['rgba8unorm', 'rgba8unorm-srgb'] as const) {
      pictures.push(await k.capture(size.width, size.height, (texture) => k.renderer.render(texture, model), format));
    }
    pictures.push((await k.renderer.renderPixels(null, size)).data);
    return pictures.map((picture) => k.difference(data, picture, 1));
  }, { files: ball({}), size: SMALL });
  assert.ok((differences.pop() ?? 0) > 0.2);
  assert.deepEqual(differences, [0, 0, 0]);
});

test('pixels are 1024 x 768 by default, of the exact background colour', async () => {
  const seen = await (await kit()).evaluate(async (k) => {
    const { width, height, data } = await k.renderer.renderPixels(null, { backgroundColor: [1, 128, 254] });
    return [width, height, ...data.subarray(-4)];
  });
  assert.deepEqual(seen, [1024, 768, 1, 128, 254, 255]);
});

test('a transparent background leaves straight alpha in pixels, and what was there in a texture', async () => {
  const { pixels, texture } = await (await kit()).evaluate(async (k, files) => {
    const model = await k.renderer.upload(await k.loadFiles(files));
    // The square fills the right half.
    const view = {
      width: 8, height: 4, eye: [0, 0.5, 2], target: [0, 0.5, 0], orthographicHeight: 1, shading: 'unlit', background: 'transparent',
    } as const;
    const pair = (data: ArrayLike<number>): number[] => [68, 69, 70, 71, 88, 89, 90, 91].map((i) => data[i] ?? NaN);
    const texture = await k.capture(8, 4, (target) => {
      k.renderer.render(target, null, { backgroundColor: [0, 0, 255] });
      k.renderer.render(target, model, view);
    }, 'rgba8unorm');
    return { pixels: pair((await k.renderer.renderPixels(model, view)).data), texture: pair(texture) };
  }, tiles([{ color: [1, 0, 0, 0.6] }]));
  assert.deepEqual(pixels.slice(3), [0, 255, 0, 0, 153]);
  assert.deepEqual(texture, [0, 0, 255, 255, 153, 0, 102, 255]);
});

test('an environment is the same from a URL, bytes and floats, and null brings the studio back', async () => {
  const differences = await (await kit()).evaluate(async (k, { file, floats, width, size }) => {
    const bytes = new Uint8Array(file);
    const withAlpha = floats.flatMap((value, i) => (i % 3 === 2 ? [value, 1] : value));
    const sources = [floats, withAlpha].map((data) => ({ data: new Float32Array(data), width, height: width / 2 }));
    const pictures = [];
    for (const source of [null, null, bytes, URL.createObjectURL(new Blob([bytes])), ...sources, null]) {
      await k.renderer.setEnvironment(source);
      pictures.push((await k.renderer.renderPixels(null, { ...size, background: 'environment' })).data);
    }
    const [studio = [], , sky = []] = pictures;
    return pictures.map((picture) => [studio, sky].findIndex((known) => k.difference(known, picture, 0) === 0));
  }, { file: SKY_FILE, floats: SKY_FLOATS, width: SKY_WIDTH, size: SMALL });
  assert.deepEqual(differences, [0, 0, 1, 1, 1, 1, 0]);
});

test('a PNG serves as an environment, and stays when the next one fails', async () => {
  const { failures, pixel } = await (await kit()).evaluate(async (k, size) => {
    const renderer = await k.createRenderer(k.device);
    await renderer.setEnvironment(new Uint8Array(await k.encodeImage([0, 160, 0, 255, 0, 160, 0, 255], 2)));
    const bad = ['/sample/absent.hdr', '/sample/plinth.mtl', { data: new Float32Array(5), width: 2, height: 1 }];
    const failures = await Promise.all(bad.map((source) => k.failureOf(renderer.setEnvironment(source))));
    const { data } = await renderer.renderPixels(null, { ...size, background: 'environment', exposure: 0 });
    return { failures, pixel: [...data.subarray(0, 3)] };
  }, SMALL);
  assert.match(failures.join('\n'), /^LoadError file: .*404.*\nLoadError format: .*\nTypeError .*3 or 4 numbers/);
  assert.deepEqual(pixel.map((value) => Math.round(value / 8)), [0, 20, 0]);
});

test('a placed camera gives the default picture, and can make room for a whole clip', async () => {
  const { difference, atRest, forClip, stated } = await (await kit()).evaluate(async (k, { files, size }) => {
    const model = await k.renderer.upload(await k.loadFiles(files));
    const placed = model.placeCamera(size);
    const [plain, same] = [await k.renderer.renderPixels(model, size), await k.renderer.renderPixels(model, placed)];
    return {
      difference: k.difference(plain.data, same.data, 1),
      atRest: Math.hypot(...placed.eye),
      forClip: Math.hypot(...model.placeCamera(size, { clip: model.scene.animations[0] }).eye),
      stated: model.placeCamera({ ...size, eye: [1, 2, 3] }).eye,
    };
  }, { files: morphedBall(), size: SMALL });
  assert.equal(difference, 0);
  assert.ok(forClip > 1.05 * atRest, `${forClip} and ${atRest}`);
  assert.deepEqual(stated, [1, 2, 3]);
});

test('models that take turns keep their own morph targets and edges', async () => {
  const differences = await (await kit()).evaluate(async (k, { all, size }) => {
    const shots = [];
    for (const files of all) {
      const pose = await k.createPose(await k.loadFiles(files));
      pose.sample(pose.scene.animations[0] ?? null, 1);
      const model = await k.renderer.upload(pose.scene);
      shots.push(async () => (await k.renderer.renderPixels(model, { ...size, pose, shading: 'wireframe' })).data);
    }
    const pictures: Uint8ClampedArray[] = [];
    for (const shot of [...shots, ...shots]) {
      pictures.push(await shot());
    }
    return shots.map((_, i) => k.difference(pictures[i] ?? [], pictures[i + shots.length] ?? [], 0));
  }, { all: [morphedBall(), skinnedBall(), { 'm.obj': SQUARE }], size: SMALL });
  assert.deepEqual(differences, [0, 0, 0]);
});

test('the options of a load that only change how it is stored leave the picture as it is', async () => {
  const packed = (type: 'snorm10-10-10-2' | 'unorm8'): Options => ({
    layout: [
      { semantic: 'position', type: 'float32', componentCount: 3, offset: 0 },
      { semantic: 'uv', type: 'unorm16', componentCount: 2, offset: 12 },
      { semantic: 'normal', type, componentCount: 4, offset: 16 },
      { semantic: 'tangent', type, componentCount: 4, offset: 20 },
    ],
  });
  const all: Options[] = [
    { indices: 'none' }, { indices: 16 }, { absoluteIndices: true }, { clockwise: true }, { bottomLeftUvs: true },
    packed('snorm10-10-10-2'), packed('unorm8'),
  ];
  const differences = await (await kit()).evaluate(async (k, { files, all, size }) => {
    const pictures = [];
    for (const options of [{}, ...all]) {
      pictures.push((await k.renderShot(await k.loadFiles(files, options), { view: { ...size, shading: 'normals' } })).data);
    }
    const [usual = [], ...others] = pictures;
    return others.map((picture) => k.difference(usual, picture));
  }, { files: ball({ normalTexture: { index: 0 } }), all, size: SMALL });
  differences.forEach((difference, i) => assert.ok(difference < 0.01, `${difference} with ${JSON.stringify(all[i])}`));
});

test('a model counts its calls, and the draws out of sight', async () => {
  const counts = await (await kit()).evaluate(async (k, { files, size }) => {
    const model = await k.renderer.upload(await k.loadFiles(files));
    await k.renderer.renderPixels(model, { ...size, eye: [0, 0, 4], target: [0, 0, 0], shading: 'unlit' });
    return [model.callCount, model.culledCount, model.hasLights];
  }, { files: tiles([{}, { translation: [50, 0, 0] }, { translation: [-50, 0, 0] }]), size: SMALL });
  assert.deepEqual(counts, [1, 2, false]);
});

test('a material with more than 12 maps is drawn, with a warning', async () => {
  // Maps that share a texture may share a unit, so each has an image of its own.
  let count = 0;
  const maps = (...names: string[]): object => Object.fromEntries(names.map((name) => [`${name}Texture`, { index: count++ }]));
  const material = {
    pbrMetallicRoughness: maps('baseColor', 'metallicRoughness'),
    emissiveFactor: [0.1, 0.1, 0.1],
    ...maps('normal', 'occlusion', 'emissive'),
    extensions: {
      KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatRoughnessFactor: 1, ...maps('clearcoat', 'clearcoatRoughness', 'clearcoatNormal') },
      KHR_materials_sheen: { sheenColorFactor: [1, 1, 1], sheenRoughnessFactor: 1, ...maps('sheenColor', 'sheenRoughness') },
      KHR_materials_specular: maps('specular', 'specularColor'),
      KHR_materials_iridescence: { iridescenceFactor: 1, ...maps('iridescence', 'iridescenceThickness') },
    },
  };
  const names = Array.from({ length: count }, (_, i) => `${i}.tga`);
  const base = ball(material, { images: names.map((uri) => ({ uri })), textures: names.map((_, source) => ({ source })) });
  const files = { ...base, ...Object.fromEntries(names.map((name) => [name, base['checks.tga'] ?? []])) };
  const { warnings, covered } = await (await kit()).evaluate(async (k, { files, size }) => {
    const model = await k.renderer.upload(await k.loadFiles(files));
    const [picture, blank] = [await k.renderer.renderPixels(model, size), await k.renderer.renderPixels(null, size)];
    return { warnings: model.warnings.map(({ code, message }) => `${code}: ${message}`), covered: k.difference(picture.data, blank.data) };
  }, { files, size: SMALL });
  assert.match(String(warnings), /^too-many-maps: /);
  assert.ok(covered > 0.2);
});

test('a bad view or model is refused with the reason, and the next picture is drawn', async () => {
  const failures = await (await kit()).evaluate(async (k, { files, size }) => {
    const [scene, other] = [await k.loadFiles(files), await k.loadFiles(files)];
    const [model, gone] = [await k.renderer.upload(scene), await k.renderer.upload(scene)];
    gone.destroy();
    const views = [{ shading: 'flat' }, { eye: [1, 2] }, { fov: 200 }, { width: 1e6 }, { pose: await k.createPose(other) }, {}];
    return Promise.all([
      k.renderer.renderPixels(gone),
      (await k.createRenderer(k.device)).renderPixels(model),
      (async () => k.renderer.render({} as never, model))(),
      ...views.map((view) => k.renderer.renderPixels(model, { ...size, ...view } as never)),
    ].map(k.failureOf));
  }, { files: { 'm.obj': SQUARE }, size: SMALL });
  const wanted = [
    /model has been destroyed/, /not one that this renderer/, /the target must be/, /shading must be one of: lit, /,
    /eye must be 3 numbers/, /^TypeError.*(fov|field of view)/, /1000000/, /the pose is not one of this scene's/, /^no failure$/,
  ];
  wanted.forEach((pattern, i) => assert.match(failures[i] ?? '', pattern));
});

test('destroying a renderer frees all that it and its models made', async () => {
  const { counts, failure } = await (await kit()).evaluate(async (k, { files, size }) => {
    const device = await k.newDevice();
    const counts = k.watch(device);
    const renderer = await k.createRenderer(device);
    const model = await renderer.upload(await k.loadFiles(files));
    await renderer.renderPixels(model, { ...size, shading: 'unlit' });
    await renderer.renderPixels(model, { width: 20, height: 20, shading: 'wireframe' });
    const late = k.failureOf(renderer.upload(model.scene));
    renderer.destroy();
    renderer.destroy();
    model.destroy();
    return { failure: await late, counts };
  }, { files: morphedBall(), size: SMALL });
  assert.match(failure, /the renderer has been destroyed/);
  assert.ok(counts.made > 10);
  assert.equal(counts.alive, 0);
});

test('a lost device is reported as that', async () => {
  const failure = await (await kit()).evaluate(async (k, size) => {
    const renderer = await k.createRenderer(await k.newDevice());
    renderer.device.destroy();
    return k.failureOf(renderer.renderPixels(null, size));
  }, SMALL);
  assert.match(failure, /^GpuError device-lost: /);
});
