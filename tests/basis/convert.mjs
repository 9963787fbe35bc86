// Has `plinth convert` encode a picture as KTX2.
import { Buffer } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';

const MODEL = 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';

function tga({ width, height, pixels }) {
  const header = Buffer.from([0, 0, 2, ...Array(9).fill(0), width & 255, width >> 8, height & 255, height >> 8, 32, 0x28]);
  return Buffer.concat([header, pixels.map((_, i) => pixels[i % 2 ? i : i ^ 2])]);
}

/** Gives the file, and the seconds that the whole program took. The picture is a colour map or a normal map. */
export function convertToKtx2(plinth, picture, { srgb }, ...options) {
  const folder = mkdtempSync(join(tmpdir(), 'plinth-'));
  try {
    writeFileSync(join(folder, 'a.tga'), tga(picture));
    writeFileSync(join(folder, 'a.mtl'), `newmtl a\n${srgb ? 'map_Kd' : 'norm'} a.tga\n`);
    writeFileSync(join(folder, 'a.obj'), MODEL);
    const start = performance.now();
    execFileSync(plinth, ['convert', join(folder, 'a.obj'), '-o', join(folder, 'a.glb'), '--textures', 'ktx2', ...options]);
    const seconds = (performance.now() - start) / 1000;
    const glb = readFileSync(join(folder, 'a.glb'));
    const end = 20 + glb.readUInt32LE(12);
    const json = JSON.parse(glb.subarray(20, end));
    const { byteOffset = 0, byteLength } = json.bufferViews[json.images[0].bufferView];
    return { file: glb.subarray(end + 8 + byteOffset, end + 8 + byteOffset + byteLength), seconds };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
