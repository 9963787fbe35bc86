// What surface.vert hands to surface.frag. VARYING is `out` or `in`.
layout(location = 0) VARYING vec4 view_position; // w: view units in one of the mesh's
layout(location = 1) VARYING vec3 view_normal;
layout(location = 2) VARYING vec4 view_tangent;
layout(location = 3) VARYING vec4 vertex_color;
layout(location = 4) VARYING vec4 first_uvs; // sets 0 and 1
layout(location = 5) VARYING vec4 later_uvs; // sets 2 and 3
