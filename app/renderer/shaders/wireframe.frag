uniform float ink;

void main() {
    finish(vec3(ink), 1.0);
}
