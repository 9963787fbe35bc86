/* Which files go to Assimp, and the order of the work on them. */
#include "formats/reader.h"

#include "assimp/files.h"
#include "assimp/import.h"
#include "formats/signatures.h"

#include <plinth/assimp.h>
#include <stdio.h>

static bool recognizes(pl_span start, uint64_t file_size) {
    (void)file_size;
    return pl_identify_assimp_format(start) != NULL;
}

/* Assimp goes by the extension first, so it is given the one that the content calls for. It never
 * sees the folder, so that the names it asks for are as the model states them. */
static char *name_for_assimp(pl_load *load, const pl_file *file) {
    char sample[PL_SAMPLE_SIZE];
    pl_span start = {sample, (size_t)PL_MIN(file->size, sizeof sample)};
    pl_span name = pl_path_name(pl_span_of(file->path));
    size_t capacity = name.size + sizeof ".dae";
    char *text = pl_scratch_record(load, capacity, 1);
    if (!text || !pl_file_read(load, file, 0, sample, start.size)) {
        return NULL;
    }
    const char *extension = pl_identify_assimp_format(start);
    snprintf(text, capacity, "%.*s%s%s", (int)name.size, name.start, extension ? "." : "",
             extension ? extension : "");
    return text;
}

static bool is_collada(const struct aiMetadata *facts) {
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (pl_span_is(pl_assimp_span(&facts->mKeys[i]), "sourceasset_format") &&
            facts->mValues[i].mType == AI_AISTRING) {
            return pl_span_is(pl_assimp_span(facts->mValues[i].mData), "collada importer");
        }
    }
    return false;
}

/* A format is called by its extension, but Collada has several. */
static bool name_format(pl_assimp_import *import, char *name) {
    for (char *letter = name; *letter; letter++) {
        *letter = pl_ascii_lower(*letter);
    }
    pl_span extension = pl_path_suffix(pl_span_of(name));
    import->builder->format =
        is_collada(import->scene->mMetaData) ? "collada" : pl_scene_string(import->load, extension);
    return import->builder->format != NULL;
}

static bool convert(pl_assimp_import *import) {
    const struct aiScene *scene = import->scene;
    if (!scene->mRootNode) {
        return pl_fail(import->load, PLINTH_ERROR_EMPTY, pl_whole_model(import->load),
                       "Assimp finds no scene in the file");
    }
    import->materials =
        pl_scratch_record(import->load, (size_t)scene->mNumMaterials + 1, sizeof(void *));
    import->embedded_images = pl_scratch_record(import->load, scene->mNumTextures, sizeof(void *));
    return !pl_failed(import->load) && pl_assimp_add_nodes(import) &&
           pl_assimp_add_meshes(import) && pl_assimp_add_fixtures(import) &&
           pl_assimp_add_animations(import);
}

static const struct aiScene *parse(pl_assimp_import *import, const pl_file *file,
                                   const char *name) {
    if (!pl_span_is(pl_path_suffix(pl_span_of(name)), "dae")) {
        return pl_assimp_parse_file(import->builder, &import->library, file, name);
    }
    pl_file tidy;
    bool is_5_2 = import->library.major_version() == 5 && import->library.minor_version() == 2;
    if (!pl_tidy_collada(import->load, file, is_5_2, &tidy, &import->lenses)) {
        return NULL;
    }
    const struct aiScene *scene =
        pl_assimp_parse_file(import->builder, &import->library, &tidy, name);
    pl_release(import->load, (void *)tidy.bytes);
    return scene;
}

static bool read_model(pl_builder *builder, const pl_file *file) {
    pl_assimp_import import = {.load = builder->load, .builder = builder};
    char *name = name_for_assimp(import.load, file);
    if (!name || !pl_assimp_open_library(import.load, &import.library)) {
        return false;
    }
    import.scene = parse(&import, file, name);
    if (!import.scene) {
        return false;
    }
    bool converted = name_format(&import, name) && convert(&import);
    import.library.release_scene(import.scene);
    return converted;
}

const plinth_reader *plinth_assimp_reader(void) {
    static const plinth_reader reader = {
        .name = "assimp",
        .title = "Collada, 3DS, DirectX .x and Assimp's other formats",
        .extensions = "3d 3ds 3mf ac ac3d acc amf ase ask assbin b3d blend bsp bvh cob csm dae dxf "
                      "enff hmp ifc ifczip iqm irr irrmesh lwo lws lxo md2 md3 md5anim "
                      "md5camera md5mesh mdc mdl mesh mot ms3d ndo nff off ogex pk3 pmx prj q3o "
                      "q3s raw scn sib smd step stp ter uc vta x x3d x3db xgl xml zae zgl",
        .recognizes = recognizes,
        .read = read_model,
    };
    /* The reader works on libplinth's internal records, which any version may change. */
    return strcmp(plinth_version(), PLINTH_VERSION) == 0 ? &reader : NULL;
}
