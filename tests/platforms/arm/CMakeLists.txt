# What an ARM cross build adds to the C tests. `make test-arm` runs them all, with PLINTH naming a
# program for the building system to compare with.

foreach(script ../same_results.py neon_is_used.py)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:plinth-cli>)
endforeach()
