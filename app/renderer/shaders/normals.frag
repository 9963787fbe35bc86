uniform mat3 view_to_world;

void main() {
    finish(0.5 + 0.5 * (view_to_world * shading_normal()), base_color_factor().a);
}
