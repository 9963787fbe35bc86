// The shadings of docs/rendering.md, under the studio's lights. Shading happens in view space, scaled
// by the camera's distance, so that a model may be a millimetre or a city across.

const LIT = 0;
const PHONG = 1;
const UNLIT = 2;
const NORMALS = 3;
const UV = 4;
const WIREFRAME = 5;

override shading: i32;
override least_alpha: f32; // fragments with less are dropped

struct Camera {
  view_to_world: mat3x3f,
  eye: vec3f,
  scale: f32,
  focus: vec2f,
}

@group(0) @binding(0) var<uniform> camera: Camera;

struct Point {
  @builtin(position) @invariant clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) tangent: vec4f,
  @location(3) color: vec4f,
  @location(4) uv01: vec4f,
  @location(5) uv23: vec4f,
}

// Depth falls from 1 here to 0 at infinity, which suits a float's precision.
const NEAR = 1e-4;

@vertex fn place(vertex: PlinthVertex) -> Point {
  let offset = (plinth_world_position(vertex).xyz - camera.eye) * camera.scale;
  let position = offset * camera.view_to_world;
  let tangent = plinth_world_tangent(vertex);
  return Point(
    vec4f(position.xy * camera.focus, NEAR, -position.z),
    position,
    plinth_world_normal(vertex) * camera.view_to_world,
    vec4f(tangent.xyz * camera.view_to_world, tangent.w),
    vertex.color,
    vec4f(vertex.uv, vertex.uv1),
    vec4f(vertex.uv2, vertex.uv3),
  );
}

// ---- Maps ----------------------------------------------------------------------------------------

fn uv_of(p: Point, map: PlinthMap) -> vec2f {
  let pair = select(p.uv01, p.uv23, map.uv_set == 2 || map.uv_set == 3);
  return select(pair.xy, pair.zw, map.uv_set == 1 || map.uv_set == 3);
}

fn color_at(p: Point, image: texture_2d<f32>, filters: sampler, map: PlinthMap) -> vec4f {
  if (map.components == 0) { return vec4f(1); }
  return max(plinth_color(map, plinth_sample(image, filters, map, uv_of(p, map))), vec4f(0));
}

fn value_at(p: Point, image: texture_2d<f32>, filters: sampler, map: PlinthMap) -> f32 {
  if (map.components == 0) { return 1; }
  return max(plinth_value(map, plinth_sample(image, filters, map, uv_of(p, map))), 0);
}

// What multiplies the diffuse colour, and the fragment's alpha.
fn paint(p: Point) -> vec4f {
  let m = &plinth_material;
  let texel = color_at(p, plinth_diffuse_map, plinth_diffuse_sampler, (*m).diffuse_map);
  let mask = value_at(p, plinth_opacity_map, plinth_opacity_sampler, (*m).opacity_map);
  // With multisampling, a pixel's centre may lie outside its triangle, where colours overshoot.
  let tint = saturate(p.color);
  let alpha = (*m).opacity * tint.a * mask * select(texel.a, 1, (*m).opacity_is_diffuse == 1);
  return vec4f(texel.rgb * tint.rgb, min(alpha, 1));
}

fn gloss(p: Point) -> vec3f {
  return color_at(p, plinth_specular_map, plinth_specular_sampler, plinth_material.specular_map).rgb;
}

fn exponent(p: Point) -> f32 {
  let map = plinth_material.shininess_map;
  return plinth_material.shininess * value_at(p, plinth_shininess_map, plinth_shininess_sampler, map);
}

fn glow(p: Point) -> vec3f {
  let map = plinth_material.emissive_map;
  return plinth_material.emissive * color_at(p, plinth_emissive_map, plinth_emissive_sampler, map).rgb;
}

// ---- Which way the surface faces -----------------------------------------------------------------

// A height of 1 stands for this fraction of the image's side.
const HEIGHT_SCALE = 0.02;

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
  let square = dot(vector, vector);
  return select(fallback, vector * inverseSqrt(max(square, 1e-36)), square > 1e-36);
}

// Columns: toward the image's right, toward its top, and `normal`. The first two come from how
// position and uv change between neighbouring pixels.
fn derived_frame(p: Point, normal: vec3f, uv: vec2f) -> mat3x3f {
  let uv_x = dpdx(uv);
  let uv_y = dpdy(uv);
  let turn = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
  let along_u = turn * (dpdx(p.position) * uv_y.y - dpdy(p.position) * uv_x.y);
  let along_v = turn * (dpdy(p.position) * uv_x.x - dpdx(p.position) * uv_y.x);
  let right = unit_or(along_u - normal * dot(normal, along_u), vec3f(0));
  let top = cross(normal, right);
  return mat3x3f(right, select(top, -top, dot(top, along_v) > 0), normal);
}

// The same from the vertices' tangents, which follow the uvs as they are before the map's transform.
// `winding` is -1 where the normals contradict the winding that signed the tangents.
fn vertex_frame(p: Point, normal: vec3f, change: mat3x3f, winding: f32) -> mat3x3f {
  let along_u = unit_or(p.tangent.xyz - normal * dot(normal, p.tangent.xyz), vec3f(0));
  let against_v = cross(normal, along_u) * select(winding, -winding, p.tangent.w < 0);
  let turn = sign(change[0].x * change[1].y - change[1].x * change[0].y);
  let right = unit_or(turn * vec3f(change[1].y, change[0].y, 0), vec3f(0)).xy;
  let top = turn * (right.x * against_v - right.y * along_u);
  return mat3x3f(right.x * along_u + right.y * against_v, top, normal);
}

fn tilted(p: Point, normal: vec3f, map: PlinthMap, tilt: vec3f, winding: f32) -> vec3f {
  if (plinth_draw.has_tangents == 1) {
    return unit_or(vertex_frame(p, normal, map.uv_transform, winding) * tilt, normal);
  }
  return unit_or(derived_frame(p, normal, plinth_map_uv(map, uv_of(p, map))) * tilt, normal);
}

fn normal_tilt(p: Point, map: PlinthMap) -> vec3f {
  let stored = plinth_color(map, plinth_sample_normal(uv_of(p, map))).rgb;
  let tilt = select(2 * stored - 1, stored, map.is_signed == 1);
  let z = select(tilt.z, sqrt(max(1 - dot(tilt.xy, tilt.xy), 0)), map.components == 2);
  return vec3f(tilt.xy * map.strength, z);
}

fn height(map: PlinthMap, uv: vec2f) -> f32 {
  return plinth_value(map, textureSample(plinth_bump_map, plinth_bump_sampler, uv));
}

// Central differences, over a texel or a pixel to each side, whichever is larger.
fn height_tilt(p: Point, map: PlinthMap) -> vec3f {
  let uv = plinth_map_uv(map, uv_of(p, map));
  let reach = max(1 / vec2f(textureDimensions(plinth_bump_map)), 0.5 * fwidth(uv));
  let right = vec2f(reach.x, 0);
  let up = vec2f(0, -reach.y);
  let rise = vec2f(height(map, uv + right) - height(map, uv - right),
                   height(map, uv + up) - height(map, uv - up));
  return vec3f(-HEIGHT_SCALE * map.strength * rise / (2 * reach), 1);
}

fn shading_normal(p: Point, is_front: bool) -> vec3f {
  var facet = normalize(-p.position);
  if (plinth_draw.is_triangles == 1) {
    facet = unit_or(cross(dpdy(p.position), dpdx(p.position)), facet);
  }
  var normal = select(facet, unit_or(p.normal, facet), plinth_draw.has_normals == 1);
  // The winding says which side we see, unless the normal plainly contradicts it.
  let front = select(-1.0, 1.0, is_front);
  let side = select(front, sign(dot(normal, facet)), abs(dot(normal, facet)) > 0.25);
  let winding = select(1, side * front, plinth_material.mixed_winding == 1);
  let normals = plinth_material.normal_map;
  if (normals.components > 0) {
    normal = tilted(p, normal, normals, normal_tilt(p, normals), winding);
  }
  let heights = plinth_material.bump_map;
  if (heights.components > 0) {
    normal = tilted(p, normal, heights, height_tilt(p, heights), winding);
  }
  return side * normal;
}

// ---- Phong ---------------------------------------------------------------------------------------

// The direction toward each, and its intensity.
const LIGHTS = array(vec4f(vec3f(-1, 2, 2) / 3, 0.8), vec4f(vec3f(6, 2, 3) / 7, 0.25), vec4f(0, 0, 1, 0.15));

fn matte_light(normal: vec3f) -> f32 {
  var sum = 0.0;
  for (var i = 0; i < 3; i++) {
    sum += LIGHTS[i].w * max(dot(normal, LIGHTS[i].xyz), 0);
  }
  return sum;
}

fn phong(p: Point, painted: vec3f, normal: vec3f) -> vec3f {
  let m = &plinth_material;
  var color = (*m).diffuse * painted;
  if ((*m).illumination >= 1) {
    let own = color_at(p, plinth_ambient_map, plinth_ambient_sampler, (*m).ambient_map).rgb;
    let ambient = (*m).ambient * select(painted, own, (*m).ambient_map.components > 0);
    color = color * matte_light(normal) + 0.05 * ambient;
  }
  if ((*m).illumination >= 2) {
    let mirrored = reflect(normalize(p.position), normal);
    let power = max(exponent(p), 1);
    var highlight = 0.0;
    for (var i = 0; i < 3; i++) {
      let glint = LIGHTS[i].w * pow(max(dot(mirrored, LIGHTS[i].xyz), 1e-9), power);
      highlight += select(0, glint, dot(normal, LIGHTS[i].xyz) > 0);
    }
    color += (*m).specular * gloss(p) * highlight;
  }
  return color + glow(p);
}

// ---- Metallic-roughness, in a studio of softboxes ------------------------------------------------

// A glowing rectangle. `size` is half its sides, one unit away. Blur spreads its light, and adds none.
fn softbox(ray: vec3f, centre: vec3f, size: vec2f, blur: f32) -> f32 {
  let across = normalize(vec3f(centre.z, 0, -centre.x));
  let offset = abs(vec2f(dot(ray, across), dot(ray, cross(centre, across))));
  let reach = max(size, vec2f(blur));
  let outside = smoothstep(reach - blur, reach + blur, offset / max(dot(ray, centre), 1e-3));
  let inside = (1 - outside) * size / reach;
  return inside.x * inside.y;
}

// What a surface mirrors along `ray`. `alpha` is GGX's: the square of the roughness.
fn studio_reflection(ray: vec3f, alpha: f32) -> vec3f {
  let blur = 0.02 + 2 * alpha;
  let ground = vec3f(0.13, 0.115, 0.1) * (1 + 0.5 * ray.y);
  let walls = mix(vec3f(0.3, 0.3, 0.31), vec3f(0.56, 0.59, 0.65), max(ray.y, 0));
  return mix(ground, walls, smoothstep(-min(blur, 1.5), min(blur, 1.5), ray.y + 0.25))
    + vec3f(4.2, 4, 3.7) * softbox(ray, LIGHTS[0].xyz, vec2f(0.42, 0.3), blur)
    + vec3f(2.3, 2.5, 2.8) * softbox(ray, LIGHTS[1].xyz, vec2f(0.16, 0.7), blur)
    + 3.2 * softbox(ray, vec3f(-8, 1, -4) / 9, vec2f(0.22, 0.8), blur)
    + 0.9 * softbox(ray, vec3f(-2, -6, 9) / 11, vec2f(0.7, 0.3), blur + 0.25);
}

fn grazing(cosine: f32) -> f32 {
  return pow(clamp(1 - cosine, 1e-6, 1), 5);
}

// The key light's, by GGX with Smith's shadowing and Schlick's Fresnel term.
fn key_highlight(normal: vec3f, eye: vec3f, alpha: f32, f0: vec3f, f90: vec3f) -> vec3f {
  let halfway = unit_or(LIGHTS[0].xyz + eye, normal);
  let normal_half = dot(normal, halfway);
  let normal_light = max(dot(normal, LIGHTS[0].xyz), 0);
  let normal_eye = max(dot(normal, eye), 1e-3);
  let spread = alpha / (normal_half * normal_half * (alpha * alpha - 1) + 1);
  let shadowing = mix(2 * normal_light * normal_eye, normal_light + normal_eye, alpha);
  let fresnel = mix(f0, f90, grazing(dot(eye, halfway)));
  return LIGHTS[0].w * normal_light * fresnel * spread * spread * 0.5 / shadowing;
}

// Leaves colours below the knee as they are. Brighter ones keep their hue and fade toward white.
fn tone_map(color: vec3f) -> vec3f {
  const KNEE = 0.7;
  let peak = max(max(color.r, color.g), max(color.b, KNEE));
  let shown = KNEE + (1 - KNEE) * (peak - KNEE) / (peak + 1 - 2 * KNEE);
  return mix(color * shown / peak, vec3f(shown), (peak - shown) / (peak - shown + 5));
}

fn roughness(p: Point) -> f32 {
  let m = &plinth_material;
  if ((*m).shininess_map.components > 0 && (*m).roughness_map.components == 0) {
    return pow(2 / (exponent(p) + 2), 0.25);
  }
  return saturate((*m).roughness * value_at(p, plinth_roughness_map, plinth_roughness_sampler, (*m).roughness_map));
}

fn dielectric_f0() -> f32 {
  let ior = plinth_material.surface_ior;
  return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
}

fn lit(p: Point, painted: vec3f, normal: vec3f) -> vec3f {
  let m = &plinth_material;
  let base = (*m).diffuse * painted;
  let metal = saturate((*m).metallic * value_at(p, plinth_metallic_map, plinth_metallic_sampler, (*m).metallic_map));
  let rough = roughness(p);
  let alpha = rough * rough;

  let tint = (*m).specular_tint * gloss(p);
  let weight = (*m).specular_weight *
    value_at(p, plinth_specular_weight_map, plinth_specular_weight_sampler, (*m).specular_weight_map);
  let f0 = mix(weight * min(dielectric_f0() * tint, vec3f(1)), base, metal);
  let f90 = mix(weight * select(vec3f(1), tint, (*m).tints_rim == 1), vec3f(1), metal);

  // Rough surfaces mirror from nearer their normal, and brighten less at the rim.
  let eye = normalize(-p.position);
  let shade = value_at(p, plinth_occlusion_map, plinth_occlusion_sampler, (*m).occlusion_map);
  let occlusion = mix(1, shade, (*m).occlusion_map.strength);
  let ray = normalize(mix(reflect(-eye, normal), normal, alpha * alpha));
  let reflectance = mix(f0, f90, grazing(dot(normal, eye)) * (1 - rough));
  let mirrored = studio_reflection(ray, alpha) * reflectance * occlusion +
    key_highlight(normal, eye, max(alpha, 0.03), f0, f90);
  let room = mix(vec3f(0.05, 0.045, 0.04), vec3f(0.15, 0.16, 0.18), 0.5 + 0.5 * normal.y);
  let matte = room * occlusion + 0.85 * matte_light(normal);
  let reflected = max(max(reflectance.r, reflectance.g), reflectance.b);
  return tone_map(base * (1 - metal) * (1 - reflected) * matte + mirrored + glow(p));
}

// ---- The choice ----------------------------------------------------------------------------------

fn shade(p: Point, painted: vec3f, is_front: bool) -> vec3f {
  if (shading == NORMALS) {
    return 0.5 + 0.5 * (camera.view_to_world * shading_normal(p, is_front));
  }
  let is_unlit = plinth_material.unlit == 1;
  if (shading == UNLIT || is_unlit || plinth_draw.is_triangles + plinth_draw.has_normals == 0) {
    return plinth_material.diffuse * painted;
  }
  let normal = shading_normal(p, is_front);
  if (shading == PHONG) {
    return phong(p, painted, normal);
  }
  return lit(p, painted, normal);
}

@fragment fn fill(p: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
  if (shading == WIREFRAME) {
    return vec4f(0.8, 0.8, 0.8, 1);
  }
  if (shading == UV) { // values outside 0 to 1 repeat, but the edges stay as they are
    let uv = p.uv01.xy;
    return vec4f(select(uv, fract(uv), abs(uv - 0.5) > vec2f(0.51)), 0, 1);
  }
  let painted = paint(p);
  let color = saturate(shade(p, painted.rgb, is_front));
  if (painted.a < max(plinth_material.alpha_cutoff, least_alpha)) {
    discard;
  }
  return vec4f(color, painted.a);
}
