// Runs gltfpack, and undoes its compression with meshoptimizer's own decoder.
//
// Standard input lists jobs as JSON: [{ "words": [...], "output": "a.glb", "plain": "a-plain.gltf" }].
// One with no `words` only undoes the compression of a file that is there.
import { Buffer } from 'node:buffer';
import { readFileSync, writeFileSync } from 'node:fs';
import { pack } from 'gltfpack';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

const COMPRESSIONS = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

/** gltfpack puts all that isn't a fallback into the first buffer. */
function readModel(path) {
  const content = readFileSync(path);
  if (path.endsWith('.gltf')) {
    const json = JSON.parse(content);
    return [json, json.buffers?.[0].uri && readFileSync(json.buffers[0].uri)];
  }
  const end = 20 + content.readUInt32LE(12);
  return [JSON.parse(content.subarray(20, end)), content.subarray(end + 8)];
}

function bytesOf(view, binary) {
  const packed = COMPRESSIONS.map((name) => view.extensions?.[name]).find(Boolean);
  const { byteOffset = 0, byteLength } = packed ?? view;
  const stored = binary.subarray(byteOffset, byteOffset + byteLength);
  if (!packed) {
    return stored;
  }
  const bytes = Buffer.alloc(view.byteLength);
  MeshoptDecoder.decodeGltfBuffer(bytes, packed.count, packed.byteStride, stored, packed.mode, packed.filter);
  return bytes;
}

function writePlain(path, plainPath) {
  const [json, binary] = readModel(path);
  const views = json.bufferViews ?? [];
  json.buffers = views.map((view) => ({
    byteLength: view.byteLength,
    uri: `data:application/octet-stream;base64,${bytesOf(view, binary).toString('base64')}`,
  }));
  json.bufferViews = views.map(({ byteLength, byteStride }, buffer) => ({ buffer, byteLength, byteStride }));
  for (const list of ['extensionsUsed', 'extensionsRequired']) {
    json[list] &&= json[list].filter((name) => !COMPRESSIONS.includes(name));
  }
  // glTF forbids an empty list.
  const members = Object.entries(json).filter(([, value]) => value?.length !== 0);
  writeFileSync(plainPath, JSON.stringify(Object.fromEntries(members)));
}

await MeshoptDecoder.ready;
for (const { words, output, plain } of JSON.parse(readFileSync(0, 'utf8'))) {
  if (words) {
    await pack([...words, '-o', output], { read: readFileSync, write: writeFileSync });
  }
  writePlain(output, plain);
}
