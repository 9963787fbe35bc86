/* Looks up and sets the documented uniforms. There are hundreds and a program has a few, so the
 * search goes through the program's own list and matches each name against the tables.
 *
 * OpenGL can't tell whether a program was relinked or its name reused, so only the caller may keep
 * the result from one call to the next. */
#include "uniforms.h"

#define PREFIX "plinth_"

static const char *const draw_uniform_names[PL_GL_DRAW_UNIFORM_COUNT] = {
    [PL_GL_JOINT_MATRICES] = "joint_matrices",
    [PL_GL_MORPH_DELTAS] = "morph_deltas",
    [PL_GL_MORPH_WEIGHTS] = "morph_weights",
    [PL_GL_MESH_TO_WORLD] = "mesh_to_world",
    [PL_GL_NORMAL_TO_WORLD] = "normal_to_world",
    [PL_GL_INFLUENCE_COUNT] = "influence_count",
    [PL_GL_LATER_INFLUENCE_COUNT] = "later_influence_count",
    [PL_GL_LATER_INFLUENCES] = "later_influences",
    [PL_GL_TARGET_COUNT] = "target_count",
    [PL_GL_SPARSE_DELTAS] = "sparse_deltas",
    [PL_GL_BASE_VERTEX] = "base_vertex"};

typedef enum uniform_kind {
    KIND_VALUE, /* `row` is in pl_material_values */
    KIND_FLAG,  /* `row` is in pl_gpu_flag_names */
    KIND_UV_TRANSFORM,
    KIND_SAMPLER,
    KIND_MAP_FLOATS, /* for these two, `row` is in map_members */
    KIND_MAP_INTEGER
} uniform_kind;

static const struct {
    plinth_field field;
    uniform_kind kind;
} map_members[] = {{PL_FIELD(pl_gpu_map, transform), KIND_MAP_FLOATS},
                   {PL_FIELD(pl_gpu_map, weights), KIND_MAP_FLOATS},
                   {PL_FIELD(pl_gpu_map, strength), KIND_MAP_FLOATS},
                   {PL_FIELD(pl_gpu_map, bias), KIND_MAP_FLOATS},
                   {PL_FIELD(pl_gpu_map, gain), KIND_MAP_FLOATS},
                   {{"uv_set", offsetof(pl_gpu_map, uv_set), 1}, KIND_MAP_INTEGER},
                   {{"channel", offsetof(pl_gpu_map, channel), 1}, KIND_MAP_INTEGER},
                   {{"loaded", offsetof(pl_gpu_map, loaded), 1}, KIND_MAP_INTEGER}};

/* ---- Finding ------------------------------------------------------------------------------- */

/* What follows `start` in `name`, or NULL. `name` may be NULL. */
static const char *after(const char *name, const char *start) {
    while (name && *start && *name == *start) {
        name++, start++;
    }
    return *start ? NULL : name;
}

static bool is(const char *name, const char *wanted) {
    const char *rest = after(name, wanted);
    return rest && !*rest;
}

static bool match(pl_gl_material_uniform *uniform, uniform_kind kind, size_t row) {
    uniform->kind = (uint8_t)kind;
    uniform->row = (uint8_t)row;
    return true;
}

/* "diffuse_map", or "diffuse_map_gain" and the like. */
static bool match_map(const char *name, pl_gl_material_uniform *uniform) {
    for (uniform->slot = 0; uniform->slot < PL_SLOT_COUNT; uniform->slot++) {
        const char *rest = after(after(name, pl_material_slots[uniform->slot].name), "_map");
        if (rest && !*rest) {
            return match(uniform, KIND_SAMPLER, 0);
        }
        for (size_t row = 0; rest && row < PL_COUNT_OF(map_members); row++) {
            if (is(after(rest, "_"), map_members[row].field.name)) {
                return match(uniform, map_members[row].kind, row);
            }
        }
    }
    return false;
}

static bool match_material(const char *name, pl_gl_material_uniform *uniform) {
    for (size_t row = 0; row < PL_MATERIAL_VALUE_COUNT; row++) {
        if (is(name, pl_material_values[row].field.name)) {
            return match(uniform, KIND_VALUE, row);
        }
    }
    for (size_t row = 0; row < PL_GPU_FLAG_COUNT; row++) {
        if (is(name, pl_gpu_flag_names[row])) {
            return match(uniform, KIND_FLAG, row);
        }
    }
    return is(name, "uv_transform") ? match(uniform, KIND_UV_TRANSFORM, 0)
                                    : match_map(name, uniform);
}

static void note_uniform(plinth_gl_uniforms *uniforms, const char *name, GLint location) {
    for (size_t i = 0; i < PL_GL_DRAW_UNIFORM_COUNT; i++) {
        if (is(name, draw_uniform_names[i])) {
            uniforms->of_draw[i] = location;
            return;
        }
    }
    pl_gl_material_uniform found = {.location = location};
    if (location >= 0 && match_material(name, &found)) {
        uniforms->of_material[uniforms->material_count++] = found;
    }
}

void pl_gl_find_uniforms(const pl_gl *gl, GLuint program, plinth_gl_uniforms *uniforms) {
    uniforms->program = program;
    uniforms->material_count = 0;
    for (size_t i = 0; i < PL_GL_DRAW_UNIFORM_COUNT; i++) {
        uniforms->of_draw[i] = -1;
    }
    GLint count = 0;
    if (program) {
        gl->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    }
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[96]; /* longer than any of ours, so one that is cut short matches none */
        name[0] = '\0';
        gl->GetActiveUniformName(program, i, sizeof name, NULL, name);
        const char *rest = after(name, PREFIX);
        if (rest) {
            note_uniform(uniforms, rest, gl->GetUniformLocation(program, name));
        }
    }
}

static const plinth_gl_uniforms *keep_uniforms(pl_load *call, const pl_gl_owner *owner,
                                               GLuint program) {
    GLint linked = 0;
    if (owner->gl.IsProgram(program)) {
        owner->gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    if (!linked) {
        pl_gpu_fail(call, PLINTH_ERROR_ARGUMENT, "%u is not a linked program; check that it linked",
                    program);
        return NULL;
    }
    pl_gpu_take_options(call, owner->memory.allocator, 0);
    plinth_gl_uniforms *uniforms = PL_GPU_NEW(call, plinth_gl_uniforms, 1);
    if (uniforms) {
        pl_gl_find_uniforms(&owner->gl, program, uniforms);
        uniforms->memory = pl_gpu_keep_records(call);
    }
    return uniforms;
}

const plinth_gl_uniforms *plinth_gl_find_uniforms(const plinth_gl_model *model, uint32_t program,
                                                  plinth_error *error) {
    pl_load call;
    pl_gpu_begin(&call, PL_GL_LIBRARY);
    const plinth_gl_uniforms *uniforms =
        pl_gpu_check_model(&call, model)
            ? keep_uniforms(&call, &((const pl_gl_model *)model)->owner, program)
            : NULL;
    pl_end_with_error(&call, error);
    return uniforms;
}

void plinth_gl_free_uniforms(const plinth_gl_uniforms *uniforms) {
    if (uniforms) {
        pl_gpu_free(uniforms->memory);
    }
}

/* ---- Setting ------------------------------------------------------------------------------- */

static void set_floats(const pl_gl *gl, GLint location, const float *floats, size_t count) {
    if (location < 0) {
        return;
    }
    switch (count) {
    case 1: gl->Uniform1fv(location, 1, floats); break;
    case 3: gl->Uniform3fv(location, 1, floats); break;
    case 4: gl->Uniform4fv(location, 1, floats); break;
    case 9: gl->UniformMatrix3fv(location, 1, GL_FALSE, floats); break;
    default: gl->UniformMatrix4fv(location, 1, GL_FALSE, floats);
    }
}

void pl_gl_set_map_units(const pl_gl *gl, const plinth_gl_uniforms *uniforms, uint32_t unit_count) {
    for (size_t i = 0; i < uniforms->material_count; i++) {
        const pl_gl_material_uniform *uniform = &uniforms->of_material[i];
        if (uniform->kind == KIND_SAMPLER && uniform->slot < unit_count) {
            gl->Uniform1i(uniform->location, uniform->slot);
        }
    }
}

static void set_map_member(const pl_gl *gl, const pl_gl_material_uniform *uniform,
                           const pl_gpu_material *material) {
    pl_gpu_map map = pl_gpu_map_of(material, (plinth_slot)uniform->slot);
    const plinth_field *field = &map_members[uniform->row].field;
    if (uniform->kind == KIND_MAP_FLOATS) {
        set_floats(gl, uniform->location, pl_floats_of(&map, field), field->width);
    } else {
        int32_t value;
        memcpy(&value, (const char *)&map + field->offset, sizeof value);
        gl->Uniform1i(uniform->location, value);
    }
}

void pl_gl_set_material_uniforms(const pl_gl *gl, const plinth_gl_uniforms *uniforms,
                                 const pl_gpu_material *material) {
    const plinth_material *record = material->record;
    for (size_t i = 0; i < uniforms->material_count; i++) {
        const pl_gl_material_uniform *uniform = &uniforms->of_material[i];
        if (uniform->kind == KIND_VALUE) {
            const plinth_field *field = &pl_material_values[uniform->row].field;
            set_floats(gl, uniform->location, pl_gpu_value(record, field), field->width);
        } else if (uniform->kind == KIND_FLAG) {
            gl->Uniform1i(uniform->location, pl_gpu_flag(record, uniform->row));
        } else if (uniform->kind == KIND_UV_TRANSFORM) {
            set_floats(gl, uniform->location, pl_gpu_uv_transform(record), 9);
        } else if (uniform->kind != KIND_SAMPLER) {
            set_map_member(gl, uniform, material);
        }
    }
}

void pl_gl_set_matrices(const pl_gl *gl, const plinth_gl_uniforms *uniforms,
                        const pl_gpu_placement *placement) {
    set_floats(gl, uniforms->of_draw[PL_GL_MESH_TO_WORLD], placement->mesh_to_world, 16);
    set_floats(gl, uniforms->of_draw[PL_GL_NORMAL_TO_WORLD], placement->normal_to_world, 9);
}
