# These tests import the package from the build folder. use_wheel.sh runs them on an installed wheel.

# The first Python on the path often lacks the system's packages.
foreach(candidate ${PYTHON_EXECUTABLE} /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import numpy" RESULT_VARIABLE lacks_numpy ERROR_QUIET)
  if(NOT lacks_numpy)
    set(python ${candidate})
    break()
  endif()
endforeach()
if(NOT python)
  message(FATAL_ERROR "The Python package's tests need NumPy: run `make deps`.")
endif()

set(environment PLINTH=$<TARGET_FILE:plinth-cli> PYTHONPATH=${PROJECT_BINARY_DIR}/python)
set(names scene mesh render)
if(PLINTH_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # The sanitizer must be loaded before Python is. Python frees little as it exits.
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime}:libstdc++.so.6 LSAN_OPTIONS=detect_leaks=0)
elseif(PLINTH_SANITIZE)
  return()
else()
  list(APPEND names dataset manual)
endif()
if(NOT TARGET plinth-render)
  set(names scene)
endif()

foreach(name ${names})
  add_test(NAME python_${name} COMMAND ${python} -B -m unittest ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
