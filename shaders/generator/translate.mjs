// Takes GLSL 4.50 through SPIR-V to other languages, with glslang, SPIRV-Cross and naga.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { translate } from 'naga-wasm';

/** By location, as plinth/d3d11.h has them. */
const SEMANTICS = ['POSITION', 'NORMAL', 'TEXCOORD0', 'COLOR', 'TANGENT', 'TEXCOORD1', 'BLENDINDICES',
  'BLENDWEIGHT', 'INSTANCE0', 'INSTANCE1', 'INSTANCE2', 'INSTANCE3', 'TEXCOORD2', 'TEXCOORD3'];

function compile(source, stage, definitions = []) {
  const folder = mkdtempSync(join(tmpdir(), 'plinth-'));
  const [input, output] = [join(folder, `shader.${stage}`), join(folder, 'shader.spv')];
  try {
    writeFileSync(input, `#version 450\n#extension GL_EXT_samplerless_texture_functions : enable\n${source}`);
    execFileSync('glslangValidator', ['-V', '--quiet', ...definitions, input, '-o', output], { encoding: 'utf8' });
    return readFileSync(output);
  } catch (error) {
    const lines = source.split('\n');
    const quoted = error.stdout?.replace(/\S*shader\.\w+:(\d+):/g, (_, line) => `\`${lines[line - 3]?.trim()}\``);
    throw quoted ? new Error(quoted) : error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function cross(source, stage, ...options) {
  const input = compile(source, stage);
  return execFileSync('spirv-cross', ['-', '--remove-unused-variables', ...options], { input, encoding: 'utf8' });
}

/** For each language, a function from a whole shader and its stage, "vert" or "frag", to text. */
export const LANGUAGES = {
  glsl: (source, stage) => cross(source, stage, '--version', '330', '--no-es', '--no-420pack-extension'),
  essl: (source, stage) => cross(source, stage, '--version', '300', '--es')
    .replace('precision mediump float;', 'precision highp float;').replace(/\bhighp (?!float;|int;|sampler)/g, ''),
  // Microsoft's compiler refuses to pass a struct as `inout` until all of it is set.
  hlsl: (source, stage) => cross(source, stage, '--hlsl', '--shader-model', '41', '--force-zero-initialized-variables',
    ...SEMANTICS.flatMap((name, location) => ['--set-hlsl-vertex-input-semantic', String(location), name]))
    .replace(/\b_(\w+_sampler)\b/g, '$1'),
  // naga takes SPIR-V for Vulkan's, whose y points down, and so negates it. Ours points up already.
  wgsl: (source, stage) => translate({ from: 'spirv', to: 'wgsl', source: compile(source, stage, ['-DFOR_WGSL']) })
    .replace(/^ *let (\w+) = \S+gl_Position\.y;\n *\S+gl_Position\.y = -\(\1\);\n/m, '')
    .replace(/_u0028_\w*/g, '_fn'), // a function's name spells its parameters too, and none is overloaded
};
