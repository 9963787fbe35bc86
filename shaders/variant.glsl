// What differs between the variants of a shader. src/gpu/plan/variant.c replaces each name in
// capitals by its value, so a compiler drops all that a variant doesn't need.

// Which picture it is for. With none of these, the surface shader only fills a shadow map.
bool IS_LIT, IS_PHONG, IS_UNLIT, SHOWS_NORMALS, SHOWS_UVS, IS_WIREFRAME;
bool KEEPS_DEPTH; // with SHOWS_NORMALS: the normal as it is, and in place of alpha the depth
bool IS_BACKDROP, TRACES_CONTACT, BLURS_CONTACT; // the screen shader's; with none, the finish
bool MAPS_TONES, ENCODES_SRGB, DECODES_SRGB; // what the finish does to the model
bool HAS_SHADOWS, HAS_POINT_SHADOWS, HAS_FLOOR, SHOWS_ENVIRONMENT;
int LAMP_COUNT;

// The mesh.
bool IS_TRIANGLE, IS_DEFORMED, MORPHS_UVS_OR_COLORS, HAS_NORMALS, HAS_TANGENTS, HAS_COLORS;
bool UNORM_NORMALS, UNORM_TANGENTS; // a caller's layout stores them as n/2 + 1/2

// The material. Each map also has HAS_DIFFUSE_MAP, DIFFUSE_UV_SET and DIFFUSE_MAP, or the like.
bool CUTS_OUT, BLENDS, SKIPS_DIFFUSE_ALPHA, HAS_ONE_CHANNEL_COLORS, TINTS_RIM, MIXED_WINDING;
bool HAS_CLEARCOAT, HAS_SHEEN, HAS_TRANSMISSION, HAS_VOLUME, HAS_DISPERSION, HAS_IRIDESCENCE;
bool HAS_ANISOTROPY, HAS_DIFFUSE_TRANSMISSION;
