add_executable(plinth-cli
  arguments.c
  help.c
  lone_image.c
  main.c
  measure.c
  model.c
  options.c
  commands/check.c
  commands/convert.c
  commands/info.c
  commands/info_image.c
  commands/info_json.c
  commands/info_text.c
  commands/view.c
  glb/bake.c
  commands/render.c
  glb/container.c
  glb/document.c
  glb/encode.c
  glb/geometry.c
  glb/maps.c
  glb/materials.c
  glb/nodes.c
  glb/plan.c
  glb/recipe.c
  glb/textures.c
  renderer/view.c
  support/decimal.c
  support/json.c
  support/output.c
  support/platform_posix.c
  support/png.c
  support/progress.c
  support/report.c
  support/text.c)
target_include_directories(plinth-cli PRIVATE .)
target_link_libraries(plinth-cli PRIVATE plinth::plinth m)
set_target_properties(plinth-cli PROPERTIES
  OUTPUT_NAME plinth
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(PLINTH_WITH_SPNG)
  target_compile_definitions(plinth-cli PRIVATE APP_HAS_SPNG)
  target_include_directories(plinth-cli SYSTEM PRIVATE ${SPNG_INCLUDE_DIR})
  target_link_libraries(plinth-cli PRIVATE ${SPNG_LIBRARY})
endif()

add_subdirectory(renderer)
if(TARGET plinth-renderer)
  add_subdirectory(viewer)
endif()

if(PLINTH_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS plinth-cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
endif()
