// What a shader gets: the fixed locations and bindings, and WGSL that declares them.
import type { Slot } from '../scene.js';

/** As in plinth/gl.h. `instance` is a matrix, so it takes 8 to 11. */
export const LOCATIONS = {
  position: 0, normal: 1, uv: 2, color: 3, tangent: 4, uv1: 5, joints: 6, weights: 7,
  instance: 8, uv2: 12, uv3: 13,
} as const;

export const GROUPS = { yours: 0, material: 1, draw: 2 } as const;

/** In the order of plinth_slot. */
export const SLOTS: readonly Slot[] = [
  'diffuse', 'specular', 'normal', 'bump', 'emissive', 'opacity', 'roughness', 'metallic',
  'occlusion', 'ambient', 'shininess', 'displacement', 'reflection', 'sheen', 'decal',
  'specular-weight', 'clearcoat', 'clearcoat-roughness', 'clearcoat-normal', 'sheen-roughness',
  'transmission', 'thickness', 'iridescence', 'iridescence-thickness', 'anisotropy',
  'diffuse-transmission', 'diffuse-transmission-color',
];

/** Twelve, which leaves the caller four of the 16 textures that every device allows. */
export const DEFAULT_SLOTS: readonly Slot[] = [...SLOTS.slice(0, SLOTS.indexOf('displacement')), 'specular-weight'];

/** In the material's group. The slot's sampler has the next binding. */
export function textureBinding(slot: Slot): number {
  return 1 + 2 * SLOTS.indexOf(slot);
}

function identifier(slot: Slot): string {
  return slot.replaceAll('-', '_');
}

function declareSlot(slot: Slot): string {
  const name = identifier(slot);
  const group = `@group(${GROUPS.material})`;
  return `
${group} @binding(${textureBinding(slot)}) var plinth_${name}_map: texture_2d<f32>;
${group} @binding(${textureBinding(slot) + 1}) var plinth_${name}_sampler: sampler;
fn plinth_sample_${name}(uv: vec2f) -> vec4f {
  return plinth_sample(plinth_${name}_map, plinth_${name}_sampler, plinth_material.${name}_map, uv);
}`;
}

/** Add this to your own WGSL. uniforms.ts fills in its structs. */
export const WGSL = /* wgsl */ `
struct PlinthVertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
  @location(4) tangent: vec4f,
  @location(5) uv1: vec2f,
  @location(6) joints: vec4u,
  @location(7) weights: vec4f,
  @location(8) instance0: vec4f,
  @location(9) instance1: vec4f,
  @location(10) instance2: vec4f,
  @location(11) instance3: vec4f,
  @location(12) uv2: vec2f,
  @location(13) uv3: vec2f,
}

struct PlinthDraw {
  mesh_to_world: mat4x4f,
  has_normals: u32,
  has_tangents: u32,
  is_triangles: u32,
}

struct PlinthMap {
  uv_transform: mat3x3f,
  channel: vec4f,  // weights that pick a one-value map's value
  bias: f32,
  gain: f32,
  strength: f32,
  uv_set: u32,
  components: u32, // that the texture stores: 1, 2 or 4; 0 if it is neutral
  is_signed: u32,
}

struct PlinthMaterial {
  diffuse: vec3f,
  opacity: f32,
  ambient: vec3f,
  shininess: f32,
  specular: vec3f,
  roughness: f32,
  emissive: vec3f,
  metallic: f32,
  specular_tint: vec3f,
  specular_weight: f32,
  ior: f32,
  alpha_cutoff: f32,       // 0 unless the material is cut out
  illumination: i32,
  opacity_is_diffuse: u32, // leave the diffuse map's alpha out: it fills both slots, or is ignored
  surface_ior: f32,        // shade with this, not with ior
  unlit: u32,
  tints_rim: u32,
  mixed_winding: u32,
${SLOTS.map((slot) => `  ${identifier(slot)}_map: PlinthMap,`).join('\n')}
}

@group(${GROUPS.material}) @binding(0) var<uniform> plinth_material: PlinthMaterial;
@group(${GROUPS.draw}) @binding(0) var<uniform> plinth_draw: PlinthDraw;

// The draw's matrix, and then the instance's.
fn plinth_mesh_to_world(vertex: PlinthVertex) -> mat4x4f {
  let instance = mat4x4f(vertex.instance0, vertex.instance1, vertex.instance2, vertex.instance3);
  return instance * plinth_draw.mesh_to_world;
}

fn plinth_world_position(vertex: PlinthVertex) -> vec4f {
  return plinth_mesh_to_world(vertex) * vec4f(vertex.position, 1);
}

// The matrix's axes, scaled so that their products stay within the range of a float.
fn plinth_axes(vertex: PlinthVertex) -> mat3x3f {
  let m = plinth_mesh_to_world(vertex);
  let size = dot(abs(m[0].xyz) + abs(m[1].xyz) + abs(m[2].xyz), vec3f(1));
  return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz) * (1 / max(size, 1e-36));
}

// Normalise the result. Cofactors are the inverse transpose but for a factor, and always exist.
fn plinth_world_normal(vertex: PlinthVertex) -> vec3f {
  let m = plinth_axes(vertex);
  let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return cofactors * vertex.normal * select(1.0, -1.0, determinant(m) < 0);
}

// Normalise the result's xyz.
fn plinth_world_tangent(vertex: PlinthVertex) -> vec4f {
  let m = plinth_axes(vertex);
  return vec4f(m * vertex.tangent.xyz, vertex.tangent.w * select(1.0, -1.0, determinant(m) < 0));
}

fn plinth_map_uv(map: PlinthMap, uv: vec2f) -> vec2f {
  return (map.uv_transform * vec3f(uv, 1)).xy;
}

fn plinth_sample(image: texture_2d<f32>, filters: sampler, map: PlinthMap, uv: vec2f) -> vec4f {
  let texel = textureSample(image, filters, plinth_map_uv(map, uv));
  return select(texel, vec4f(texel.rrr, 1), map.components == 1);
}

// What a texel stands for, as a colour or as a single value.
fn plinth_color(map: PlinthMap, texel: vec4f) -> vec4f {
  return vec4f(map.bias + map.gain * texel.rgb, texel.a);
}

fn plinth_value(map: PlinthMap, texel: vec4f) -> f32 {
  return map.bias + map.gain * dot(texel, map.channel);
}
${SLOTS.map(declareSlot).join('')}
`;
