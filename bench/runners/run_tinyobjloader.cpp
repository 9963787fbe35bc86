// Times tinyobjloader's parse alone: its result is still to be welded and interleaved.
#include <cstdio>

#include <tiny_obj_loader.h>

#include "sample.h"

static void count_output(const tinyobj::ObjReader &reader, sample &measured) {
    const tinyobj::attrib_t &attributes = reader.GetAttrib();
    measured.output_bytes =
        sizeof(tinyobj::real_t) * (attributes.vertices.size() + attributes.normals.size() +
                                   attributes.texcoords.size() + attributes.colors.size());
    for (const tinyobj::shape_t &shape : reader.GetShapes()) {
        measured.triangles += shape.mesh.indices.size() / 3;
        measured.output_bytes += shape.mesh.indices.size() * sizeof(tinyobj::index_t);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fprintf(stderr, "usage: run-tinyobjloader FILE\n");
        return 2;
    }

    tinyobj::ObjReader reader;
    sample measured = sample_start();
    const bool parsed = reader.ParseFromFile(argv[1]);
    sample_stop(&measured);
    if (!parsed) {
        std::fprintf(stderr, "%s\n", reader.Error().c_str());
        return 1;
    }

    count_output(reader, measured);
    sample_print(&measured);
    return 0;
}
