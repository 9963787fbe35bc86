# The viewer takes only headers from SDL2, and loads the library when it runs: see sdl.h.
find_path(SDL2_INCLUDE_DIR SDL_gamecontroller.h PATH_SUFFIXES SDL2)
set(lack "")
if(NOT SDL2_INCLUDE_DIR)
  set(lack "SDL2 was not found")
  plinth_advise(libsdl2-dev sdl2 sdl2)
elseif(NOT TARGET plinth-render)
  set(lack "it needs libplinth-render")
elseif(NOT EXISTS ${stb_folder}/stb_easy_font.h)
  set(lack "there is no stb_easy_font.h beside stb_image.h")
endif()
plinth_auto_option(PLINTH_BUILD_VIEWER "Build plinth view")
plinth_settle(PLINTH_BUILD_VIEWER "plinth view" "a window on a model" "${lack}")
if(NOT PLINTH_BUILD_VIEWER)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(plinth-viewer OBJECT ${sources})
target_include_directories(plinth-viewer SYSTEM
  PRIVATE ${SDL2_INCLUDE_DIR} ${GLCOREARB_INCLUDE_DIR} ${stb_folder})
plinth_embed_shaders(plinth-viewer viewer)
target_compile_definitions(plinth-viewer
  PRIVATE APP_SDL_LIBRARY="$<IF:$<PLATFORM_ID:Darwin>,libSDL2-2.0.0.dylib,libSDL2-2.0.so.0>"
  INTERFACE APP_HAS_VIEWER)
target_link_libraries(plinth-viewer
  PRIVATE plinth-app plinth::render Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(plinth-cli PRIVATE plinth-viewer)
