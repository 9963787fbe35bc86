// The declarations that the npm package adds to a caller's own WGSL.
import { expand, read, SLOTS } from './source.mjs';
import { LANGUAGES } from './translate.mjs';

/** The bindings are those of textureBinding() in web/src/webgpu/bindings.ts. */
function declareSlot(name, slot) {
  return `
@group(1) @binding(${1 + 2 * slot}) var plinth_${name}_map: texture_2d<f32>;
@group(1) @binding(${2 + 2 * slot}) var plinth_${name}_sampler: sampler;
fn plinth_sample_${name}(uv: vec2f) -> vec4f {
  return plinth_sample(plinth_${name}_map, plinth_${name}_sampler, plinth_material.${name}_map, uv);
}
`;
}

/** Each gets the prefix plinth_shared_, so that it can't clash with a name of the caller's. */
function sharedFunctions() {
  return LANGUAGES.wgsl(expand('callers/webgpu.glsl'), 'frag')
    .replace(/^fn main_1\(.*/ms, '')
    .replace(/\b(?:plinth_)?(\w+)_fn\b/g, 'plinth_shared_$1')
    .replace(/\bMap\b/g, 'plinth_shared_Map');
}

export function webgpuDeclarations() {
  const members = SLOTS.map((name) => `  ${name}_map: PlinthMap,`).join('\n');
  const own = read('callers/webgpu.wgsl').replace('  // A PlinthMap for each slot', members);
  return `${own}${SLOTS.map(declareSlot).join('')}\n${sharedFunctions()}`;
}
