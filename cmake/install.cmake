# Installs the library, its headers, and the files by which other builds find them.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS plinth EXPORT plinth-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/plinth TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/plinth)
install(EXPORT plinth-targets NAMESPACE plinth:: DESTINATION ${package_dir})
# Programs keep working with every later version.
write_basic_package_version_file(plinth-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/plinth-config.cmake ${PROJECT_BINARY_DIR}/plinth-config-version.cmake
  DESTINATION ${package_dir})

# Paths in plinth.pc start from its own folder, so the installed tree can be moved.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_includedir ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# `pkg-config --libs` must be enough to link, also where the only library is the static one.
if(NOT WIN32)
  set(system_link_flags -pthread -lm)
endif()
string(JOIN " " pc_libs ${optional_link_flags} ${system_link_flags})
if(BUILD_SHARED_LIBS)
  set(pc_private_libs ${pc_libs})
else()
  set(pc_public_libs ${pc_libs})
endif()
configure_file(cmake/plinth.pc.in plinth.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/plinth.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(CMAKE_DL_LIBS AND NOT BUILD_SHARED_LIBS)
  set(pc_dl_libs -l${CMAKE_DL_LIBS})
endif()
foreach(library plinth-write plinth-gl plinth-render plinth-d3d11 plinth-assimp)
  if(TARGET ${library})
    install(TARGETS ${library} EXPORT plinth-targets)
    configure_file(cmake/${library}.pc.in ${library}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endforeach()

# A static library would show the names that its files share, so it is installed as one object that
# keeps them to itself. That takes only the objects of a shared library, which thus gets a twin.
function(install_sealed library)
  string(REPLACE "-" "_" prefixes ${library}_)
  if(library STREQUAL plinth-render)
    set(prefixes "plinth_render plinth_place_camera")
  endif()
  set(objects $<TARGET_OBJECTS:${library}> ${ARGN})
  set(folder ${CMAKE_INSTALL_LIBDIR})
  if(NOT IS_ABSOLUTE ${folder})
    set(folder "\${CMAKE_INSTALL_PREFIX}/${folder}")
  endif()
  install(CODE "
    set(archive \"${folder}/lib${library}.a\")
    execute_process(RESULT_VARIABLE failed COMMAND sh \"${PROJECT_SOURCE_DIR}/scripts/seal.sh\"
      \"\$ENV{DESTDIR}\${archive}\" \"${prefixes}\" \"$<JOIN:${objects},\" \">\")
    if(failed)
      message(FATAL_ERROR \"\${archive} could not be made\")
    endif()
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${archive}\")")
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  install_sealed(plinth ${optional_objects})
  set(internals $<TARGET_FILE:$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,plinth-internals,plinth>>)
  foreach(library plinth-write plinth-gl plinth-render plinth-assimp)
    if(TARGET ${library})
      install_sealed(${library} ${internals})
    endif()
  endforeach()
endif()

# The program finds the shared library under any prefix.
if(BUILD_SHARED_LIBS AND TARGET plinth-cli)
  file(RELATIVE_PATH bin_to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(plinth-cli PROPERTIES INSTALL_RPATH "${own_folder}/${bin_to_libdir}")
endif()
