// Prints what Khronos's glTF validator finds wrong in each file named, and exits 1 on any error.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import process from 'node:process';
import validator from 'gltf-validator';

const ERROR_SEVERITY = 0;

for (const path of process.argv.slice(2)) {
  const bytes = new Uint8Array(await readFile(path));
  const { issues } = await validator.validateBytes(bytes, {
    maxIssues: 0,
    externalResourceFunction: (uri) => readFile(join(dirname(path), decodeURIComponent(uri))),
  });
  for (const issue of issues.messages.filter(({ severity }) => severity === ERROR_SEVERITY)) {
    process.stdout.write(`${path}: ${issue.code} at ${issue.pointer}: ${issue.message}\n`);
    process.exitCode = 1;
  }
}
