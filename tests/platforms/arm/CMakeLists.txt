# What an ARM cross build adds to the C tests. `make test-arm` runs them all, with PLINTH naming a
# program for the building system to compare with.

add_library(cmocka-stand-in STATIC cmocka/runner.c)
target_link_libraries(cmocka-stand-in PRIVATE m)
set(CMOCKA_INCLUDE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/cmocka PARENT_SCOPE)
set(CMOCKA_LIBRARY cmocka-stand-in PARENT_SCOPE)

foreach(script ../same_results.py neon_is_used.py)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:plinth-cli>)
endforeach()
