# Uses plinth from outside, in each way that another project can.
foreach(way header pkg_config find_package fetch_content names)
  add_test(NAME install_${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/use_plinth.sh
      ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(install_${way} PROPERTIES
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND}"
    RESOURCE_LOCK install_manifest)
endforeach()

foreach(name snippets compatibility)
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}"
    RESOURCE_LOCK install_manifest)
endforeach()

add_test(NAME dependencies COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/dependencies_test.py)
set_tests_properties(dependencies PROPERTIES
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}")
