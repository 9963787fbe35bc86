/* A <source> is an array, and an accessor that says how to read it as items of a few values. */
#ifndef PL_FORMATS_COLLADA_ACCESSORS_H
#define PL_FORMATS_COLLADA_ACCESSORS_H

#include "formats/collada/document.h"

/* All of its items lie within its array. */
typedef struct pl_dae_accessor {
    pl_xml_element *array;
    const float *numbers; /* of the array, if it has numbers: NaN for a word that is none */
    const pl_span *words; /* of the array, if it has names */
    size_t offset, stride;
    uint32_t count;
    size_t width;     /* how many values of an item count: unnamed params don't */
    size_t places[4]; /* of the first of those, in the item */
    /* How many values there are from the first that counts to the item's end. Matrices and keys go
     * by this, since exporters name only one of their numbers. */
    size_t run_size;
    /* For geometry/read.c: which reading last used it, and where its items start in each channel.
     */
    uint32_t reading;
    uint32_t firsts[PL_JOINTS + 1];
} pl_dae_accessor;

/* The first <input> with this semantic among the children. */
pl_xml_element *pl_dae_input(const pl_xml_element *parent, const char *semantic);

/* That of an <input>'s source, if it has what is asked for. Otherwise NULL, with a warning unless
 * the input is NULL. A source with no accessor has items of `usual_width` numbers. */
pl_dae_accessor *pl_dae_numbers_of(pl_dae *dae, const pl_xml_element *input, size_t usual_width);
pl_dae_accessor *pl_dae_names_of(pl_dae *dae, const pl_xml_element *input);

static inline const float *pl_dae_item(const pl_dae_accessor *accessor, size_t index) {
    return accessor->numbers + accessor->offset + index * accessor->stride;
}

static inline const float *pl_dae_run_of(const pl_dae_accessor *accessor, size_t index) {
    return pl_dae_item(accessor, index) + accessor->places[0];
}

/* One of an item's first four values; 0 if it has fewer. */
static inline float pl_dae_value(const pl_dae_accessor *accessor, size_t index, size_t component) {
    return component < accessor->width ? pl_dae_item(accessor, index)[accessor->places[component]]
                                       : 0;
}

static inline pl_vector pl_dae_vector(const pl_dae_accessor *accessor, size_t index) {
    return (pl_vector){pl_dae_value(accessor, index, 0), pl_dae_value(accessor, index, 1),
                       pl_dae_value(accessor, index, 2)};
}

static inline pl_span pl_dae_word(const pl_dae_accessor *accessor, size_t index) {
    return accessor->words[accessor->offset + index * accessor->stride + accessor->places[0]];
}

#endif
