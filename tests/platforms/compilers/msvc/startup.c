/* What Microsoft's C library links into each program, and Wine's doesn't. */

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */

/* The table by which Windows gives each thread its own variables, which the linker puts in the
 * sections between .tls and .tls$ZZZ. */
unsigned long _tls_index;
__attribute__((section(".tls"))) char _tls_start;
__attribute__((section(".tls$ZZZ"))) char _tls_end;

const struct {
    const void *start, *end, *index, *callbacks;
    unsigned long zeros, characteristics;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index, 0, 0, 0};

int _crt_atexit(void (*function)(void));
int (*const __imp_atexit)(void (*function)(void)) = _crt_atexit;

/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
