// Basis Universal's own encoder and transcoder, from the npm packages ktx2-encoder and three.
import { Buffer } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, URL } from 'node:url';

const modules = new URL('../../node_modules/', import.meta.url);

/** The transcoder's number, the Vulkan format and the bytes in a block, by plinth's name. */
export const FORMATS = {
  rgba8: [13, 37, 64],
  bc1: [2, 131, 8],
  bc3: [3, 137, 16],
  bc4: [4, 139, 8],
  bc5: [5, 141, 16],
  bc7: [7, 145, 16],
  'etc2-rgb': [0, 147, 8],
  'etc2-rgba': [1, 151, 16],
  'eac-r11': [20, 153, 8],
  'eac-rg11': [21, 155, 16],
  astc: [10, 157, 16],
};

async function started(loading) {
  const module = await loading;
  module.initializeBasis();
  return module;
}

/** The script is CommonJS in a package of ES modules, so it can't be imported. */
export function loadTranscoder() {
  const folder = fileURLToPath(new URL('three/examples/jsm/libs/basis/', modules));
  const script = `${readFileSync(`${folder}basis_transcoder.js`, 'utf8')}; return BASIS;`;
  const create = new Function('require', '__dirname', script)(createRequire(import.meta.url), folder);
  return started(create({ wasmBinary: readFileSync(`${folder}basis_transcoder.wasm`) }));
}

export async function loadEncoder() {
  const { default: create } = await import(new URL('ktx2-encoder/dist/basis/basis_encoder.js', modules));
  return started(create({ print: () => null }));
}

/** Each face of each layer of each level. */
export function transcode(module, bytes, format) {
  const file = new module.KTX2File(bytes);
  const [target] = FORMATS[format];
  const images = [];
  let isDone = file.startTranscoding();
  for (let level = 0; level < file.getLevels(); level++) {
    for (let layer = 0; layer < Math.max(file.getLayers(), 1); layer++) {
      for (let face = 0; face < file.getFaces(); face++) {
        const image = new Uint8Array(file.getImageTranscodedSizeInBytes(level, layer, face, target));
        isDone &&= file.transcodeImage(image, level, layer, face, target, 0, -1, -1);
        images.push(image);
      }
    }
  }
  file.close();
  file.delete();
  if (!isDone) {
    throw new Error(`the reference can't make ${format} of this file`);
  }
  return images;
}

const SHAPES = { flat: 0, array: 1, cube: 2, video: 3 };

/** `pictures` are { width, height, pixels }, one for each face or layer. */
export function encode(module, pictures, { uastc, srgb = false, mipmaps = false, zstd = true, shape = 'flat' }) {
  const encoder = new module.BasisEncoder();
  encoder.setCreateKTX2File(true);
  encoder.setStatusOutput(false);
  encoder.setUASTC(uastc);
  encoder.setKTX2UASTCSupercompression(zstd);
  encoder.setKTX2AndBasisSRGBTransferFunc(srgb);
  encoder.setPerceptual(srgb);
  encoder.setMipGen(mipmaps);
  encoder.setQualityLevel(160);
  encoder.setTexType(SHAPES[shape]);
  pictures.forEach(({ width, height, pixels }, i) => encoder.setSliceSourceImage(i, pixels, width, height, 0));
  const bytes = new Uint8Array(2 * pictures.length * pictures[0].pixels.length + 65536);
  const size = encoder.encode(bytes);
  encoder.delete();
  return Buffer.from(bytes.subarray(0, size));
}

/** A KTX2 file of one level. A `vulkan` format of 0 is UASTC. */
export function wrap(blocks, width, height, vulkan, model = vulkan ? 162 : 166) {
  const header = Buffer.alloc(160);
  header.write('\xabKTX 20\xbb\r\n\x1a\n', 'latin1');
  const { length } = blocks;
  const words = [vulkan, 1, width, height, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, length, 0, length, 0];
  const descriptor = [44, 0, 0x280002, 0x10100 | model, 0x303, 16, 0, vulkan ? 0x7f0000 : 0x37f0000, 0, 0, 0xffffffff];
  [...words, ...descriptor].forEach((word, i) => header.writeUInt32LE(word, 12 + 4 * i));
  return Buffer.concat([header, blocks]);
}
