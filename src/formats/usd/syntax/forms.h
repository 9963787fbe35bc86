/* What layer.c and values.c ask of the text and the crate form, and the help that they give both.
 * A function is called only for a value of its form whose type it can read. */
#ifndef PL_FORMATS_USD_SYNTAX_FORMS_H
#define PL_FORMATS_USD_SYNTAX_FORMS_H

#include "formats/usd/syntax/types.h"

/* Adds a spec at a path that has none. The caller links it to its parent. */
pl_usd_spec *pl_usd_add_spec(pl_usd_layer *layer, const pl_usd_path *path, uint64_t where);

/* pl_usd_spec_at, for a layer that is being opened. */
pl_usd_spec *pl_usd_find_spec(const pl_usd_layer *layer, const pl_usd_path *path);

/* Counts the effort of going through a spec's fields. */
bool pl_usd_count_search(const pl_usd_spec *spec);

/* The shape of the array's value if this layer's form is the one named, and its numbers can become
 * the array's elements. Otherwise its width is 0. */
pl_usd_shape pl_usd_shape_to_read(const pl_usd_array *array, bool is_crate);

/* Gives an array its block and its count, within the limits. */
bool pl_usd_allocate_array(pl_usd_array *array, uint64_t count);

bool pl_usda_open(pl_usd_layer *layer);
bool pl_usda_read_numbers(pl_usd_value value, pl_usd_element element, void *out);
bool pl_usda_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count);
const pl_usd_token *pl_usda_read_word(pl_usd_value value);
pl_usd_items pl_usda_read_items(pl_usd_value value);
pl_usd_list_op pl_usda_read_list_op(pl_usd_value value);
pl_usd_samples pl_usda_read_samples(pl_usd_value value); /* in the file's order */

bool pl_usdc_open(pl_usd_layer *layer);
void pl_usdc_release(pl_usd_layer *layer);
bool pl_usdc_read_numbers(pl_usd_value value, pl_usd_element element, void *out);
bool pl_usdc_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count);
const pl_usd_token *pl_usdc_read_word(pl_usd_value value);
pl_usd_items pl_usdc_read_items(pl_usd_value value);
pl_usd_items pl_usdc_read_sublayers(pl_usd_value paths, pl_usd_value offsets);
pl_usd_list_op pl_usdc_read_list_op(pl_usd_value value);
pl_usd_samples pl_usdc_read_samples(pl_usd_value value); /* in the file's order */

#endif
