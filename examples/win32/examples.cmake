# The Direct3D examples. They use cglm as headers alone, so a cross build can take the building
# system's: a copy, apart from the other headers there.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h PATHS /usr/include /usr/local/include
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT CGLM_INCLUDE_DIR)
  plinth_report(out "The Direct3D examples: cglm was not found")
  return()
endif()
file(COPY ${CGLM_INCLUDE_DIR}/cglm DESTINATION borrowed)

add_library(example_desktop STATIC win32/desktop.c)
target_include_directories(example_desktop PUBLIC win32)
target_include_directories(example_desktop SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/borrowed)
target_compile_definitions(example_desktop PUBLIC COBJMACROS)
target_link_libraries(example_desktop PUBLIC plinth::plinth $<$<BOOL:${MINGW}>:-municode>)

add_library(direct3d9_model STATIC direct3d9/upload.c direct3d9/draw.c)
target_include_directories(direct3d9_model PUBLIC direct3d9)
target_link_libraries(direct3d9_model PUBLIC example_desktop d3d9)
add_executable(direct3d9 direct3d9/main.c)
target_link_libraries(direct3d9 PRIVATE direct3d9_model)

if(TARGET plinth::d3d11)
  add_executable(direct3d11 direct3d11/main.c direct3d11/camera.c direct3d11/screen.c)
  target_link_libraries(direct3d11 PRIVATE example_desktop plinth::d3d11 d3d11 dxguid)
endif()
