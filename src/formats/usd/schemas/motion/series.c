/* Reads the samples, and blends one item at a time. */
#include "formats/usd/schemas/motion/series.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "formats/usd/schemas/motion/motions.h"
#include "scene/pose/keys.h"

bool pl_usd_read_series(pl_usd *usd, const pl_usd_attribute *attribute, pl_usd_element element,
                        uint32_t width, pl_usd_series *series) {
    const pl_usd_samples *stated = &attribute->samples;
    size_t count = PL_MAX(stated->count, 1);
    pl_usd_array *samples = pl_scratch_record(usd->load, count, sizeof *samples);
    for (size_t i = 0; samples && i < count; i++) {
        samples[i] = (pl_usd_array){
            .value = stated->count > 0 ? stated->values[i] : attribute->value, .element = element};
    }
    if (!samples || !pl_usd_read_arrays(usd->load, samples, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        pl_usd_require_width(usd->load, &samples[i], width);
    }
    *series = (pl_usd_series){*attribute, samples, false};
    return true;
}

static bool read_item(const pl_usd_array *sample, uint32_t item, float out[4]) {
    if (item >= sample->count) {
        return false;
    }
    memcpy(out, sample->floats + (size_t)item * sample->width, sample->width * sizeof *out);
    if (!pl_are_finite(out, sample->width)) {
        return false;
    }
    if (sample->width == 4) {
        pl_normalize_quaternion(out);
    }
    return true;
}

bool pl_usd_series_at(const pl_usd_series *series, double time, uint32_t item, float *out) {
    pl_usd_blend blend = pl_usd_blend_at(&series->attribute, time);
    const pl_usd_array *sample = series->samples ? &series->samples[blend.sample] : NULL;
    float from[4];
    float to[4];
    if (!sample || !read_item(sample, item, from)) {
        return false;
    }
    if (blend.share > 0 && !series->is_held && sample[1].count == sample->count &&
        read_item(sample + 1, item, to)) {
        if (sample->width == 4) {
            pl_slerp(from, to, (float)blend.share, from);
        } else {
            pl_mix(from, to, (float)blend.share, sample->width, from);
        }
    }
    memcpy(out, from, sample->width * sizeof *out);
    return true;
}

bool pl_usd_read_poses(pl_usd *usd, const pl_usd_prim *prim, const char *const names[3],
                       pl_usd_poses *poses) {
    for (uint32_t i = 0; i < 3; i++) {
        poses->attributes[i] = pl_usd_get(&usd->stage, prim, names[i]);
        if (!pl_usd_read_series(usd, &poses->attributes[i], PL_USD_FLOATS, i == 1 ? 4 : 3,
                                &poses->parts[i])) {
            return false;
        }
    }
    return true;
}

void pl_usd_pose_at(const pl_usd_poses *poses, double time, uint32_t item, plinth_transform *pose) {
    pl_usd_series_at(&poses->parts[0], time, item, pose->translation);
    pl_usd_series_at(&poses->parts[1], time, item, pose->rotation);
    pl_usd_series_at(&poses->parts[2], time, item, pose->scale);
}

static void evaluate_pose(const pl_usd *usd, const pl_usd_motion *motion, double time,
                          float *values) {
    (void)usd;
    plinth_transform pose = motion->subject.node->transform;
    pl_usd_pose_at(motion->data, time, motion->element, &pose);
    pl_usd_write_transform(&pose, values);
}

bool pl_usd_follow_poses(pl_usd *usd, plinth_node *node, const pl_usd_poses *poses, uint32_t item) {
    plinth_transform pose = node->transform;
    pl_usd_pose_at(poses, usd->rest, item, &pose);
    pl_usd_pose_node(usd, node, &pose);
    return pl_usd_add_motion(usd, (pl_usd_motion){.subject = {.node = node},
                                                  .evaluate = evaluate_pose,
                                                  .data = poses,
                                                  .element = item,
                                                  .attributes = poses->attributes,
                                                  .attribute_count = 3,
                                                  .is_linear = true});
}
