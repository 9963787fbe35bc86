/* Inflates UASTC's levels or decodes ETC1S's slices, side by side. */
#include "image/blocks/basis/source.h"

#include "base/memory.h"
#include "image/blocks/basis/uastc.h"

#define BLOCKS_PER_WORKER 8192

bool pl_run_basis_tasks(pl_basis_source *source, size_t count, pl_task_fn *run, void *context) {
    pl_load *load = source->decoding->load;
    if (source->worker_count > 1) {
        pl_run_tasks(load, source->worker_count, count, run, context);
    } else {
        for (size_t task = 0; task < count && !pl_failed(load); task++) {
            run(context, task, 0);
        }
    }
    return !pl_failed(load) &&
           (!atomic_load(&source->is_damaged) ||
            pl_refuse_image(source->decoding, PLINTH_ERROR_DATA, "its %s data is damaged",
                            source->container->basis == PL_BASIS_ETC1S ? "ETC1S" : "UASTC"));
}

static pl_span stored_bytes(const pl_basis_source *source, size_t level) {
    const pl_stored_level *stored = &source->container->levels[level];
    return (pl_span){source->decoding->bytes.start + stored->offset, (size_t)stored->size};
}

static bool inflate_uastc(void *context, size_t task, uint32_t worker) {
    (void)worker;
    pl_basis_source *source = context;
    const pl_basis_level *level = &source->levels[task];
    if (!pl_inflate_level(source->decoding, source->container, (uint32_t)task, level->memory,
                          level->block_count * PL_UASTC_BLOCK_SIZE)) {
        atomic_store(&source->is_damaged, true);
    }
    return !pl_failed(source->decoding->load);
}

static size_t slices_per_face(const pl_container *container) {
    return container->basis_channels == PL_BASIS_RGB || container->basis_channels == PL_BASIS_RRR
               ? 1
               : 2;
}

/* A task is the colour or the alpha of a level. Its faces go in turn, as a video's frames must. */
static bool decode_slices(void *context, size_t task, uint32_t worker) {
    (void)worker;
    pl_basis_source *source = context;
    const pl_container *container = source->container;
    size_t index = task / slices_per_face(container), which = task % slices_per_face(container);
    const pl_basis_level *level = &source->levels[index];
    size_t faces = (size_t)pl_times_faces(container, 1), per_face = level->columns * level->rows;
    for (size_t face = 0; face < faces && !atomic_load(&source->is_damaged); face++) {
        pl_etc1s_indices *blocks = (pl_etc1s_indices *)level->slices[which] + face * per_face;
        const pl_lz_slice slice = {.level = stored_bytes(source, index),
                                   .image = index * faces + face,
                                   .is_alpha = which == 1,
                                   .columns = level->columns,
                                   .rows = level->rows,
                                   .previous = face >= container->face_count
                                                   ? blocks - container->face_count * per_face
                                                   : NULL};
        if (!pl_decode_lz_slice(&source->lz, &slice, blocks)) {
            atomic_store(&source->is_damaged, true);
        }
    }
    return true;
}

static bool prepare_level(pl_basis_source *source, uint32_t index) {
    const pl_container *container = source->container;
    pl_load *load = source->decoding->load;
    pl_basis_level *level = &source->levels[index];
    pl_stored_level shape = container->levels[index];
    level->columns = (size_t)(shape.row_stride / PL_UASTC_BLOCK_SIZE);
    level->rows = (size_t)(shape.face_stride / shape.row_stride);
    uint64_t count = pl_times_faces(container, shape.face_stride / PL_UASTC_BLOCK_SIZE);
    level->block_count = (size_t)PL_MIN(count, SIZE_MAX);
    if (container->packing == PL_PACKING_NONE) {
        level->uastc = (const uint8_t *)stored_bytes(source, index).start;
        return true;
    }
    if (container->basis == PL_BASIS_UASTC) {
        level->uastc = level->memory = pl_allocate(load, level->block_count, PL_UASTC_BLOCK_SIZE);
        return level->memory != NULL;
    }
    size_t slices = slices_per_face(container);
    level->memory = pl_allocate(load, level->block_count, slices * sizeof(pl_etc1s_indices));
    for (size_t i = 0; level->memory && i < slices; i++) {
        level->slices[i] = (const pl_etc1s_indices *)level->memory + i * level->block_count;
    }
    return level->memory != NULL;
}

bool pl_open_basis(pl_basis_source *source) {
    pl_decoding *decoding = source->decoding;
    const pl_container *container = source->container;
    uint32_t count = container->level_count;
    if (container->basis == PL_BASIS_ETC1S) {
        pl_span data = {decoding->bytes.start + container->global_offset,
                        (size_t)container->global_size};
        if (!pl_read_basis_lz(decoding->load, data, pl_times_faces(container, count),
                              &source->lz)) {
            return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "its ETC1S codebooks are damaged");
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!prepare_level(source, i)) {
            return false;
        }
    }
    source->worker_count =
        decoding->has_threads
            ? pl_worker_count(decoding->load, source->levels[0].block_count, BLOCKS_PER_WORKER)
            : 1;
    if (container->basis == PL_BASIS_ETC1S) {
        return pl_run_basis_tasks(source, count * slices_per_face(container), decode_slices,
                                  source);
    }
    return container->packing == PL_PACKING_NONE ||
           pl_run_basis_tasks(source, count, inflate_uastc, source);
}

void pl_close_basis(pl_basis_source *source) {
    pl_release_basis_lz(source->decoding->load, &source->lz);
    for (size_t i = 0; i < PL_MOST_LEVELS; i++) {
        pl_release(source->decoding->load, source->levels[i].memory);
    }
}

/* As in other files, two channels get a blue of 0, or a normal's z. */
static void place_two_channels(const pl_basis_source *source, pl_tile *tile) {
    size_t second = source->container->basis_channels == PL_BASIS_RRRG ? 3 : 1;
    for (size_t i = 0; i < PL_BLOCK_PIXELS; i++) {
        uint8_t *pixel = tile->pixels[i];
        pixel[1] = pixel[second];
        pixel[2] =
            source->container->storage.holds_normals ? pl_normal_blue(pixel[0], pixel[1]) : 0;
        pixel[3] = 255;
    }
}

bool pl_decode_basis_block(const pl_basis_source *source, const pl_basis_level *level, size_t block,
                           pl_tile *tile) {
    if (!level->uastc) {
        pl_decode_etc1s(pl_etc1s_block_at(source, level->slices[0], block),
                        pl_etc1s_block_at(source, level->slices[1], block), tile);
    } else if (!pl_decode_uastc(level->uastc + block * PL_UASTC_BLOCK_SIZE, tile)) {
        return false;
    }
    if (source->container->basis_channels >= PL_BASIS_RRRG) {
        place_two_channels(source, tile);
    }
    return true;
}
