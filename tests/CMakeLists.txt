if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_subdirectory(platforms/arm)
endif()
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  find_path(CMOCKA_INCLUDE_DIR cmocka.h)
  find_library(CMOCKA_LIBRARY cmocka)
endif()
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  add_subdirectory(platforms/cmocka)
endif()

# Instrumented code links only with its own flags, so it isn't fit to install.
if(PLINTH_INSTALL AND NOT PLINTH_SANITIZE AND NOT PLINTH_COVERAGE AND NOT CMAKE_CROSSCOMPILING
    AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(install)
endif()

# Each tests/*/*_test.c is one cmocka program, linked with everything in support/. Windows gets
# those that include none of POSIX's headers.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
target_include_directories(test-support PUBLIC . ../src)
target_include_directories(test-support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_include_directories(test-support SYSTEM PUBLIC ${optional_include_dirs})
target_compile_definitions(test-support PUBLIC ${optional_definitions})
target_link_libraries(test-support PUBLIC plinth::write ${CMOCKA_LIBRARY} ${system_libraries})

file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
list(FILTER tests EXCLUDE REGEX "/(gl|render)/[^/]*$")
if(NOT PL_HAS_EXPAT IN_LIST optional_definitions)
  list(FILTER tests EXCLUDE REGEX "/collada/[^/]*$")
endif()
if(TARGET plinth-assimp)
  target_link_libraries(test-support PUBLIC plinth::assimp)
else()
  list(FILTER tests EXCLUDE REGEX "/assimp/[^/]*$")
endif()
target_compile_definitions(test-support PUBLIC MODELS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/models")

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(keep-seeds STATIC ../fuzz/keep_seeds.c)
  target_link_libraries(keep-seeds PUBLIC plinth)
  foreach(kind file memory image image_memory)
    target_link_options(keep-seeds INTERFACE
      LINKER:--wrap=plinth_load_${kind}_sized,--undefined=__wrap_plinth_load_${kind}_sized)
  endforeach()
  set(keep_seeds keep-seeds)
endif()
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} posix_headers REGEX "^#include <(unistd|dirent|pthread|sys/.*)\\.h>")
  if(WIN32 AND posix_headers)
    continue()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${keep_seeds} test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Where two static libraries define one name, a linker takes the first and says nothing.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT BUILD_SHARED_LIBS)
  add_test(NAME distinct_names COMMAND sh -c
    "${CMAKE_NM} -g --defined-only $0 $1 | grep -o ' pl_.*' | sort | uniq -d | grep . ; test $? = 1"
    $<TARGET_FILE:plinth> $<TARGET_FILE:plinth-write>)
endif()

# `make test-threads` builds and runs the tests that are named here, and in cli/.
add_custom_target(threaded-tests)
foreach(name archive jobs options assimp fbx_geometry fbx_materials fbx_takes gltf_file gltf_materials
    collada_geometry lists usd_syntax usd_geometry
    gltf_stress textures join layout normals differential faults statements ply conventions sharing write
    cooked_images meshlets gltf_lods)
  if(TARGET ${name}_test)
    set_tests_properties(${name}_test PROPERTIES LABELS threads)
    add_dependencies(threaded-tests ${name}_test)
  endif()
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(basis)
endif()
if(TARGET plinth-gl)
  add_subdirectory(gl)
endif()
if(TARGET plinth-render AND EGL_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(render)
endif()
if(TARGET plinth-cli AND NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  # With threads, OpenUSD's loading of its plug-ins is a race, which now and then makes usdchecker
  # print an error of its own. The stages are too small to gain from them anyway.
  set(openusd_environment
    PXR_WORK_THREAD_LIMIT=1 OPENBLAS_NUM_THREADS=1 TF_ENV_SETTING_ALERTS_ENABLED=0)
  add_subdirectory(cli)
  add_subdirectory(usd)
  if(TARGET plinth-python)
    add_subdirectory(python)
  endif()
endif()

# Numbers must read the same in a locale whose decimal point is a comma, so one is compiled here.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND NOT WIN32 AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE.ISO-8859-1/LC_NUMERIC
    COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ./de_DE.ISO-8859-1)
  add_custom_target(test-locale ALL DEPENDS de_DE.ISO-8859-1/LC_NUMERIC)
  set_tests_properties(number_test PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
