# The viewer takes only headers from SDL2, and loads the library when it runs: see sdl.h.
find_path(SDL2_INCLUDE_DIR SDL_gamecontroller.h PATH_SUFFIXES SDL2)
set(can_view OFF)
if(SDL2_INCLUDE_DIR AND STB_INCLUDE_DIR)
  set(can_view ON)
endif()
option(PLINTH_BUILD_VIEWER "Build plinth view (needs SDL2, and stb for its font)" ${can_view})
if(NOT PLINTH_BUILD_VIEWER)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(plinth-viewer OBJECT ${sources})
target_include_directories(plinth-viewer SYSTEM PRIVATE ${SDL2_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_compile_definitions(plinth-viewer
  PRIVATE APP_SDL_LIBRARY="$<IF:$<PLATFORM_ID:Darwin>,libSDL2-2.0.0.dylib,libSDL2-2.0.so.0>"
  INTERFACE APP_HAS_VIEWER)
target_link_libraries(plinth-viewer PRIVATE plinth-renderer Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(plinth-cli PRIVATE plinth-viewer)
