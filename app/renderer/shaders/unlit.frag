void main() {
    vec4 painted = paint();
    finish(diffuse * painted.rgb, painted.a);
}
