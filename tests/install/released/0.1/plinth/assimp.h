/* libplinth-assimp: Collada, 3DS, DirectX .x and the other formats that Assimp reads.
 *
 *     plinth_options options = {.reader = plinth_assimp_reader()};
 *     const plinth_scene *scene = plinth_load_file("duck.dae", &options, &error);
 *
 * The scene has plinth's usual guarantees, and files are opened through the options' callbacks and
 * within their reach. But Assimp parses with its own memory and its own code, so `memory_limit`,
 * `allocate` and plinth's fuzzing don't cover it. Don't give it files that you don't trust. */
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
 * it: Assimp's library is loaded then. Any number of loads may use it at once. They take turns
 * inside Assimp, so a load's callbacks must not wait for another load that uses this reader.
 * NULL if a shared libplinth is of another version than this library. */
PLINTH_ASSIMP_API const plinth_reader *plinth_assimp_reader(void);

#ifdef __cplusplus
}
#endif

#endif
