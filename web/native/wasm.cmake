# plinth.wasm: the core, and what the npm package's scripts call it through.

add_executable(plinth-wasm web/native/load.c web/native/math.c web/native/records.c
  web/native/strings.c web/native/printf.c)
set_target_properties(plinth-wasm PROPERTIES OUTPUT_NAME plinth SUFFIX .wasm)
target_include_directories(plinth-wasm PRIVATE src)
target_link_libraries(plinth-wasm PRIVATE plinth)
target_compile_options(plinth-wasm PRIVATE -Oz)
# With the stack first, one that overflows traps and can't overwrite data.
target_link_options(plinth-wasm PRIVATE -mexec-model=reactor
  LINKER:--stack-first,-z,stack-size=1048576,--compress-relocations,--strip-all
  LINKER:--wrap=pl_find_file)
# Strength reduction suits machines with addressing modes. Here it only lengthens loops.
target_link_options(plinth-wasm PRIVATE -Wl,-mllvm,-disable-lsr)

find_program(WASM_OPT wasm-opt)
if(NOT WASM_OPT)
  message(FATAL_ERROR "wasm-opt was not found: install binaryen, or run `scripts/deps.sh web`.")
endif()
add_custom_command(TARGET plinth-wasm POST_BUILD
  COMMAND ${WASM_OPT} --low-memory-unused --zero-filled-memory --flatten --rereloop -Oz -Oz --converge
    --enable-simd --enable-bulk-memory --enable-sign-ext
    --enable-nontrapping-float-to-int $<TARGET_FILE:plinth-wasm> -o $<TARGET_FILE:plinth-wasm>)

set_target_properties(plinth PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_definitions(plinth PRIVATE PL_HOST_DECODES STBI_NO_THREAD_LOCALS)

# Users wait for the download too, so only the code that runs for every number is built for speed.
target_compile_options(plinth PRIVATE -Oz -flto)
set(hot_sources ${sources})
list(FILTER hot_sources INCLUDE REGEX
  "/src/(text/wasm/|text/scan\\.c|formats/obj/(parse_rows|store)|mesh/weld)")
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS
  "-O2;-fno-unroll-loops;-fno-vectorize")
