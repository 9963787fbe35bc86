// Turning normals and tangents. Callers' own shaders get these too.

vec3 plinth_unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

// Takes a normal and a tangent where a matrix with these axes takes points. Neither comes out with
// unit length.
void plinth_turn(vec3 x, vec3 y, vec3 z, inout vec3 normal, inout vec4 tangent) {
    // Scaled so that their products stay within the range of a float.
    float size = max(dot(abs(x) + abs(y) + abs(z), vec3(1.0)), 1e-36);
    x /= size;
    y /= size;
    z /= size;
    float hand = 1.0;
    if (dot(cross(x, y), z) < 0.0) {
        hand = -1.0;
    }
    // The cofactors are the inverse transpose but for a factor, and exist for any matrix.
    normal = (cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z) * hand;
    tangent = vec4(x * tangent.x + y * tangent.y + z * tangent.z, tangent.w * hand);
}
