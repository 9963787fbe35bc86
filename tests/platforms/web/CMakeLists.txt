# What the npm package's tests hold its arrays against. It lies beside the program.
add_executable(dump-arrays dump_arrays.c)
target_link_libraries(dump-arrays PRIVATE plinth::plinth)
set_target_properties(dump-arrays PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
