// Splits the linked core in two, so that a page doesn't download what few models need.
//
// usage: node split.mjs LINKED.wasm FOLDER ENTRY...
//
// The ENTRY functions, and all that only they call, go into FOLDER/deferred-code.js as base64. The
// rest is FOLDER/plinth.wasm. src/core/deferred.ts joins them again.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from 'node:process';

const FEATURES = ['simd', 'bulk-memory', 'sign-ext', 'nontrapping-float-to-int', 'mutable-globals'];
const SHRINKING = ['--low-memory-unused', '--zero-filled-memory', '--flatten', '--rereloop', '-Oz', '-Oz', '--converge'];

function binaryen(tool, ...words) {
  execFileSync(tool, [...FEATURES.map((name) => `--enable-${name}`), ...words], { stdio: 'inherit' });
}

function namesIn(text, pattern) {
  return Array.from(text.matchAll(pattern), ([, name]) => name);
}

/** Each function's callees, and the functions that the exports and the table hold. */
function readCalls(text) {
  const [header, ...bodies] = text.split('\n (func $');
  const callees = new Map(bodies.map((body) => [/^\S+/.exec(body)[0], namesIn(body, /\(call \$([^\s)]+)/g)]));
  const table = namesIn(header, /\(elem (.*)/g).join(' ');
  return { callees, roots: [...namesIn(header, /\(export .*\(func \$([^\s)]+)/g), ...namesIn(table, /\$([^\s)]+)/g)] };
}

/** The linker adds a number to each further static function of one name. */
function plainName(name) {
  return name.replace(/\.\d+$/, '');
}

function findDeferred({ callees, roots }, entries) {
  const names = [...callees.keys()];
  const missing = entries.find((entry) => !names.some((name) => plainName(name) === entry));
  if (missing) {
    throw new Error(`there is no function ${missing} to defer`);
  }
  // expat reaches its functions through tables, so no entry leads to them. Only its names have capitals.
  const isKept = (name) => !entries.includes(plainName(name)) && !/^\w+[A-Z]/.test(name);
  const kept = new Set(roots.filter(isKept));
  for (const name of kept) {
    callees.get(name)?.filter(isKept).forEach((callee) => kept.add(callee));
  }
  return names.filter((name) => !kept.has(name));
}

const [linked, folder, ...entries] = argv.slice(2);
const [text, main, rest] = ['linked.wat', 'plinth.wasm', 'deferred.wasm'].map((name) => join(folder, name));
binaryen('wasm-opt', linked, '--quiet', '-S', '-o', text);
const deferred = findDeferred(readCalls(readFileSync(text, 'utf8')), entries);
binaryen('wasm-split', linked, `--split-funcs=${deferred}`, '-o1', main, '-o2', rest);
for (const file of [main, rest]) {
  binaryen('wasm-opt', '--strip-debug', '--strip-producers', ...SHRINKING, file, '-o', file);
}
writeFileSync(join(folder, 'deferred-code.js'), `export default '${readFileSync(rest, 'base64')}';\n`);
