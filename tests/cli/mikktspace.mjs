// Reads corners of eight floats (position, normal, uv) and writes the package's tangent for each.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import mikktspace from 'mikktspace';

for (const path of process.argv.slice(2)) {
  const corners = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  const columns = (from, to) => corners.filter((_, i) => i % 8 >= from && i % 8 < to);
  writeFileSync(path, mikktspace.generateTangents(columns(0, 3), columns(3, 6), columns(6, 8)));
}
