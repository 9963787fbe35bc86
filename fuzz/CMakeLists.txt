# A libFuzzer program for each parser. `make fuzz` builds and runs them.

find_library(CMOCKA_LIBRARY cmocka)
add_library(fuzz-support STATIC input.c ../tests/support/scenes.c ../tests/support/records.c)
target_include_directories(fuzz-support PUBLIC ../tests)
target_link_libraries(fuzz-support PUBLIC plinth::write ${CMOCKA_LIBRARY} m)

# Only the libraries' branches should guide the search.
target_compile_options(plinth PRIVATE $<$<C_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
target_compile_options(plinth-write PRIVATE $<$<C_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
target_compile_definitions(plinth PRIVATE PL_FUZZING)

function(add_fuzzer name source)
  add_executable(fuzz-${name} ${source})
  target_compile_definitions(fuzz-${name} PRIVATE ${ARGN})
  target_link_libraries(fuzz-${name} PRIVATE fuzz-support -fsanitize=fuzzer)
endfunction()

foreach(format obj gltf fbx ply stl)
  add_fuzzer(${format} model.c FUZZ_FORMAT="${format}")
endforeach()
add_fuzzer(dds image.c FUZZ_SIGNATURE="DDS")
add_fuzzer(ktx image.c FUZZ_SIGNATURE="KTX")
add_fuzzer(tga image.c FUZZ_SIGNATURE="")
add_fuzzer(jpeg image.c FUZZ_SIGNATURE="\\377\\330")
add_fuzzer(vectors vectors.c)
if(TARGET plinth-assimp)
  target_compile_options(plinth-assimp PRIVATE $<$<C_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  add_fuzzer(assimp assimp.c)
  target_include_directories(fuzz-assimp PRIVATE ../src)
  target_link_libraries(fuzz-assimp PRIVATE plinth-assimp)
endif()
