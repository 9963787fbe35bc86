// Holds plinth's Basis decoding and transcoding to the reference. Run it with the path of dump_image.
import assert from 'node:assert/strict';
import { Buffer } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import process from 'node:process';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';

import { decodersFrom } from './decoders.mjs';
import { paint, psnr, randomFrom } from './pictures.mjs';
import { encode, loadEncoder, loadTranscoder, transcode, wrap } from './reference.mjs';

const [reference, encoder] = await Promise.all([loadTranscoder(), loadEncoder()]);
const { load, decode } = decodersFrom(process.argv[2], encoder);
const CODECS = { ETC1S: { uastc: false }, UASTC: { uastc: true } };

function assertSame(got, wanted, what) {
  const at = got.equals(wanted) ? -1 : wanted.findIndex((byte, i) => byte !== got[i]);
  assert.ok(at < 0 && got.length === wanted.length, `${what} differs at byte ${at}`);
}

const pixelsOf = (file) => Buffer.concat(transcode(reference, file, 'rgba8'));
const sizeOf = (file) => [file.readUInt32LE(20), file.readUInt32LE(24)];

/** Says in the descriptor what each sample holds. */
function withChannels(file, ...channels) {
  const copy = Buffer.from(file);
  channels.forEach((channel, i) => (copy[copy.readUInt32LE(48) + 31 + 16 * i] = channel));
  return copy;
}

// ---- Pixels ----------------------------------------------------------------------------------

for (const [name, codec] of Object.entries(CODECS)) {
  test(`${name} has the reference's pixels, in every shape`, () => {
    const cases = [
      ['photograph', 64, 48, 1, { srgb: true, mipmaps: true }],
      ['glass', 37, 23, 1, { mipmaps: true, zstd: false }],
      ['grey', 1, 1, 1, {}],
      ['smoke', 3, 70, 1, { mipmaps: true }],
      ['leaves', 18, 10, 3, { shape: 'array', mipmaps: true }],
      ['normals', 12, 12, 6, { shape: 'cube', mipmaps: true }],
      ['glass', 8, 8, 12, { shape: 'cube' }],
    ];
    for (const [kind, width, height, count, settings] of cases) {
      const pictures = Array.from({ length: count }, (_, i) => paint(kind, width, height, i + 1));
      const file = encode(encoder, pictures, { ...codec, ...settings });
      const image = load(file);
      assertSame(image.bytes, pixelsOf(file), `${kind} at ${width}x${height}`);
      assert.equal(image.traits[2], settings.srgb ? '1' : '0');
    }
  });

  test(`${name} moves a second channel to green`, () => {
    const file = encode(encoder, [paint('smoke', 16, 16)], codec);
    const wanted = pixelsOf(file);
    const { bytes } = load(codec.uastc ? withChannels(file, 5) : withChannels(file, 3, 4));
    for (let at = 0; at < wanted.length; at += 4) {
      assert.deepEqual([bytes[at], bytes[at + 1], bytes[at + 3]], [wanted[at], wanted[at + 3], 255]);
    }
  });
}

test("ETC1S has long runs, and a video's frames repeat the one before", () => {
  const frames = [0, 1, 2].map((frame) => {
    const picture = paint('glass', 256, 64);
    picture.pixels.fill(90, 4096 * frame, 40000);
    return picture;
  });
  const file = encode(encoder, frames, { uastc: false, shape: 'video' });
  assert.equal(file.readUInt32LE(file.readUInt32LE(64) + 40), 2, 'the second frame depends on the first');
  assertSame(load(file).bytes, pixelsOf(file), 'the video');
});

/** The code of each mode, its length, and for those with patterns: their place, bits and count. */
const MODES = [
  [0x01, 4], [0x35, 6], [0x1d, 5, 20, 5, 30], [0x03, 5, 20, 4, 11], [0x13, 5, 20, 5, 30], [0x0b, 5], [0x1b, 5],
  [0x07, 5, 20, 5, 19], [0x17, 5], [0x0f, 5, 28, 5, 30], [0x02, 3], [0x00, 2], [0x06, 3], [0x1f, 5], [0x0d, 5],
  [0x05, 7], [0x15, 6, 29, 5, 30], [0x25, 6], [0x09, 4],
];

/** Random bits reach what no encoder writes. */
function randomBlocks([code, length, place = 8, bits = 0, patterns = 1], count) {
  const random = randomFrom(code + 1);
  const blocks = Buffer.from(Array.from({ length: 16 * count }, () => 256 * random()));
  const put = (word, value, at, size) => (word & ~(((1n << BigInt(size)) - 1n) << BigInt(at))) | (BigInt(value) << BigInt(at));
  for (let i = 0; i < count; i++) {
    const word = put(put(blocks.readBigUInt64LE(16 * i), code, 0, length), i % patterns, place, bits);
    blocks.writeBigUInt64LE(word, 16 * i);
  }
  return blocks;
}

test('all 19 modes of UASTC, with every pattern, decode and transcode', () => {
  for (const [number, mode] of MODES.entries()) {
    const file = wrap(randomBlocks(mode, 256), 64, 64, 0);
    const wanted = pixelsOf(file);
    assertSame(load(file).bytes, wanted, `mode ${number}`);
    assertSame(decode(load(file, 'astc').bytes, 'astc', [64, 64]), wanted, `mode ${number} as ASTC`);
    const [ours, theirs] = [load(file, 'bc7').bytes, transcode(reference, file, 'bc7')[0]].map((blocks) =>
      psnr(decode(blocks, 'bc7', [64, 64]), wanted, [0, 1, 2, 3]),
    );
    assert.ok(ours > theirs - 0.5, `mode ${number} as BC7 has ${ours} dB, and the reference ${theirs}`);
  }
});

test('UASTC may be packed with zlib', () => {
  const blocks = randomBlocks(MODES[9], 16);
  const file = wrap(deflateSync(blocks), 16, 16, 0);
  file.writeUInt32LE(3, 44);
  assertSame(load(file).bytes, pixelsOf(wrap(blocks, 16, 16, 0)), 'the image');
});

// ---- Other formats ---------------------------------------------------------------------------

const [RGB, ALPHA] = [[0, 1, 2], [3]];
const OPAQUE = { bc1: [RGB], bc7: [RGB], astc: [RGB], 'etc2-rgb': [RGB] };
const CLEAR = { bc3: [RGB, ALPHA], bc7: [RGB, ALPHA], astc: [RGB, ALPHA], 'etc2-rgba': [RGB, ALPHA] };
const ONE = { bc4: [[0]], 'eac-r11': [[0]] };
const TWO = { bc5: [[0, 1]], 'eac-rg11': [[0, 1]] };

/** Against the file's own pixels, which is stricter than against the picture that it was made of. */
function assertNearReference(context, name, file, targets) {
  const [plain, size] = [load(file), sizeOf(file)];
  const misses = [];
  for (const [format, groups] of Object.entries(targets)) {
    const image = load(file, format);
    assert.deepEqual([image.format, image.traits], [format, plain.traits], name);
    // These builds of the reference leave out ETC1S to EAC, so that is held to their BC4 and BC5.
    const isEtc1s = file.readUInt32LE(44) === 1;
    const theirFormat = (isEtc1s && { 'eac-r11': 'bc4', 'eac-rg11': 'bc5' }[format]) || format;
    const theirBlocks = transcode(reference, file, theirFormat);
    assert.equal(image.bytes.length, Buffer.concat(theirBlocks).length);
    const decoded = [decode(image.bytes, format, size), decode(theirBlocks[0], theirFormat, size)];
    for (const channels of groups) {
      const [ours, theirs] = decoded.map((pixels) => psnr(pixels, plain.bytes, channels));
      const line = `${name} as ${format}, channels ${channels}: ${ours.toFixed(2)} dB, the reference ${theirs.toFixed(2)}`;
      context.diagnostic(line);
      assert.ok(theirs > 25, line);
      misses.push(...(ours < theirs - 1 ? [line] : []));
    }
  }
  assert.deepEqual(misses, []);
}

for (const [name, codec] of Object.entries(CODECS)) {
  const make = (kind, srgb = false) => encode(encoder, [paint(kind, 126, 94)], { ...codec, srgb, mipmaps: true });
  const cases = {
    photograph: () => [make('photograph', true), OPAQUE],
    normals: () => [make('normals'), OPAQUE],
    glass: () => [make('glass', true), CLEAR],
    leaves: () => [make('leaves'), CLEAR],
    smoke: () => [make('smoke'), CLEAR],
    'one channel': () => [withChannels(make('grey'), codec.uastc ? 4 : 3), { ...ONE, ...OPAQUE }],
    'two channels': () => [withChannels(make('smoke'), ...(codec.uastc ? [5] : [3, 4])), TWO],
  };
  for (const [kind, prepare] of Object.entries(cases)) {
    test(`${name}, ${kind}: within 1 dB of the reference`, (context) =>
      assertNearReference(context, `${name} ${kind}`, ...prepare()));
  }
}

test("a normal map's red and green become two channels", () => {
  for (const codec of Object.values(CODECS)) {
    const file = encode(encoder, [paint('normals', 64, 64)], codec);
    for (const format of Object.keys(TWO)) {
      const image = load(file, format, 'bc1');
      assert.equal(image.format, format);
      assert.ok(psnr(decode(image.bytes, format, [64, 64]), pixelsOf(file), [0, 1]) > 47);
    }
  }
});

function flipped(pixels, width) {
  const rows = Array.from({ length: pixels.length / 4 / width }, (_, y) => pixels.subarray(4 * width * y, 4 * width * (y + 1)));
  return Buffer.concat(rows.reverse());
}

test('a flipped image keeps its blocks where it can', () => {
  const cases = [[false, 16, 'bc7'], [false, 3, 'bc7'], [false, 10, 'rgba8'], [true, 16, 'rgba8']];
  for (const [uastc, height, format] of cases) {
    const file = encode(encoder, [paint('glass', 20, height)], { uastc });
    const image = load(file, 'bc7', 'flip');
    assert.equal(image.format, format);
    const pixels = ({ bytes }) => (format === 'rgba8' ? bytes : decode(bytes, format, [20, height]));
    assertSame(pixels(image), flipped(pixels(load(file, format)), 20), `${height} rows`);
  }
});

test('threads change no byte', () => {
  const large = { ...paint('glass', 1024, 4), height: 288 };
  large.pixels = Buffer.concat(Array(72).fill(large.pixels)).map((byte, i) => byte + (i >> 15));
  const files = [encode(encoder, [large], { uastc: false }), wrap(randomBlocks(MODES[9], 20000), 800, 400, 0)];
  for (const file of files) {
    for (const format of ['rgba8', 'bc7', 'etc2-rgba']) {
      assertSame(load(file, format, 'threads').bytes, load(file, format).bytes, format);
    }
  }
});

const corpusFile = `${process.env.PLINTH_CORPUS}/textures/ktx-parse/color_grid_basis.ktx2`;
test('a public file', { skip: !existsSync(corpusFile) && 'set PLINTH_CORPUS to the folder of public models' }, (context) => {
  const file = readFileSync(corpusFile);
  assertSame(load(file).bytes, pixelsOf(file), 'the grid');
  assertNearReference(context, 'the grid', file, OPAQUE);
});
