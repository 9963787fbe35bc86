// Makes the package's scripts that come from C and from shaders/.
//
// usage: node wrap-runtime.mjs RUNTIME.wasm FOLDER
//
// FOLDER is dist/src, which tsc has filled. core/runtime-code.js gets the module as base64, and
// webgpu/caller-code.js what a caller may need before any module has loaded.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from 'node:process';
import { pathToFileURL, URL } from 'node:url';

const [wasm, folder] = argv.slice(2);
writeFileSync(join(folder, 'core/runtime-code.js'), `export default '${readFileSync(wasm, 'base64')}';\n`);

const { getRuntime } = await import(pathToFileURL(join(folder, 'runtime/runtime.js')));
const slots = (await getRuntime()).schema.field('texture', 'slot').details;
const wgsl = readFileSync(new URL('../../shaders/generated/webgpu/declarations.wgsl', import.meta.url), 'utf8');
writeFileSync(
  join(folder, 'webgpu/caller-code.js'),
  `export const SLOTS = ${JSON.stringify(slots)};\nexport const WGSL = ${JSON.stringify(wgsl)};\n`,
);
