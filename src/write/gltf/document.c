/* Writes the document's own members, and calls on the files that write its lists. */
#include "write/gltf/document.h"

#include "write/cook/cook.h"
#include "write/gltf/hierarchy.h"
#include "write/gltf/levels.h"
#include "write/gltf/lights.h"
#include "write/gltf/metadata.h"
#include "write/gltf/views.h"
#include "write/images/maps.h"

#include <stdio.h>

static void keep_chunk(void *user, const char *bytes, size_t size) {
    pl_text_buffer *buffer = user;
    char *copy = pl_scratch_record(buffer->load, size, 1);
    if (copy) {
        (void)PL_APPEND(buffer->load, &buffer->chunks, (pl_span){memcpy(copy, bytes, size), size});
    }
}

static void begin_text(pl_load *load, pl_text_buffer *buffer, bool is_indented, unsigned depth) {
    buffer->load = load;
    buffer->json = (pl_json_writer){
        .sink = keep_chunk, .user = buffer, .line_levels = is_indented ? 2 : 0, .depth = depth};
}

/* For a list whose items were written apart from the document. */
static void insert_list(pl_writer *writer, const char *key, pl_text_buffer *items) {
    if (items->item_count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, key);
    pl_json_finish(writer->json);
    pl_json_finish(&items->json);
    for (size_t i = 0; i < items->chunks.count; i++) {
        (void)PL_APPEND(writer->load, &writer->document.chunks, items->chunks.items[i]);
    }
    writer->json->after_value = true;
    pl_json_end_array(writer->json);
}

/* The program that made the model keeps its credit, however often the model is converted. */
static void write_generator(pl_writer *writer, const char *stated) {
    static const char own[] = "plinth " PLINTH_VERSION, link[] = ", from ";
    if (stated && pl_span_starts_with(pl_span_of(stated), pl_span_of("plinth "))) {
        stated = strstr(stated, link) ? strstr(stated, link) + strlen(link) : NULL;
    }
    size_t size = stated ? sizeof own + sizeof link + strlen(stated) : 0;
    char *both = stated ? pl_scratch_record(writer->load, size, 1) : NULL;
    if (both) {
        snprintf(both, size, "%s%s%s", own, link, stated);
    }
    pl_json_put_string(writer->json, "generator", both ? both : own);
}

static void write_asset(pl_writer *writer, const plinth_asset *asset) {
    pl_json_begin_object(writer->json, "asset");
    pl_json_put_string(writer->json, "version", "2.0");
    write_generator(writer, asset->generator);
    if (asset->copyright) {
        pl_json_put_string(writer->json, "copyright", asset->copyright);
    }
    pl_end_with_text(&(pl_object){.writer = writer}, asset->extensions, asset->extras);
}

static void write_variants(pl_object *root) {
    pl_writer *writer = root->writer;
    if (writer->scene->variant_count == 0) {
        return;
    }
    pl_begin_extension(root, "KHR_materials_variants");
    pl_json_begin_array(writer->json, "variants");
    for (size_t i = 0; i < writer->scene->variant_count; i++) {
        const plinth_variant *variant = writer->scene->variants[i];
        pl_object object = pl_begin_item(writer, variant->name);
        pl_end_with_text(&object, variant->extensions, variant->extras);
    }
    pl_json_end_array(writer->json);
    pl_json_end_object(writer->json);
}

static uint64_t size_of_texts(pl_writer *writer) {
    return pl_json_finish(writer->json) + pl_json_finish(&writer->accessors.json);
}

bool pl_write_document(pl_writer *writer, bool is_indented) {
    const plinth_asset *asset = writer->scene->asset;
    writer->json = &writer->document.json;
    begin_text(writer->load, &writer->document, is_indented, 0);
    begin_text(writer->load, &writer->accessors, is_indented, 2);
    if (!pl_list_kept_extensions(writer)) {
        return false;
    }
    pl_begin_stage(writer->load, 0, 0.25F);
    if (writer->options->compress) {
        writer->cooking = pl_cook(writer->load, writer->scene, writer->options);
        if (!writer->cooking) {
            return false;
        }
    }
    pl_begin_stage(writer->load, writer->cooking ? 0.25F : 0, 0.55F);
    writer->maps = pl_plan_maps(writer->load, writer->scene,
                                &(pl_map_rules){.format = "glTF", .options = writer->options});
    if (!writer->maps || !pl_plan_lights(writer) || !pl_plan_levels(writer) ||
        !pl_plan_hierarchy(writer)) {
        return false;
    }
    pl_object root = pl_begin_item(writer, NULL);
    write_asset(writer, asset);
    pl_write_scenes(writer);
    pl_write_nodes(writer);
    pl_write_meshes(writer);
    pl_write_materials(writer);
    writer->content = PL_TEXTURES;
    pl_write_textures(writer);
    writer->content = PL_GEOMETRY;
    pl_write_cameras(writer);
    pl_write_skins(writer);
    writer->content = PL_ANIMATION;
    uint64_t size_before = size_of_texts(writer);
    pl_write_animations(writer);
    writer->animation_text_size = size_of_texts(writer) - size_before;
    insert_list(writer, "accessors", &writer->accessors);
    pl_begin_stage(writer->load, 0.55F, 0.6F);
    if (!pl_write_views(writer)) {
        return false;
    }
    pl_write_lights(&root);
    write_variants(&root);
    pl_write_text(&root, asset->file_extensions, asset->file_extras);
    pl_declare_extensions(writer);
    if (writer->binary_size > 0) {
        pl_json_begin_array(writer->json, "buffers");
        pl_json_begin_object(writer->json, NULL);
        pl_json_put_integer(writer->json, "byteLength", writer->binary_size);
    }
    pl_json_finish(writer->json);
    return !pl_failed(writer->load);
}
