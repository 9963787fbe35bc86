/* Writes variants of a generated shader to standard output, each followed by a form feed: with no
 * feature, with every one, and with random mixtures.
 * usage: shader_variants FILE */
#include "gpu/plan/plan.h"
#include "gpu/plan/variant.h"
#include "gpu/upload.h"

#include <stdio.h>

#define VARIANT_COUNT 4

int main(int count, char **arguments) {
    static char generated[1 << 20];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file || fread(generated, 1, sizeof generated - 1, file) == 0 || fclose(file) != 0) {
        return 1;
    }
    pl_load load;
    pl_gpu_text text = {0};
    pl_gpu_begin(&load, "test");
    uint32_t bits = 0;
    for (uint32_t i = 0; i < VARIANT_COUNT; i++, bits = i == 1 ? ~0U : bits * 2654435761U + 1) {
        pl_gpu_variant variant = {bits, bits >> 7, (uint16_t)(bits % 17), {0}, {0}};
        for (uint32_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
            variant.units[slot] = bits >> slot & 1 ? (uint8_t)(1 + slot % PL_GPU_MAP_UNITS) : 0;
            variant.uv_sets[slot] = slot % 4;
        }
        if (!pl_gpu_write_variant(&load, generated, &variant, &text)) {
            return 1;
        }
        printf("%s\f", text.items);
    }
    pl_load_end(&load);
    return 0;
}
