// The package as npm delivers it, in a project of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const WEB = fileURLToPath(new URL('../../..', import.meta.url));

const PROGRAM = `
import { createPose, load, type Scene } from 'plinth';
import { WGSL } from 'plinth/webgpu';

const scene: Scene = await load('rig.glb', { memoryLimit: Infinity });
const pose = await createPose(scene);
console.log(scene.draws.length, scene.skins.length, pose.visible(scene.nodes[0]), WGSL.includes('PlinthVertex'));
`;

test('what `npm pack` makes installs, type-checks and runs', (context) => {
  const cwd = mkdtempSync(join(tmpdir(), 'plinth-'));
  context.after(() => rmSync(cwd, { recursive: true }));
  const run = (program: string, ...words: string[]): string => execFileSync(program, words, { cwd, encoding: 'utf8' });
  // Its script would build again the files that the other tests are using.
  const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', WEB).trim().split('\n').at(-1);
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  copyFileSync(join(WEB, '../tests/models/rig.glb'), join(cwd, 'rig.glb'));
  writeFileSync(join(cwd, 'main.ts'), PROGRAM);
  const types = join(WEB, 'node_modules/@webgpu/types/dist/index.d.ts');
  run(join(WEB, 'node_modules/.bin/tsc'), '--strict', '--target', 'es2022', '--module', 'nodenext', 'main.ts', types);
  assert.equal(run(process.execPath, 'main.js'), '2 1 true true\n');
});
