# Each contender is a program of its own, so that none pays for loading another's libraries.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)
find_package(tinyobjloader REQUIRED)
find_package(assimp REQUIRED)

add_library(bench-support STATIC runners/sample.c runners/fresh_pages.c)
add_custom_target(bench-runners)

function(add_runner name source)
  add_executable(${name} runners/${source})
  target_link_libraries(${name} PRIVATE bench-support ${ARGN})
  add_dependencies(bench-runners ${name})
endfunction()

add_runner(run-plinth run_plinth.c plinth::plinth)
add_runner(run-tinyobjloader run_tinyobjloader.cpp tinyobjloader::tinyobjloader)
add_runner(run-assimp run_assimp.c assimp::assimp)
add_runner(run-stb-image run_stb_image.c m)
target_include_directories(run-stb-image SYSTEM PRIVATE ${stb_folder})
if(PLINTH_WITH_SPNG AND PLINTH_WITH_TURBOJPEG)
  add_runner(run-decoders run_decoders.c plinth::plinth ${SPNG_LIBRARY} ${TURBOJPEG_LIBRARY}
    Threads::Threads)
endif()
add_runner(run-floor run_floor.c)
add_runner(warm-pages warm_pages.c)
add_runner(run-meshopt run_meshopt.c plinth::plinth ${CMAKE_DL_LIBS} m)
plinth_use_internals(run-meshopt)
