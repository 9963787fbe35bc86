// The text of plinth_d3d11_hlsl(): callers/d3d11.hlsl, with the declarations that follow from the
// material table, and with the shared GLSL functions that it calls written out in place. Translators
// can't do that, since their output is beyond Wine's compiler.
import { read, SLOTS, VALUES } from './source.mjs';

const TEMPLATE = read('callers/d3d11.hlsl');

// ---- Declarations, which lie as in plinth_d3d11_material_constants

const HEADER = read('../include/plinth/d3d11.h');
const limit = (name) => Number(HEADER.match(`#define PLINTH_D3D11_${name} (\\d+)`)[1]);
const floats = (count) => (count > 1 ? `float${count}` : 'float');

/** The table's values with their widths, in the order of plinth_material. */
function valuesByOffset() {
  const record = read('../include/plinth/plinth.h').match(/struct plinth_material \{(.*?)\}/s)[1];
  const members = record.replace(/\/\*.*?\*\//gs, '').matchAll(/(\w+)(?:\[(\d)\])?[,;]/g);
  return Array.from(members, ([, name, width = 1]) => ({ name, width: Number(width) }))
    .filter(({ name }) => VALUES.includes(name));
}

function declareConstants() {
  const flagList = read('../src/gpu/shader_values.h').match(/#define PL_GPU_FLAGS\(X\)(.*?)\n\n/s)[1];
  const flags = Array.from(flagList.matchAll(/X\((\w+)\)/g), ([, name]) => name);
  let gaps = 0;
  // The floats that it skips end at the end of a register.
  const skip = (count) => [
    ...(count % 4 > 0 ? [`${floats(count % 4)} plinth_unused_${gaps++};`] : []),
    ...(count >= 4 ? [`float4 plinth_unused_${gaps++}[${Math.floor(count / 4)}];`] : []),
  ];
  return [
    ...SLOTS.map((slot) => `float4 plinth_${slot}_fill;`),
    ...skip(4 * (limit('FIRST_FREE_TEXTURE') - SLOTS.length)),
    ...flags.map((name) => `float plinth_${name};`),
    ...skip(limit('FLAG_COUNT') - flags.length),
    ...valuesByOffset().flatMap(({ name, width }) => (
      TEMPLATE.includes(` plinth_${name};`) ? skip(4) : [`${floats(width)} plinth_${name};`, ...skip(4 - width)])),
    ...skip(4 * (limit('VALUE_COUNT') - VALUES.length)),
    ...SLOTS.map((slot) => `plinth_${slot}_map`).flatMap((map) => [
      `column_major float3x3 ${map}_transform;`,
      `float4 ${map}_weights;`,
      `float ${map}_strength, ${map}_bias, ${map}_gain;`,
      `float ${map}_uv_set, ${map}_channel, ${map}_loaded;`,
      ...skip(2),
    ]),
  ].map((line) => `    ${line}`).join('\n');
}

function declareMap(slot, register) {
  const [map, sampler, fill] = ['map', 'sampler', 'fill'].map((part) => `plinth_${slot}_${part}`);
  const texel = `${map}.Sample(${sampler}, at)`;
  return [
    `Texture2D<float4> ${map} : register(t${register});`,
    register < limit('FIRST_FREE_SAMPLER')
      ? `SamplerState ${sampler} : register(s${register});`
      : `#define ${sampler} plinth_diffuse_sampler`,
    `#define plinth_sample_${slot}(at) lerp(lerp(${texel}, ${texel}.xxxw, ${fill}.x), ` +
      `float4(1, 1, 1, 1), ${fill}.yyzw * float4(0.5, 0.5, 1, 1))`,
  ].join('\n');
}

// ---- Shared functions

const SHARED = (read('transform.glsl') + read('pose.glsl')).replace(/^ *\/\/.*\n/gm, '');

/** A function's body for these arguments. Its own variables get the prefix, like all other names. */
function bodyOf(name, args) {
  const [, parameters, body] = SHARED.match(new RegExp(`^\\w+ ${name}\\((.*?)\\) \\{\n(.*?)^\\}`, 'ms'));
  const variables = body.matchAll(/\b(?:float|vec\d) (\w+) =/g);
  const names = new Map(Array.from(variables, ([, variable]) => [variable, `plinth_${variable}`]));
  let copies = '';
  parameters.split(',').forEach((parameter, i) => {
    const [variable, type, qualifier] = parameter.trim().split(' ').reverse();
    const needsCopy = !qualifier && new RegExp(`^ *${variable} \\S?=`, 'm').test(body);
    names.set(variable, needsCopy ? `plinth_${variable}` : args[i]);
    copies += needsCopy ? `    ${type} plinth_${variable} = ${args[i]};\n` : '';
  });
  return copies + body.replace(/(?<![.\w])[a-z_]+\b/g, (word) => names.get(word) ?? word);
}

/** Replaces each statement that calls a shared function by the function's body. */
function inlineCalls(code) {
  return code.replace(/^( *)(plinth_\w+)\((.*)\);( \\)?\n/gm, (_, indent, name, args, continuation = '') => (
    inlineCalls(bodyOf(name, args.split(', '))).replace(/^ {4}(.*)/gm, `${indent}$1${continuation}`)));
}

/** A matrix `m` is four variables, `m0` to `m3`, which hold its columns. */
function toHlsl(code) {
  return code
    .replace(/\b(plinth_skin) \* vec4\((\w+), 1\.0\)/g, (_, m, p) => `${m}0 * ${p}.x + ${m}1 * ${p}.y + ${m}2 * ${p}.z + ${m}3`)
    .replace(/\b(plinth_skin)\[(\d)\]/g, '$1$2')
    .replace(/\binversesqrt\((.*)\)\)$/gm, 'pow($1, -0.5))')
    .replace(/\bvec3\(([\d.]+)\)/g, 'vec3($1, $1, $1)')
    .replace(/\bvec(\d)\b/g, 'float$1');
}

export function callersHlsl() {
  const unit = bodyOf('plinth_unit', ['p']).match(/return (.*);/)[1];
  return toHlsl(inlineCalls(TEMPLATE).replace('plinth_unit(p)', unit))
    .replace('#include "material_constants"', declareConstants())
    .replace('#include "material_maps"', SLOTS.map(declareMap).join('\n'));
}
