/* Adds up the bytes of a scene and of its output, by geometry, animation and textures. */
#include "write/gltf/sizes.h"

#include "scene/rigs.h"
#include "write/images/gpu_size.h"

/* An array that several records point to counts once. */
typedef struct tally {
    pl_load *load;
    pl_table seen;
    uint64_t size;
} tally;

static void count_once(tally *sum, const void *array, size_t count, size_t item_size) {
    uint32_t *seen = array ? pl_table_place(sum->load, &sum->seen, 0, PL_KEY_OF(array)) : NULL;
    if (seen && *seen == PL_NONE) {
        *seen = 0;
        sum->size += (uint64_t)count * item_size;
    }
}

static void count_customs(tally *sum, const plinth_custom_attribute *const *list, size_t count,
                          size_t value_count) {
    for (size_t i = 0; i < count; i++) {
        count_once(sum, list[i]->values, value_count, list[i]->width * sizeof(float));
    }
}

static void count_part(tally *sum, const plinth_part *part) {
    count_customs(sum, part->custom_attributes, part->custom_attribute_count, part->vertex_count);
    for (size_t i = 0; i < part->morph_count; i++) {
        for (size_t k = 0; k < part->morphs[i]->deltas_count; k++) {
            const plinth_deltas *deltas = part->morphs[i]->deltas[k];
            count_once(sum, deltas->values, deltas->count, deltas->width * sizeof(float));
            count_once(sum, deltas->vertices, deltas->count, sizeof *deltas->vertices);
        }
    }
}

static uint64_t size_of_geometry(pl_load *load, const plinth_scene *scene) {
    tally sum = {.load = load};
    for (size_t i = 0; i < scene->buffers_count; i++) {
        const plinth_buffers *buffers = scene->buffers[i];
        sum.size += (uint64_t)buffers->index_count * buffers->index_size;
        for (size_t k = 0; k < buffers->stream_count; k++) {
            sum.size += (uint64_t)buffers->vertex_count * buffers->streams[k]->stride;
        }
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t k = 0; k < scene->meshes[i]->part_count; k++) {
            count_part(&sum, scene->meshes[i]->parts[k]);
        }
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        sum.size += scene->skins[i]->joint_count * sizeof(float[16]);
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        sum.size += node->instance_count > 1 ? node->instance_count * sizeof(float[16]) : 0;
        count_customs(&sum, node->instance_attributes, node->instance_attribute_count,
                      node->instance_count);
    }
    return sum.size;
}

static void count_tracks(tally *sum, const plinth_track *const *tracks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const plinth_track *track = tracks[i];
        count_once(sum, track->times, track->key_count, sizeof(float));
        count_once(sum, track->values, track->key_count * pl_values_per_key(track),
                   track->width * sizeof(float));
    }
}

static plinth_sizes sizes_of_scene(pl_load *load, const plinth_scene *scene) {
    tally keys = {.load = load};
    for (size_t i = 0; i < scene->animation_count; i++) {
        const plinth_animation *animation = scene->animations[i];
        count_tracks(&keys, animation->tracks, animation->track_count);
        count_tracks(&keys, animation->value_tracks, animation->value_track_count);
    }
    plinth_sizes sizes = {size_of_geometry(load, scene), keys.size, 0};
    for (size_t i = 0; i < scene->image_count; i++) {
        sizes.textures += pl_gpu_size_of_image(load, scene->images[i]);
    }
    return sizes;
}

bool pl_report_sizes(pl_writer *writer, const pl_destination *destination, uint64_t size) {
    if (!writer->options->report) {
        return true;
    }
    bool is_base64 = destination->is_json && !destination->buffer.write;
    uint64_t thirds = is_base64 ? 4 : 3;
    plinth_size_report report = {
        .written = {.animation = writer->stored_sizes[PL_ANIMATION] * thirds / 3 +
                                 writer->animation_text_size,
                    .textures = writer->stored_sizes[PL_TEXTURES] * thirds / 3},
        .gpu_before = sizes_of_scene(writer->load, writer->scene),
        .gpu_after = {writer->decoded_sizes[PL_GEOMETRY], writer->decoded_sizes[PL_ANIMATION], 0}};
    size += destination->is_json && !is_base64 ? writer->binary_size : 0;
    report.written.geometry = size - report.written.animation - report.written.textures;
    for (size_t i = 0; i < writer->maps->used_images.count; i++) {
        report.gpu_after.textures += writer->maps->used_images.items[i]->gpu_size;
    }
    if (!pl_failed(writer->load)) {
        writer->options->report(writer->options->report_user, &report);
    }
    return !pl_failed(writer->load);
}
