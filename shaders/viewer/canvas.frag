#version 330 core
// Fills a box of canvas.vert with its colour.

flat in vec4 tint;
out vec4 pixel;

void main() {
    pixel = tint;
}
