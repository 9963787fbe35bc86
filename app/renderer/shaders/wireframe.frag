uniform float line_color;

void main() {
    finish(vec3(line_color), 1.0);
}
