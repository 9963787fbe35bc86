// The npm package's `WGSL`: what a caller's own shader gets. generator/webgpu.mjs adds the slots, and
// the plinth_shared_ functions of webgpu.glsl. web/native/runtime/caller_block.c fills PlinthMaterial.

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
  // A PlinthMap for each slot
}

@group(1) @binding(0) var<uniform> plinth_material: PlinthMaterial;
@group(2) @binding(0) var<uniform> plinth_draw: PlinthDraw;

// The draw's matrix, and then the instance's.
fn plinth_mesh_to_world(vertex: PlinthVertex) -> mat4x4f {
  let instance = mat4x4f(vertex.instance0, vertex.instance1, vertex.instance2, vertex.instance3);
  return instance * plinth_draw.mesh_to_world;
}

fn plinth_world_position(vertex: PlinthVertex) -> vec4f {
  return plinth_mesh_to_world(vertex) * vec4f(vertex.position, 1);
}

// The vertex, with its normal and tangent in world space.
fn plinth_turned(vertex: PlinthVertex) -> PlinthVertex {
  let matrix = plinth_mesh_to_world(vertex);
  var x = matrix[0].xyz;
  var y = matrix[1].xyz;
  var z = matrix[2].xyz;
  var normal = vertex.normal;
  var tangent = vertex.tangent;
  plinth_shared_turn(&x, &y, &z, &normal, &tangent);
  var turned = vertex;
  turned.normal = normal;
  turned.tangent = tangent;
  return turned;
}

// Normalise the result.
fn plinth_world_normal(vertex: PlinthVertex) -> vec3f {
  return plinth_turned(vertex).normal;
}

// Normalise the result's xyz.
fn plinth_world_tangent(vertex: PlinthVertex) -> vec4f {
  return plinth_turned(vertex).tangent;
}

fn plinth_shared_form(map: PlinthMap) -> plinth_shared_Map {
  let rows = transpose(map.uv_transform);
  return plinth_shared_Map(vec4f(rows[0], 0), vec4f(rows[1], 0), map.channel, vec4f(map.bias, map.gain, 0, 0));
}

fn plinth_map_uv(map: PlinthMap, uv: vec2f) -> vec2f {
  var form = plinth_shared_form(map);
  var place = uv;
  return plinth_shared_map_place(&form, &place);
}

fn plinth_sample(image: texture_2d<f32>, filters: sampler, map: PlinthMap, uv: vec2f) -> vec4f {
  let texel = textureSample(image, filters, plinth_map_uv(map, uv));
  return select(texel, vec4f(texel.rrr, 1), map.components == 1);
}

// What a texel stands for, as a colour or as a single value.
fn plinth_color(map: PlinthMap, texel: vec4f) -> vec4f {
  var form = plinth_shared_form(map);
  var stored = texel;
  return plinth_shared_map_color(&form, &stored);
}

fn plinth_value(map: PlinthMap, texel: vec4f) -> f32 {
  var form = plinth_shared_form(map);
  var stored = texel;
  return plinth_shared_map_value(&form, &stored);
}
