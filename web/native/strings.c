/* The C library's versions of these are tuned for long inputs and for processors without
 * WebAssembly's bulk instructions. Here they would only lengthen the download. */
#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's */

/* Each builtin becomes one instruction. */
void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

/* plinth looks only for short words, in a file's first bytes. */
char *strstr(const char *text, const char *word) {
    for (size_t size = strlen(word); strncmp(text, word, size) != 0; text++) {
        if (*text == '\0') {
            return NULL;
        }
    }
    return (char *)text;
}

char *strchr(const char *text, int letter) {
    return memchr(text, letter, strlen(text) + 1);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
