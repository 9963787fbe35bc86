/* stb_image, as static functions, so that none of its names clashes with a program's own copy. A
 * file that includes this keeps only the code that it calls. */
#ifndef PL_BASE_STB_H
#define PL_BASE_STB_H

#include "base/heap.h"

#ifndef __clang_analyzer__ /* which has only this project's code to judge */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_NO_STDIO
#define STBI_SUPPORT_ZLIB
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_HDR
#define STBI_ONLY_PSD
#if !defined(PL_HAS_SPNG) && !defined(PL_HOST_DECODES)
#define STBI_ONLY_PNG
#endif
#if !defined(PL_HAS_TURBOJPEG) && !defined(PL_HOST_DECODES)
#define STBI_ONLY_JPEG
#endif
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC(size) pl_heap_calloc(size, 1)
#define STBI_REALLOC pl_heap_realloc
#define STBI_FREE pl_heap_free
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

#endif
