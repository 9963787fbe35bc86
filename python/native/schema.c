/* Hands the description of the records to Python, as it is imported. */
#include "describe.h"
#include "flat_mesh.h"

/* A record's name and size come with a NULL kind, and then its fields. */
typedef void listener_fn(const char *name, const char *kind, const char *detail, size_t offset,
                         size_t size, size_t count_offset);

static listener_fn *listener;

void host_record(const char *type, size_t size) {
    listener(type, NULL, NULL, 0, size, 0);
}

void host_field(const char *name, const char *kind, const char *detail, size_t offset, size_t size,
                size_t count_offset) {
    listener(name, kind, detail, offset, size, count_offset);
}

#define RECORD flat_mesh
static const field flat_mesh_fields[] = {VALUE(vertex_count), VALUE(face_count), VALUE(drawn_count),
                                         VALUE(most_deformed)};
#undef RECORD

FOR_PYTHON void plinth_python_describe(listener_fn *listen) {
    listener = listen;
    describe_scene_records();
    describe_view_records();
    describe_output_records();
    DESCRIBE_AS(flat_mesh, flat_mesh);
}
