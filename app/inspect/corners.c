/* Orders parts by where they lie in their buffers. */
#include "inspect/corners.h"

int compare_ranges(const plinth_part *a, const plinth_part *b) {
    const size_t keys[][2] = {{a->buffers->index, b->buffers->index},
                              {a->first_vertex, b->first_vertex},
                              {a->first_index, b->first_index}};
    size_t i = 0;
    while (i + 1 < sizeof keys / sizeof *keys && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}
