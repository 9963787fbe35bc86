// WebGPU's pictures against those of `$PLINTH render`. They stay in build/web/pictures/, to look at.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import type { Vector3 } from '../../src/index.js';
import type { Shading, View } from '../../src/webgpu/index.js';
import { Harness, lazily, REPOSITORY } from './harness.js';
import type { Files, Shot } from './kit.js';
import { paint, squareWith, tga } from './models.js';
import { ball, ballWithVariant, markedSquare, morphedBall, skinnedBall, SKY_FILE } from './specimens.js';

const harness = new Harness();
const kit = lazily(() => harness.openKit());
const PICTURES = join(REPOSITORY, 'build/web/pictures');
const SAMPLE_VIEW = join(REPOSITORY, 'tests/platforms/sample_view.json');

function save(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, data] of Object.entries(files)) {
    writeFileSync(join(folder, name), typeof data === 'string' ? data : new Uint8Array(data));
  }
}

function compare(picture: string, shading: Shading, view: string): string {
  const script = join(REPOSITORY, 'tests/platforms/same_picture.py');
  const { status, stdout, stderr } = spawnSync('python3', [script, picture, shading, view], { encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

/** A view as same_picture.py reads it. */
interface Setting {
  size: [number, number];
  eye?: Vector3;
  target?: Vector3;
  fov?: number;
  background: string;
}

function viewOf({ size: [width, height], eye, target, fov, background }: Setting): View {
  const bytes = [1, 3, 5].map((start) => parseInt(background.slice(start, start + 2), 16)) as Vector3;
  return { width, height, eye, target, fov, ...(background === 'environment' ? { background } : { backgroundColor: bytes }) };
}

for (const shading of ['unlit', 'phong', 'lit', 'normals', 'uv', 'wireframe'] as const) {
  test(`the sample looks as it does natively: ${shading}`, async (context) => {
    const usual = JSON.parse(readFileSync(SAMPLE_VIEW, 'utf8')) as Setting;
    // A wireframe is mostly gaps.
    const setting = shading === 'wireframe' ? { ...usual, least_covered: 0.15 } : usual;
    const png = await (await kit()).evaluate(
      async (k, view) => k.encodePicture(await k.renderShot(await k.load('/sample/plinth.obj'), { view })),
      { ...viewOf(setting), shading },
    );
    save(PICTURES, { [`${shading}.png`]: png, [`${shading}.json`]: JSON.stringify(setting) });
    context.diagnostic(compare(join(PICTURES, `${shading}.png`), shading, join(PICTURES, `${shading}.json`)));
  });
}

interface Case extends Partial<Shot> {
  /** The first is the model. */
  files: Files;
  setting?: Partial<Setting>;
  /** What tells `plinth render` the same as the shot's view. */
  options?: string[];
  /** A case whose picture must be another, which shows that this one's feature is in sight. */
  unlike?: Partial<Case>;
}

const CLOSE_UP: Setting = { size: [192, 192], eye: [0.9, 0.7, 3.9], target: [0, 0, 0], fov: 35, background: '#283040' };

function shotOf({ files, setting, view, time, variant, environment }: Case): { files: Files; shot: Shot } {
  return { files, shot: { view: { ...viewOf({ ...CLOSE_UP, ...setting }), ...view }, time, variant, environment } };
}

async function assertLooksAlike(context: TestContext, name: string, subject: Case): Promise<void> {
  const { png, difference } = await (await kit()).evaluate(async (k, jobs) => {
    const pictures = [];
    for (const { files, shot } of jobs) {
      pictures.push(await k.renderShot(await k.loadFiles(files), shot));
    }
    const [first, second] = pictures as [ImageData, ImageData?];
    return { png: await k.encodePicture(first), difference: second ? k.difference(first.data, second.data) : 1 };
  }, (subject.unlike ? [subject, { ...subject, ...subject.unlike }] : [subject]).map(shotOf));
  const { files, time, variant, environment, view: { shading = 'lit' } = {} } = subject;
  const folder = join(PICTURES, name);
  const named = Object.entries({ time, variant, environment: environment && join(folder, 'sky.hdr') });
  const options = [...(subject.options ?? []), ...named.flatMap(([key, value]) => (value === undefined ? [] : `--${key}=${value}`))];
  const view = { ...CLOSE_UP, ...subject.setting, model: join(folder, Object.keys(files)[0] ?? ''), options };
  save(folder, { ...files, ...(environment && { 'sky.hdr': environment }), [`${shading}.png`]: png, 'view.json': JSON.stringify(view) });
  context.diagnostic(compare(join(folder, `${shading}.png`), shading, join(folder, 'view.json')));
  // Twice what the comparison lets pass.
  assert.ok(difference > 0.02, `it changes only ${100 * difference}% of the pixels`);
}

const SIDE = 32;
const radius = (x: number, y: number): number => Math.hypot(x - 15.5, y - 15.5);
const grey = (value: number): number[] => [value, value, value, 255];
const disc = paint(SIDE, (x, y) => [255, 200, 40, radius(x, y) < 14 ? 255 : 0]);
const veil = paint(SIDE, (x) => [255, 255, 255, 40 + 6 * x]);
const ripples = paint(SIDE, (x, y) => {
  const [right, up] = [0.5 * Math.sin(x / 3), 0.5 * Math.sin(y / 5)];
  return [right, up, Math.sqrt(1 - right ** 2 - up ** 2), 1].map((value) => 127.5 * (value + 1));
});

const MAPS: Record<string, [statements: string, pixels: number[]]> = {
  'cut-out': ['map_Kd i.png', disc],
  'cut-out-tga': ['map_Kd i.tga', disc],
  'blended': ['map_Kd i.png', veil],
  'opacity-by-alpha': ['map_d i.png', veil],
  'opacity-by-brightness': ['map_d i.png', paint(SIDE, (x, y) => grey(radius(x, y) < 14 ? 255 : 0))],
  'one-image-as-colour-and-opacity': ['map_Kd i.png\nmap_d i.png', veil],
  'heights-in-bump': ['bump -bm 9 i.png', paint(SIDE, (x, y) => grey(128 + 120 * Math.sin(radius(x, y) / 2)))],
  'normals-in-bump': ['bump i.png', ripples],
  'moved-and-clamped': ['map_Kd -s 2 1.5 -o -0.3 0.1 -clamp on i.png', ripples],
};

for (const [name, [statements, pixels]] of Object.entries(MAPS)) {
  test(`a map looks as it does natively: ${name}`, async (context) => {
    const png = await (await kit()).evaluate((k, job) => k.encodeImage(job.pixels, job.side), { pixels, side: SIDE });
    const files = squareWith(statements, { 'i.png': png, 'i.tga': tga(SIDE, pixels) });
    await assertLooksAlike(context, name, { files, setting: { eye: [0.4, 0.3, 3.8] }, view: { shading: 'phong' } });
  });
}

const surface = (baseColorFactor: number[], metallicFactor: number, roughnessFactor: number): Record<string, unknown> =>
  ({ pbrMetallicRoughness: { baseColorFactor: [...baseColorFactor, 1], metallicFactor, roughnessFactor } });
const [CLEAR, PAINT, METAL] = [surface([1, 1, 1], 0, 0.15), surface([0.3, 0.02, 0.02], 0, 0.7), surface([0.6, 0.6, 0.6], 1, 0.3)];
const THIN_GLASS = { ...CLEAR, extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } };
const VOLUME = { thicknessFactor: 1.5, attenuationColor: [0.6, 0.9, 0.7], attenuationDistance: 2 };
const GLASS = { ...CLEAR, extensions: { ...THIN_GLASS.extensions, KHR_materials_volume: VOLUME } };

/** By the extension's name: the material that it is added to, and its values. */
const EXTENSIONS: Record<string, [base: Record<string, unknown>, values: object]> = {
  transmission: [surface([1, 0.9, 0.8], 0, 0.35), { transmissionFactor: 0.9 }],
  volume: [THIN_GLASS, VOLUME],
  dispersion: [GLASS, { dispersion: 12 }],
  ior: [GLASS, { ior: 1.15 }],
  specular: [PAINT, { specularColorFactor: [1, 9, 9] }],
  clearcoat: [PAINT, { clearcoatFactor: 1, clearcoatRoughnessFactor: 0.15 }],
  sheen: [PAINT, { sheenColorFactor: [0.6, 0.8, 1], sheenRoughnessFactor: 0.5 }],
  iridescence: [METAL, { iridescenceFactor: 1, iridescenceIor: 1.8, iridescenceThicknessMaximum: 450 }],
  anisotropy: [METAL, { anisotropyStrength: 0.9, anisotropyRotation: 0.6 }],
  diffuse_transmission: [PAINT, { diffuseTransmissionFactor: 0.8, diffuseTransmissionColorFactor: [0.2, 1, 0.3] }],
  emissive_strength: [{ ...PAINT, emissiveFactor: [0, 0.1, 0.2] }, { emissiveStrength: 4 }],
  unlit: [PAINT, {}],
};

for (const [name, [base, values]] of Object.entries(EXTENSIONS)) {
  test(`a material looks as it does natively: ${name}`, (context) => {
    const material = { ...base, extensions: { ...(base.extensions as object), [`KHR_materials_${name}`]: values } };
    return assertLooksAlike(context, name, { files: ball(material), environment: SKY_FILE, unlike: { files: ball(base) } });
  });
}

const LAMP = {
  nodes: [{ mesh: 0, children: [1] }, { translation: [-1.5, 0.5, 3], extensions: { KHR_lights_punctual: { light: 0 } } }],
  extensions: { KHR_lights_punctual: { lights: [{ type: 'point', intensity: 40 }] } },
};
const WIDE: Partial<Setting> = { size: [256, 192], eye: [3.2, 2.4, 4.6], target: [0, 0.1, -0.3] };
const FACING: Partial<Setting> = { size: [384, 384], eye: [0.3, 0.2, 3.6] };
const SHOWCASE: Files = { 'showcase.glb': [...readFileSync(join(REPOSITORY, 'samples/showcase.glb'))] };
const UNFRAMED = { eye: undefined, target: undefined, fov: undefined };

const CASES: Record<string, Case> = {
  'skinned': { files: skinnedBall(), time: 0.6, unlike: { time: 0 } },
  'morphed': { files: morphedBall(), time: 0.6, unlike: { time: 0 } },
  'variant': { files: ballWithVariant(), variant: 'green', unlike: { variant: undefined } },
  'environment-and-shadows': {
    files: ball(METAL),
    environment: SKY_FILE,
    setting: { ...WIDE, background: 'environment' },
    view: { lights: 'studio', exposure: -0.5 },
    options: ['--lights=studio', '--exposure=-0.5'],
    unlike: { view: { lights: 'studio', exposure: -0.5, noShadows: true } },
  },
  'shadows-of-a-point-light': {
    files: ball(PAINT, LAMP),
    setting: WIDE,
    view: { lights: 'scene' },
    options: ['--lights=scene'],
    unlike: { view: { lights: 'scene', noShadows: true } },
  },
  'framed-from-an-orbit': {
    files: ball(PAINT),
    setting: UNFRAMED,
    view: { azimuth: -20, elevation: 10, noShadows: true },
    options: ['--orbit=-20,10', '--no-shadows'],
    unlike: { view: { noShadows: true } },
  },
  'both-sides-of-glass': { files: ball({ ...GLASS, doubleSided: true }), unlike: { files: ball(GLASS) } },
  'blended-ball': { files: ball({ pbrMetallicRoughness: { baseColorFactor: [1, 0.3, 0.3, 0.4] }, alphaMode: 'BLEND', doubleSided: true }) },
  'points': { files: markedSquare('points'), setting: FACING, unlike: { files: markedSquare() } },
  'lines': { files: markedSquare('lines'), setting: FACING, unlike: { files: markedSquare() } },
  'showcase': { files: SHOWCASE, time: 0.5, setting: { ...UNFRAMED, size: [512, 384], background: 'environment' } },
};

for (const [name, subject] of Object.entries(CASES)) {
  test(`a picture looks as it does natively: ${name}`, (context) => assertLooksAlike(context, name, subject));
}
