/* Sorts each mesh's triangles into a part for each material, and gives their corners colours and
 * uvs. A lattice's beams follow all triangles, as lines. */
#include "formats/3mf/properties.h"
#include "formats/3mf/slicer.h"

#include "text/xml/rows.h"

typedef struct sorter {
    pl_3mf_package *package;
    pl_load *load;
    pl_source *source;
    size_t capacity; /* the corners that the source's indices have room for */
    pl_table parts_by_material;

    /* Of the mesh at hand. */
    pl_3mf_mesh *mesh;
    pl_3mf_styling object; /* its object's default */
    const plinth_material *last_material;
    uint32_t last_part;
} sorter;

static uint32_t part_for(sorter *s, const plinth_material *material, plinth_topology topology) {
    uint64_t scope = (uint64_t)s->mesh->result->index << 32 | material->index;
    uint32_t *part = pl_table_place(s->load, &s->parts_by_material, scope,
                                    pl_span_of(topology == PLINTH_LINES ? "lines" : ""));
    if (part && *part == PL_NONE) {
        *part = pl_add_part(s->package->builder, s->source, s->mesh->result, material, topology);
    }
    return part ? *part : PL_NONE;
}

/* Corners that come before a channel's first have none of it. */
static bool set_index(sorter *s, pl_channel_id id, size_t corner, uint32_t index) {
    pl_channel *channel = &s->source->channels[id];
    if (index != PL_NONE && !channel->indices) {
        channel->indices = pl_allocate(s->load, s->capacity, sizeof(uint32_t));
        if (!channel->indices) {
            return false;
        }
        memset(channel->indices, 0xFF, s->capacity * sizeof(uint32_t));
    }
    if (index != PL_NONE) {
        channel->indices[corner] = index;
    }
    return true;
}

/* What a triangle leaves out is its object's; p2 and p3 default to p1. */
static bool look_up(sorter *s, pl_3mf_styling styling, uint32_t extruder,
                    pl_3mf_property corners[3]) {
    pl_3mf_package *package = s->package;
    if (styling.indices[0] == PL_NONE && styling.group != PL_NONE &&
        styling.group != s->object.group) {
        styling.indices[0] = 0;
    }
    styling.group = styling.group != PL_NONE ? styling.group : s->object.group;
    styling.indices[0] = styling.indices[0] != PL_NONE ? styling.indices[0] : s->object.indices[0];
    bool is_painted = styling.painted_extruder - 1 < package->filaments.count;
    for (size_t k = 0; k < 3; k++) {
        uint32_t index = styling.indices[styling.indices[k] != PL_NONE ? k : 0];
        corners[k] = (pl_3mf_property){NULL, PL_NONE, PL_NONE};
        if (styling.group != PL_NONE && !is_painted &&
            !pl_3mf_look_up(package, s->mesh->model, styling.group, index, &corners[k])) {
            return false;
        }
    }
    if (!corners[0].material) {
        corners[0].material =
            pl_3mf_filament_material(package, is_painted ? styling.painted_extruder : extruder);
    }
    return corners[0].material != NULL;
}

/* Triangles of one look, from the mesh's `first` on. They move down over any that were left out. */
static bool add_triangles(sorter *s, size_t first, size_t count, const pl_3mf_property corners[3]) {
    pl_source *source = s->source;
    if (corners[0].material != s->last_material) {
        s->last_material = corners[0].material;
        s->last_part = part_for(s, corners[0].material, PLINTH_TRIANGLES);
    }
    uint32_t *indices = source->channels[PL_POSITIONS].indices;
    size_t from = 3 * (s->mesh->first_triangle + first);
    size_t to = source->corner_count;
    if (from != to) {
        memmove(indices + to, indices + from, 3 * count * sizeof *indices);
    }
    bool has_more = corners[0].color != PL_NONE || corners[0].uv != PL_NONE;
    for (size_t i = 0; has_more && i < 3 * count; i++) {
        if (!set_index(s, PL_COLORS, to + i, corners[i % 3].color) ||
            !set_index(s, PL_UVS, to + i, corners[i % 3].uv)) {
            return false;
        }
    }
    return s->last_part != PL_NONE &&
           pl_add_run(
               s->load, source,
               (pl_run){.face_count = (uint32_t)count, .face_size = 3, .part = s->last_part});
}

static bool add_range(sorter *s, size_t first, size_t end, uint32_t extruder) {
    const pl_3mf_styling *stylings = s->mesh->stylings;
    while (first < end) {
        size_t same = stylings ? first + 1 : end;
        while (same < end && memcmp(&stylings[same], &stylings[first], sizeof *stylings) == 0) {
            same++;
        }
        pl_3mf_property corners[3];
        if (!look_up(s, stylings ? stylings[first] : s->object, extruder, corners) ||
            !add_triangles(s, first, same - first, corners)) {
            return false;
        }
        first = same;
    }
    return true;
}

static bool leave_out_aid(sorter *s, const pl_xml_element *volume) {
    const char *name = pl_3mf_setting(volume, "name");
    return pl_warn(s->load, "printing-aid", pl_whole_model(s->load),
                   "'%.160s' is left out: it is a slicer's modifier or the like, and isn't printed",
                   name ? name : "");
}

/* PrusaSlicer makes one mesh of an object's volumes. If all are aids they stay, since a mesh needs
 * a part. */
static bool add_volumes(sorter *s) {
    const pl_3mf_mesh *mesh = s->mesh;
    size_t corners_before = s->source->corner_count;
    size_t done = 0;
    PL_XML_EACH(volume, mesh->settings, "volume") {
        size_t first = pl_3mf_index(pl_xml_attribute(volume, "firstid"));
        size_t last = pl_3mf_index(pl_xml_attribute(volume, "lastid"));
        if (first < done || first > last || last >= mesh->triangle_count) {
            continue;
        }
        if (!add_range(s, done, first, mesh->extruder)) {
            return false;
        }
        done = last + 1;
        bool is_needed = done == mesh->triangle_count && s->source->corner_count == corners_before;
        if (pl_3mf_is_aid(volume) && !is_needed
                ? !leave_out_aid(s, volume)
                : !add_range(s, first, done,
                             pl_3mf_extruder_of(s->package, volume, mesh->extruder))) {
            return false;
        }
    }
    return add_range(s, done, mesh->triangle_count, mesh->extruder);
}

static void begin_mesh(sorter *s, pl_3mf_mesh *mesh) {
    uint32_t index = pl_3mf_index(pl_xml_attribute(mesh->object, "pindex"));
    s->mesh = mesh;
    s->object = (pl_3mf_styling){pl_3mf_index(pl_xml_attribute(mesh->object, "pid")),
                                 {index != PL_NONE ? index : 0, PL_NONE, PL_NONE},
                                 PL_NONE};
    s->last_material = NULL;
}

/* ---- Beams --------------------------------------------------------------------------------- */

static pl_xml_rows beams_of(const pl_3mf_mesh *mesh) {
    const pl_xml_element *beams = pl_xml_child(pl_xml_child(mesh->mesh, "beamlattice"), "beams");
    return pl_xml_rows_of(&mesh->model->xml, beams, "beam");
}

static bool make_room_for_beams(sorter *s) {
    size_t triangle_corners = s->capacity;
    for (size_t i = 0; i < s->package->meshes.count; i++) {
        for (pl_xml_rows rows = beams_of(&s->package->meshes.items[i]);
             pl_xml_next_row(&rows, NULL, 0, NULL);) {
            s->capacity += 2;
        }
    }
    if (s->capacity == triangle_corners) {
        return true;
    }
    pl_channel *positions = &s->source->channels[PL_POSITIONS];
    uint32_t *indices = pl_allocate(s->load, s->capacity, sizeof *indices);
    if (indices) {
        memcpy(indices, positions->indices, triangle_corners * sizeof *indices);
        pl_release(s->load, positions->indices);
        positions->indices = indices;
    }
    return indices != NULL;
}

static bool add_beams(sorter *s) {
    static const char *const names[] = {"v1", "v2"};
    pl_3mf_mesh *mesh = s->mesh;
    pl_xml_rows rows = beams_of(mesh);
    pl_run run = {.face_size = 2};
    uint32_t *indices = s->source->channels[PL_POSITIONS].indices + s->source->corner_count;
    for (pl_span ends[2]; !rows.is_faulty && pl_xml_next_row(&rows, names, 2, ends);
         run.face_count++) {
        for (size_t k = 0; k < 2; k++) {
            rows.is_faulty |= pl_3mf_index_of(ends[k]) >= mesh->vertex_count;
            *indices++ = (uint32_t)mesh->first_vertex + pl_3mf_index_of(ends[k]);
        }
    }
    if (rows.is_faulty || run.face_count + mesh->triangle_count == 0) {
        size_t offset = rows.is_faulty ? rows.offset : mesh->mesh->offset;
        return pl_fail(s->load, PLINTH_ERROR_DATA, pl_xml_place_at(&mesh->model->xml, offset),
                       rows.is_faulty ? "a beam's v1 and v2 must each be the number of a vertex"
                                      : "this mesh has other elements in place of its triangles");
    }
    pl_3mf_property corners[3];
    return run.face_count == 0 ||
           (look_up(s, s->object, mesh->extruder, corners) &&
            (run.part = part_for(s, corners[0].material, PLINTH_LINES)) != PL_NONE &&
            pl_add_run(s->load, s->source, run));
}

/* ---- All meshes ---------------------------------------------------------------------------- */

static void hand_over(pl_source *source, pl_channel_id id, float *values, size_t float_count) {
    pl_channel *channel = &source->channels[id];
    if (channel->indices) {
        channel->values = values;
        channel->count = (uint32_t)(float_count / pl_channel_width(id));
        channel->has_gaps = true;
    }
}

bool pl_3mf_read_faces(pl_3mf_package *package) {
    sorter s = {.package = package, .load = package->load, .source = package->source};
    pl_3mf_mesh *meshes = package->meshes.items;
    for (size_t i = 0; i < package->meshes.count; i++) {
        s.capacity += 3 * meshes[i].triangle_count;
    }
    bool going = make_room_for_beams(&s);
    for (size_t i = 0; going && i < package->meshes.count; i++) {
        begin_mesh(&s, &meshes[i]);
        going = add_volumes(&s);
        pl_release(s.load, meshes[i].stylings);
    }
    for (size_t i = 0; going && i < package->meshes.count; i++) {
        begin_mesh(&s, &meshes[i]);
        going = add_beams(&s);
    }
    hand_over(s.source, PL_COLORS, package->colors.items, package->colors.count);
    hand_over(s.source, PL_UVS, package->uvs.items, package->uvs.count);
    return going;
}
