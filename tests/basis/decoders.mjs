// plinth's own decoders, through the program dump_image.
import { Buffer } from 'node:buffer';
import { execFileSync } from 'node:child_process';

import { FORMATS, transcode, wrap } from './reference.mjs';

export function decodersFrom(dumpImage, encoder) {
  function load(input, ...options) {
    const output = execFileSync(dumpImage, options, { input, maxBuffer: 1 << 28 });
    const end = output.indexOf('\n');
    const [format, ...traits] = output.toString('latin1', 0, end).split(' ');
    return { format, traits, bytes: output.subarray(end + 1) };
  }

  /** plinth has no decoder for ASTC, but the encoder's package does. */
  function decode(blocks, format, [width, height]) {
    const [, vulkan, blockSize] = FORMATS[format];
    const file = wrap(blocks.subarray(0, Math.ceil(width / 4) * Math.ceil(height / 4) * blockSize), width, height, vulkan);
    return format === 'astc' ? Buffer.from(transcode(encoder, file, 'rgba8')[0]) : load(file, 'decompress').bytes;
  }

  return { load, decode };
}
