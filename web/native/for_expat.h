/* Goes before each of expat's files, in place of what it asks of a system. The C library's versions
 * would import WASI, which a page lacks. */
#ifndef PL_WEB_FOR_EXPAT_H
#define PL_WEB_FOR_EXPAT_H

#include <stdio.h>
#include <stdlib.h>

__attribute__((import_module("Math"), import_name("random"))) double random_fraction(void);

/* For the salt of its hash tables, which a file's author must not be able to foresee. */
static inline void fill_at_random(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)(random_fraction() * 256);
    }
}
#define arc4random_buf fill_at_random

/* It prints only what variables of the environment ask for. */
#define getenv(name) NULL
#define fprintf(...) ((void)0)

#endif
