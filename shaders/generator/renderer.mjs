// The renderer's shaders, in each language. Each starts with the constants and maps of a variant
// that has no feature, so it is valid as it stands. src/gpu/plan/variant.c makes the others.
import { expand } from './source.mjs';
import { LANGUAGES } from './translate.mjs';

const SHADERS = ['surface.vert', 'surface.frag', 'screen.vert', 'screen.frag'];
const MAP_UNITS = 12;
const NAME = '[A-Z][A-Z_]+[A-Z]';

const GLSL = {
  variable: `^(?<type>bool|int) (?<name>${NAME});\n`,
  constant: (type, name, value) => `const ${type} ${name} = ${value};\n`,
  map: `^uniform (highp )?sampler2D ${NAME};\n`,
  unit: (n) => `uniform highp sampler2D map_${n};\n`,
  start: /^(#version.*\n)(precision.*\n)*/,
};

const SYNTAX = {
  glsl: { ...GLSL, unit: (n) => `uniform sampler2D map_${n};\n` },
  essl: GLSL,
  hlsl: {
    variable: `^static (?<type>bool|int) (?<name>${NAME}) = \\w+;\n`,
    constant: (type, name, value) => `static const ${type} ${name} = ${value};\n`,
    map: `^(Texture2D<float4>|SamplerState) ${NAME}(_sampler)? :.*\n`,
    unit: (n) => `Texture2D<float4> map_${n} : register(t${n});\nSamplerState map_${n}_sampler : register(s${n});\n`,
  },
  wgsl: {
    variable: `^var<private> (?<name>${NAME}): (?<type>bool|i32);\n`,
    constant: (type, name, value) => `const ${name}: ${type} = ${value};\n`,
    map: `^@group\\(1\\).*\nvar ${NAME}(_sampler)?:.*\n`,
    unit: (n) => `@group(1) @binding(${2 * n}) var map_${n}: texture_2d<f32>;\n` +
      `@group(1) @binding(${2 * n + 1}) var map_${n}_sampler: sampler;\n`,
    // Every branch around a derivative depends on the variant alone.
    directives: 'diagnostic(off, derivative_uniformity);\n',
  },
};

function withVariant(text, { variable, constant, map, unit, start = /^/, directives = '' }) {
  let [constants, maps] = ['', ''];
  const body = text.replace(new RegExp(variable, 'gm'), (...found) => {
    const { type, name } = found.at(-1);
    constants += constant(type, name, type === 'bool' ? 'false' : '0');
    return '';
  }).replace(new RegExp(map, 'gm'), (declaration) => {
    maps += declaration.replace(/ : register\(\w+\)/, '');
    return '';
  });
  const units = maps ? Array.from({ length: MAP_UNITS }, (_, n) => unit(n)).join('') : '';
  const variant = `${directives}\n// Start of the variant\n${constants}${maps}// End of the variant\n\n${units}`;
  return body.replace(start, (opening) => opening + variant);
}

/** Texts by their paths in shaders/generated/. */
export function rendererShaders() {
  return Object.entries(LANGUAGES).flatMap(([language, translate]) => SHADERS.map((name) => [
    `${language}/${name}`,
    withVariant(translate(expand(name), name.split('.')[1]), SYNTAX[language]),
  ]));
}
