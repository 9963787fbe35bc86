/* Which files go to Assimp, and the order of the work on them. */
#include "formats/reader.h"

#include "assimp/endings.h"
#include "assimp/import.h"
#include "assimp/process/parse.h"
#include "assimp/xml.h"
#include "formats/signatures.h"

#include <plinth/assimp.h>
#include <stdio.h>

static bool recognizes(pl_span start, uint64_t file_size) {
    (void)file_size;
    return pl_identify_assimp_format(start) != NULL;
}

/* Assimp goes by the extension first, so it is given the one that the content calls for. It never
 * sees the folder, so that the names it asks for are as the model states them. */
static char *name_for_assimp(pl_load *load, const char *path, pl_span bytes) {
    pl_span name = pl_path_name(pl_path_without_gz(pl_span_of(path)));
    size_t capacity = name.size + sizeof ".3ds";
    char *text = pl_scratch_record(load, capacity, 1);
    const char *extension = pl_identify_assimp_format(bytes);
    if (text) {
        snprintf(text, capacity, "%.*s%s%s", (int)name.size, name.start, extension ? "." : "",
                 extension ? extension : "");
    }
    return text;
}

/* A format is called by its extension. */
static bool name_format(pl_builder *builder, const char *name) {
    char *extension = pl_scratch_string(builder->load, pl_path_suffix(pl_span_of(name)));
    for (char *letter = extension; letter && *letter; letter++) {
        *letter = pl_ascii_lower(*letter);
    }
    builder->format = extension ? pl_scene_string(builder->load, pl_span_of(extension)) : NULL;
    return builder->format != NULL;
}

/* Assimp claims these, but reads only Blender's old files, and only STEP files that are IFC. */
static const char *advice_for(pl_span extension) {
    return pl_span_is(extension, "blend")            ? "export it from Blender as glTF (.glb)"
           : pl_span_is_among(extension, "step stp") ? "STEP holds curved solids, so export a mesh "
                                                       "from a CAD program, as glTF, OBJ or STL"
                                                     : "export it again, best as glTF or FBX";
}

static bool read_whole_model(pl_load *load, const pl_file *file, pl_assimp_model *model) {
    size_t size = (size_t)PL_MIN(file->size, SIZE_MAX);
    char *bytes = pl_allocate(load, size, 1);
    if (!bytes || !pl_file_read(load, file, 0, bytes, size)) {
        return false;
    }
    model->bytes = (pl_span){bytes, size};
    model->name = name_for_assimp(load, file->path, model->bytes);
    if (!model->name) {
        return false;
    }
    pl_span extension = pl_path_suffix(pl_span_of(model->name));
    model->advice = advice_for(extension);
    return pl_assimp_check_ending(load, extension, model->bytes) &&
           pl_prepare_xml(load, &model->bytes);
}

static bool read_asset(pl_builder *builder, const pl_assimp_copy *copy) {
    pl_load *load = builder->load;
    pl_span generator = pl_assimp_span(&copy->generator);
    pl_span copyright = pl_assimp_span(&copy->copyright);
    builder->asset.generator = generator.size > 0 ? pl_scene_string(load, generator) : NULL;
    builder->asset.copyright = copyright.size > 0 ? pl_scene_string(load, copyright) : NULL;
    return !pl_failed(load);
}

static bool read_model(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_assimp_library library;
    pl_assimp_model model;
    if (!pl_assimp_open_library(load, &library) || !read_whole_model(load, file, &model)) {
        return false;
    }
    pl_assimp_copy copy = {0};
    bool is_parsed = pl_assimp_parse(load, &builder->materials.finder, &library, model, &copy);
    pl_release(load, (void *)model.bytes.start);
    bool is_imported = is_parsed && name_format(builder, model.name) &&
                       read_asset(builder, &copy) && pl_assimp_import_scene(builder, &copy.scene);
    pl_assimp_release_copy(load, &copy);
    return is_imported;
}

const plinth_reader *plinth_assimp_reader(void) {
    static const plinth_reader reader = {
        .name = "assimp",
        .title = "3DS, DirectX .x and Assimp's other formats",
        .extensions = "3d 3ds ac ac3d acc amf ase ask assbin b3d blend bsp bvh cob csm dxf "
                      "enff hmp ifc ifczip iqm irr irrmesh lwo lws lxo md2 md3 md5anim "
                      "md5camera md5mesh mdc mdl mesh mot ms3d ndo nff ogex pk3 pmx prj q3o "
                      "q3s raw scn sib smd step stp ter uc vta x x3d x3db xgl xml zgl",
        .recognizes = recognizes,
        .read = read_model,
    };
    /* The reader works on libplinth's internal records, which any version may change. */
    return strcmp(plinth_version(), PLINTH_VERSION) == 0 ? &reader : NULL;
}
