/* libplinth-assimp: 3DS, DirectX .x and the other formats that Assimp reads.
 *
 *     plinth_options options = {.reader = plinth_assimp_reader()};
 *     const plinth_scene *scene = plinth_load_file("duck.3ds", &options, &error);
 *
 * The scene has plinth's usual guarantees, and files are opened through the options' callbacks and
 * within their reach. Assimp parses in a child process, whose memory and time follow from
 * `memory_limit`, so a file that crashes it or runs away is only an error. That process is a fork:
 * it is no sandbox against an exploit, and its memory doesn't come from `allocate`. */
#ifndef PLINTH_ASSIMP_H
#define PLINTH_ASSIMP_H

#include <plinth/plinth.h>

#if defined(_WIN32) && defined(PLINTH_ASSIMP_BUILDING_DLL)
#define PLINTH_ASSIMP_API __declspec(dllexport)
#else
#define PLINTH_ASSIMP_API PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* For plinth_options.reader. It lasts for good, and costs nothing until a file needs
 * it: Assimp's library is loaded then. Any number of loads may use it at once.
 * NULL if a shared libplinth is of another version than this library. */
PLINTH_ASSIMP_API const plinth_reader *plinth_assimp_reader(void);

#ifdef __cplusplus
}
#endif

#endif
