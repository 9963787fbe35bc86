# What the npm package's tests hold its arrays and poses against. They lie beside the program.
foreach(name arrays poses)
  add_executable(dump-${name} dump_${name}.c)
  target_link_libraries(dump-${name} PRIVATE plinth::plinth)
  set_target_properties(dump-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
