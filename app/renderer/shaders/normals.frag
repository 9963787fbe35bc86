uniform mat3 view_to_world;

void main() {
    finish(0.5 + 0.5 * (view_to_world * shading_normal()), paint().a);
}
