// What a page downloads before its first model: plinth.wasm, and every script that is not behind an import().
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import ts from 'typescript';

const LIMIT = 350_000;
const PACKAGE = new URL('../../src/', import.meta.url);

/** The modules that must arrive before this one runs. */
function staticImports(url: string): string[] {
  const source = ts.createSourceFile(url, readFileSync(new URL(url), 'utf8'), ts.ScriptTarget.Latest);
  return source.statements.flatMap((statement) => {
    const from = (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) && statement.moduleSpecifier;
    return from && ts.isStringLiteral(from) ? [new URL(from.text, url).href] : [];
  });
}

test('the first download is under 350 KB gzipped', (context) => {
  const scripts = new Set(['index.js', 'webgpu/index.js'].map((name) => new URL(name, PACKAGE).href));
  for (const script of scripts) {
    staticImports(script).forEach((imported) => scripts.add(imported));
  }
  assert.ok(scripts.has(new URL('core/module.js', PACKAGE).href));
  // Each file is sent by itself and as it is, which a bundler can only improve on.
  const gzipped = (url: string | URL): number => gzipSync(readFileSync(new URL(url))).length;
  const wasm = gzipped(new URL('plinth.wasm', PACKAGE));
  const code = [...scripts].map(gzipped).reduce((sum, size) => sum + size);
  const report = `${wasm} bytes of WebAssembly and ${code} of ${scripts.size} scripts`;
  context.diagnostic(report);
  assert.ok(wasm + code < LIMIT, report);
});
