# These hold the program to OpenUSD on generated stages. Exit status 77 means skipped.
foreach(name composition schemas)
  add_test(NAME usd_${name}_oracle
    COMMAND ${PYTHON_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/with_openusd.py ${name}_test.py)
  set_tests_properties(usd_${name}_oracle PROPERTIES
    ENVIRONMENT "PLINTH=$<TARGET_FILE:plinth-cli>;POSED_VERTICES=$<TARGET_FILE:posed_vertices>"
    SKIP_RETURN_CODE 77
    TIMEOUT 900)
  set_property(TEST usd_${name}_oracle APPEND PROPERTY ENVIRONMENT ${openusd_environment})
endforeach()
