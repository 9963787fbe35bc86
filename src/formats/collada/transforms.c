/* The matrix of each kind of transform element. */
#include "formats/collada/transforms.h"

#include "base/math/numbers.h"

static pl_vector vector_at(const double *numbers) {
    return (pl_vector){numbers[0], numbers[1], numbers[2]};
}

static pl_affine of_translate(const double *numbers) {
    pl_affine matrix = pl_affine_identity();
    matrix.translation = vector_at(numbers);
    return matrix;
}

static pl_affine of_rotate(const double *numbers) {
    return pl_affine_rotation(vector_at(numbers), numbers[3]);
}

static pl_affine of_scale(const double *numbers) {
    return (pl_affine){{numbers[0], 0, 0}, {0, numbers[1], 0}, {0, 0, numbers[2]}, {0, 0, 0}};
}

/* An eye, the point that its -z axis aims at, and roughly where its +y axis points. */
static pl_affine of_lookat(const double *numbers) {
    pl_vector eye = vector_at(numbers);
    pl_vector back = pl_unit_or(pl_minus(eye, vector_at(numbers + 3)), (pl_vector){0, 0, 1});
    pl_vector other_up = fabs(back.y) < 0.5 ? (pl_vector){0, 1, 0} : (pl_vector){0, 0, -1};
    pl_vector right = pl_unit_or(pl_cross(vector_at(numbers + 6), back),
                                 pl_unit_or(pl_cross(other_up, back), other_up));
    return (pl_affine){right, pl_cross(back, right), back, eye};
}

/* As in RenderMan: points slide along the second axis, by as much as turns the first axis toward it
 * through the angle. */
static pl_affine of_skew(const double *numbers) {
    pl_affine matrix = pl_affine_identity();
    pl_vector turned = vector_at(numbers + 1);
    pl_vector along = pl_unit_or(vector_at(numbers + 4), matrix.translation);
    double run = pl_dot(turned, along);
    pl_vector across = pl_minus(turned, pl_scaled(along, run));
    double rise = pl_length(across);
    pl_angle angle = pl_angle_of(numbers[0]);
    double new_rise = rise * angle.cosine - run * angle.sine;
    if (rise > 0 && new_rise > 0) {
        double slope = (run * angle.cosine + rise * angle.sine) / new_rise - run / rise;
        matrix.x = pl_plus(matrix.x, pl_scaled(along, slope * across.x / rise));
        matrix.y = pl_plus(matrix.y, pl_scaled(along, slope * across.y / rise));
        matrix.z = pl_plus(matrix.z, pl_scaled(along, slope * across.z / rise));
    }
    return matrix;
}

bool pl_dae_read_step(pl_dae *dae, const pl_xml_element *element, pl_dae_step *step) {
    static const struct {
        const char *name;
        size_t count;
        pl_affine (*matrix_of)(const double *numbers);
    } kinds[] = {{"matrix", 16, pl_affine_from_rows},
                 {"translate", 3, of_translate},
                 {"rotate", 4, of_rotate},
                 {"scale", 3, of_scale},
                 {"lookat", 9, of_lookat},
                 {"skew", 7, of_skew},
                 {"bind_shape_matrix", 16, pl_affine_from_rows}};
    size_t kind = 0;
    while (kind < PL_COUNT_OF(kinds) && !pl_dae_is(element, kinds[kind].name)) {
        kind++;
    }
    if (kind == PL_COUNT_OF(kinds)) {
        return false;
    }
    pl_dae_values values = pl_dae_values_of(dae, element);
    bool is_sound = values.count >= kinds[kind].count;
    for (size_t i = 0; is_sound && i < kinds[kind].count; i++) {
        is_sound = isfinite(values.numbers[i]);
    }
    if (!is_sound) {
        PL_DAE_WARN(dae, "bad-transform", element,
                    "a <%s> doesn't hold %zu numbers, so it is left out", element->name,
                    kinds[kind].count);
    }
    *step = (pl_dae_step){kinds[kind].matrix_of, values.numbers};
    return is_sound;
}

void pl_dae_mend_blenders_order(pl_dae_step *steps, size_t count) {
    if (count == 5 && steps[0].matrix_of == of_scale && steps[4].matrix_of == of_translate) {
        pl_dae_step scale = steps[0];
        steps[0] = steps[4];
        steps[4] = scale;
    }
}

pl_affine pl_dae_multiply_steps(const pl_dae_step *steps, size_t count) {
    pl_affine product = count > 0 ? steps->matrix_of(steps->numbers) : pl_affine_identity();
    for (size_t i = 1; i < count; i++) {
        pl_affine next = steps[i].matrix_of(steps[i].numbers);
        product = pl_affine_product(&product, &next);
    }
    return product;
}
