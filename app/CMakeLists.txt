# What the commands are made of is a library, so that tests can call it too.
file(GLOB shared_sources CONFIGURE_DEPENDS support/*.c inspect/*.c)
add_library(plinth-app STATIC ${shared_sources})
target_include_directories(plinth-app PUBLIC . ../src)
target_link_libraries(plinth-app PUBLIC plinth::write ${system_libraries})
plinth_use_internals(plinth-app)
if(BUILD_SHARED_LIBS) # which hide the PNG encoder
  target_sources(plinth-app PRIVATE ../src/write/images/png.c)
  plinth_use_png_encoders(plinth-app)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS *.c batch/*.c commands/*.c)
add_executable(plinth-cli ${command_sources})
target_link_libraries(plinth-cli PRIVATE plinth-app)
if(TARGET plinth-assimp)
  target_compile_definitions(plinth-cli PRIVATE APP_HAS_ASSIMP)
  target_link_libraries(plinth-cli PRIVATE plinth::assimp)
endif()
if(MINGW)
  target_link_options(plinth-cli PRIVATE -municode)
elseif(MSVC)
  # wsetargv expands wildcards. Only Microsoft's own C library has it.
  target_link_options(plinth-cli PRIVATE /entry:wmainCRTStartup
    $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:wsetargv.obj>)
endif()
set_target_properties(plinth-cli PROPERTIES
  OUTPUT_NAME plinth
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET plinth-render AND NOT WIN32) # which has no EGL to draw without a window
  target_sources(plinth-cli PRIVATE drawing/environment.c drawing/frame.c drawing/studio.c)
  target_link_libraries(plinth-cli PRIVATE plinth::render)
else()
  target_sources(plinth-cli PRIVATE drawing/no_studio.c)
endif()
add_subdirectory(viewer)

if(PLINTH_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS plinth-cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
  find_program(PYTHON_EXECUTABLE python3)
  if(PYTHON_EXECUTABLE AND UNIX AND NOT CMAKE_CROSSCOMPILING)
    set(script ${PROJECT_SOURCE_DIR}/scripts/describe_program.py)
    add_custom_command(OUTPUT plinth.1 plinth.bash DEPENDS plinth-cli ${script}
      COMMAND ${PYTHON_EXECUTABLE} ${script} $<TARGET_FILE:plinth-cli> plinth.1 plinth.bash)
    add_custom_target(plinth-manual ALL DEPENDS plinth.1 plinth.bash)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/plinth.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/plinth.bash RENAME plinth
      DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endif()
endif()
