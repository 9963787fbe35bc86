void main() {
    vec4 factor = base_color_factor();
    finish(diffuse * factor.rgb, factor.a);
}
