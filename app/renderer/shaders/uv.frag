// Red is u and green is v. Values outside 0 to 1 repeat, but the edges stay as they are.
void main() {
    vec2 uv = vertex_uv0;
    vec2 shown = mix(uv, fract(uv), greaterThan(abs(uv - 0.5), vec2(0.51)));
    finish(vec3(shown, 0.0), 1.0);
}
