# The tests of a Windows build. `make test-windows` runs them through with_wine.sh, with PLINTH
# naming a program for the building system to compare with.

find_program(PYTHON python3)

if(TARGET plinth-cli AND NOT BUILD_SHARED_LIBS)
  add_executable(system_test system_test.c)
  target_include_directories(system_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(system_test PRIVATE plinth-app)
  add_test(NAME system_test COMMAND system_test)

  add_test(NAME same_results COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/../same_results.py
    wine $<TARGET_FILE:plinth-cli>)
  add_test(NAME program_test COMMAND ${CMAKE_COMMAND} -E env
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli PLINTH_EXE=$<TARGET_FILE:plinth-cli>
    OBJDUMP=${CMAKE_OBJDUMP} ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py)
  add_test(NAME dll_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dll_test.sh ${PROJECT_SOURCE_DIR}
    ${FETCHCONTENT_SOURCE_DIR_EXPAT})
endif()

# The renderer's shaders are beyond Wine's compiler. Wine prefers a DLL that lies beside a program.
function(use_microsofts_compiler folder)
  set(compiler ${PROJECT_SOURCE_DIR}/.cache/d3dcompiler/d3dcompiler_47.dll)
  if(EXISTS ${compiler})
    file(COPY ${compiler} DESTINATION ${folder})
  elseif(CMAKE_CROSSCOMPILING)
    message(STATUS "The Direct3D renderer's tests will fail without `scripts/deps.sh d3dcompiler`")
  endif()
endfunction()

add_subdirectory(d3d11)
add_subdirectory(examples)

foreach(name snippets compatibility)
  add_test(NAME ${name} COMMAND python3 -B ${PROJECT_SOURCE_DIR}/tests/install/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
endforeach()
