/* A PLY file is one mesh, with a material for each texture that its faces use. */
#include "formats/ply/model.h"

static plinth_material *add_textured_material(pl_ply_model *model, pl_ply_texture stated) {
    pl_materials *materials = &model->builder->materials;
    pl_wanted wanted = {pl_span_of(stated.name), .is_image = true};
    const pl_found *found = pl_find_file(model->load, &materials->finder, wanted);
    plinth_material *material = pl_add_material(materials, wanted.name);
    plinth_texture texture = pl_default_texture(PLINTH_SLOT_DIFFUSE);
    texture.image = found && material ? pl_add_image(materials, wanted.name, found) : NULL;
    bool done = texture.image && pl_set_textures(materials, material, &texture, 1) &&
                pl_warn_of_find(&materials->finder, wanted, found, "missing-texture",
                                pl_model_line(model->load, stated.line));
    return done ? material : NULL;
}

bool pl_ply_add_run(pl_ply_model *model, plinth_topology topology, double texture, pl_run run) {
    size_t count = model->header.textures.count;
    size_t index = texture >= 0 && texture < (double)count ? (size_t)texture : count;
    pl_ply_surface *surface = &model->surfaces[index];
    if (!surface->material) {
        surface->material = index < count
                                ? add_textured_material(model, model->header.textures.items[index])
                                : pl_add_material(&model->builder->materials, pl_span_of(""));
    }
    if (surface->material && surface->parts[topology] == 0) {
        surface->parts[topology] =
            pl_add_part(model->builder, model->source, model->mesh, surface->material, topology) +
            1;
    }
    run.part = surface->parts[topology] - 1;
    return run.part != PL_NONE && pl_add_run(model->load, model->source, run);
}
