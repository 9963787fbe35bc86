/* What passes between the library and Python, besides plinth's public functions. ctypes finds a
 * function by its C name, and python/plinth/_core/library.py lists them. */
#ifndef PL_PYTHON_HOST_H
#define PL_PYTHON_HOST_H

#include <plinth/plinth.h>

/* For bindings/describe.h, whose calls to the host schema.c takes. */
#define FROM_HOST(name)
#define FOR_HOST(name)

#define FOR_PYTHON PLINTH_API

#endif
