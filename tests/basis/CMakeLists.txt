# Holds Basis textures to the reference transcoder, which the npm package `three` has.
find_program(NODE_EXECUTABLE node)
add_executable(dump_image dump_image.c)
target_link_libraries(dump_image PRIVATE plinth)
add_test(NAME basis_reference
  COMMAND ${NODE_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.mjs $<TARGET_FILE:dump_image>)
set_tests_properties(basis_reference PROPERTIES TIMEOUT 300 LABELS threads)
add_dependencies(threaded-tests dump_image)

# Holds plinth's UASTC encoder to the reference encoder, which the npm package `ktx2-encoder` has.
if(TARGET plinth-cli AND PLINTH_WITH_ZSTD)
  add_test(NAME basis_encoder COMMAND ${NODE_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/encoder_test.mjs
    $<TARGET_FILE:dump_image> $<TARGET_FILE:plinth-cli>)
  set_tests_properties(basis_encoder PROPERTIES TIMEOUT 300)
endif()
