find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka: run `make deps`, or set PLINTH_BUILD_TESTS=OFF.")
endif()

# Sanitized code links only with the sanitizer's own flags, so it isn't fit to install.
if(PLINTH_INSTALL AND NOT PLINTH_SANITIZE)
  add_subdirectory(install)
endif()

# Each tests/*/*_test.c is one cmocka program, linked with everything in support/.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
target_include_directories(test-support PUBLIC . ../src)
target_include_directories(test-support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_include_directories(test-support SYSTEM PUBLIC ${optional_include_dirs})
target_compile_definitions(test-support PUBLIC ${optional_definitions})
target_link_libraries(test-support PUBLIC plinth ${CMOCKA_LIBRARY} Threads::Threads m)

file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
list(FILTER tests EXCLUDE REGEX "/gl/[^/]*$")
if(TARGET plinth-app)
  target_link_libraries(test-support PUBLIC plinth-app)
else()
  list(FILTER tests EXCLUDE REGEX "/app/[^/]*$")
endif()
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(TARGET plinth-gl)
  add_subdirectory(gl)
endif()
if(TARGET plinth-cli)
  add_subdirectory(cli)
endif()

# Numbers must read the same in a locale whose decimal point is a comma, so one is compiled here.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE.ISO-8859-1/LC_NUMERIC
    COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ./de_DE.ISO-8859-1)
  add_custom_target(test-locale ALL DEPENDS de_DE.ISO-8859-1/LC_NUMERIC)
  set_tests_properties(number_test PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
