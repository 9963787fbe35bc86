// Makes one ES module of the decoder in Google's draco3d package.
//
// usage: node wrap-draco.mjs OUT.js
//
// As published, its script is CommonJS that requires node:fs and looks for a .wasm file beside itself. A page
// can't import that, and a bundler must be told what to do with it. Here it sees neither Node nor a browser.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { argv } from 'node:process';

const require = createRequire(import.meta.url);
const read = (name, encoding) => readFileSync(require.resolve(`draco3d/${name}`), encoding);
const { version, author, license } = require('draco3d/package.json');

writeFileSync(argv[2], `/*! draco3d ${version}, by the ${author}, wrapped as a module. Its licence is ${license}:
 * https://www.apache.org/licenses/LICENSE-2.0 */
const made = {};
(function (module, exports, globalThis, require, define, process, __dirname, __filename) {
${read('draco_decoder_nodejs.js', 'utf8')}
})(made, {}, {});
export const create = made.exports;
export const wasm = '${read('draco_decoder.wasm', 'base64')}';
`);
