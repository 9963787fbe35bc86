# What the commands are made of is a library, so that tests can call it too.
file(GLOB shared_sources CONFIGURE_DEPENDS support/*.c glb/*.c inspect/*.c)
add_library(plinth-app STATIC ${shared_sources} renderer/cameras.c renderer/envelope.c
  renderer/motion.c renderer/projection.c renderer/view.c)
target_include_directories(plinth-app PUBLIC .)
target_link_libraries(plinth-app PUBLIC plinth::plinth ${system_libraries})
if(PLINTH_WITH_SPNG)
  target_compile_definitions(plinth-app PRIVATE APP_HAS_SPNG)
  target_include_directories(plinth-app SYSTEM PRIVATE ${SPNG_INCLUDE_DIR})
  target_link_libraries(plinth-app PRIVATE ${SPNG_LIBRARY})
endif()

file(GLOB command_sources CONFIGURE_DEPENDS *.c batch/*.c commands/*.c)
add_executable(plinth-cli ${command_sources})
target_link_libraries(plinth-cli PRIVATE plinth-app)
if(TARGET plinth-assimp)
  target_compile_definitions(plinth-cli PRIVATE APP_HAS_ASSIMP)
  target_link_libraries(plinth-cli PRIVATE plinth::assimp)
endif()
set_target_properties(plinth-cli PROPERTIES
  OUTPUT_NAME plinth
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(renderer)
if(TARGET plinth-renderer)
  add_subdirectory(viewer)
endif()

if(PLINTH_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS plinth-cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
endif()
