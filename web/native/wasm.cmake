# plinth.wasm: the core, and what the npm package's scripts call it through.

# With the stack first, one that overflows traps and can't overwrite data.
set(wasm_link_options -mexec-model=reactor
  LINKER:--stack-first,-z,stack-size=1048576,--compress-relocations,--strip-debug)
set(shared_wasm_sources bindings/scene_records.c web/native/strings.c web/native/printf.c)
include(${CMAKE_CURRENT_LIST_DIR}/runtime/runtime.cmake)

add_executable(plinth-wasm web/native/load.c web/native/math.c web/native/draco.c
  ${shared_wasm_sources})
set_target_properties(plinth-wasm PROPERTIES OUTPUT_NAME linked SUFFIX .wasm)
target_include_directories(plinth-wasm PRIVATE src web/native)
target_link_libraries(plinth-wasm PRIVATE plinth)
target_compile_options(plinth-wasm PRIVATE -Oz)
target_link_options(plinth-wasm PRIVATE ${wasm_link_options} LINKER:--wrap=pl_find_file)
# Strength reduction suits machines with addressing modes. Here it only lengthens loops.
target_link_options(plinth-wasm PRIVATE -Wl,-mllvm,-disable-lsr)

# What few models need is left out of plinth.wasm, and imported when a load first calls it: these
# functions, and all that only they call. web/tests/node/deferred.test.ts says what must not.
set(deferred
  # Images other than PNG, JPEG and WebP. `parse` and `decode` are each codec's own.
  parse decode pl_describe_container pl_read_header_with_stb pl_decode_with_stb pl_load_with_stb
  pl_decompress_blocks pl_survey_blocks pl_survey_brightness pl_sample_relief pl_add_mipmaps
  pl_classify_coverage pl_classify_relief inflate_uastc decode_slices fill_strip
  pl_decode_bc1 pl_decode_bc2 pl_decode_bc3 pl_decode_bc4 pl_decode_bc4_signed pl_decode_bc5
  pl_decode_bc5_signed pl_decode_bc7 pl_decode_eac_r11 pl_decode_eac_rg11 pl_decode_etc2_rgb
  pl_decode_etc2_rgb_a1 pl_decode_etc2_rgba
  # Options that are off by default
  pl_merge pl_find_nearby pl_drop_collapsed pl_split_geometry pl_find_adjacency
  check_attribute pl_coarsen pl_flatten_triangles
  pl_find_equal_custom_values pl_record_file_order pl_add_position_list
  # The option `clips`, in whose place the package has runtime.wasm bind them
  pl_add_clip_files may_clips_go_on evaluate_bound_node compare_key_times compare_ratios
  # OFF, and UDIM tiles
  pl_off_read pl_split_tiles pl_name_tile
  # Compressed glTF
  pl_decode_meshopt
  # The text forms of FBX and STL
  pl_fbx_parse_text pl_stl_read_text
  # FBX's vendor shaders, smoothing groups and tangents, and version 6's textures and takes
  pl_fbx_read_shader pl_fbx_read_shader_maps pl_fbx_smooth_normals read_own_tangents read_layers
  read_transform_channels
  # FBX's user properties, layered rotations and animated materials
  put_property pl_fbx_add_angles pl_fbx_fade_angles pl_fbx_reread_material
  # Collada and 3MF, with expat, and OFF
  read_collada read_3mf pl_off_read
  # USD, and those of its functions that are called through pointers
  read_usd add_package_member identify_layer map_to_stage pass_over_piece count_piece convert_piece run_array_job
  evaluate_motion evaluate_ops evaluate_pose evaluate_morph_weights evaluate_visibility
  evaluate_instance_visibility evaluate_camera evaluate_light evaluate_material
  # Morph targets that have no normals
  pl_turn_normals)
list(TRANSFORM deferred REPLACE ".+" "SHELL:-mllvm -force-attribute=\\0:noinline"
  OUTPUT_VARIABLE keep_apart)
target_compile_options(plinth PRIVATE ${keep_apart})

find_program(WASM_SPLIT wasm-split)
if(NOT WASM_SPLIT)
  message(FATAL_ERROR "wasm-split was not found: install binaryen, or run `scripts/deps.sh web`.")
endif()
set_target_properties(plinth-wasm PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/split.mjs)
add_custom_command(TARGET plinth-wasm POST_BUILD
  COMMAND node ${CMAKE_CURRENT_LIST_DIR}/split.mjs $<TARGET_FILE:plinth-wasm> ${PROJECT_BINARY_DIR}
    ${deferred})

set_target_properties(plinth PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_definitions(plinth PRIVATE PL_HOST_DECODES PL_HAS_DRACO STBI_NO_THREAD_LOCALS)

# Users wait for the download too, so only the code that runs for every number is built for speed.
target_compile_options(plinth PRIVATE -Oz -flto)
if(TARGET plinth-expat)
  target_compile_options(plinth-expat PRIVATE -Oz -flto -include${CMAKE_CURRENT_LIST_DIR}/for_expat.h)
  set_target_properties(plinth-expat PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()
set(hot_sources ${sources})
list(FILTER hot_sources INCLUDE REGEX
  "/src/(text/wasm/|text/scan\\.c|formats/obj/(parse_rows|store)|mesh/weld)")
set(gltf_sources ${sources})
list(FILTER gltf_sources INCLUDE REGEX "/src/(text/json/tokenize|formats/gltf/meshopt/(.*_vector|indices))")
list(APPEND hot_sources ${gltf_sources})
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS
  "-O2;-fno-unroll-loops;-fno-vectorize")
# Basis textures are deferred, and are fast only with their loops unrolled.
set(basis_sources ${sources})
list(FILTER basis_sources INCLUDE REGEX
  "/src/(image/blocks/(basis/(uastc|etc1s|lz_slices|transcode)|encoders/)|base/zstandard/)")
set_source_files_properties(${basis_sources} PROPERTIES COMPILE_OPTIONS -O2)
