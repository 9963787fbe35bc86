/* What expat asks of a system. The C library's versions would import WASI, which a page lacks. */
#include <stdlib.h>

__attribute__((import_module("Math"), import_name("random"))) double random_fraction(void);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's */

/* For the salt of its hash tables, which a file's author must not be able to foresee. */
void arc4random_buf(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)(random_fraction() * 256);
    }
}

/* With no variables, the linker drops its debugging output. */
char *getenv(const char *name) {
    (void)name;
    return NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
