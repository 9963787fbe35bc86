# runtime.wasm: what works on a loaded scene, which is poses, clips, materials and draw plans. The
# package imports it when it first needs one of those, so it has none of the readers.

file(GLOB runtime_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_executable(plinth-runtime ${runtime_sources} bindings/view_records.c ${shared_wasm_sources} ${gpu_sources}
  ${plan_sources})
set_target_properties(plinth-runtime PROPERTIES OUTPUT_NAME runtime SUFFIX .wasm)
target_include_directories(plinth-runtime PRIVATE src bindings web/native)
target_link_libraries(plinth-runtime PRIVATE plinth)
plinth_embed_shaders(plinth-runtime wgsl)
# A plan is made for every frame, so it is built for speed.
target_compile_options(plinth-runtime PRIVATE -O2 -flto)

# The functions that scripts call as they are; web/src/runtime/exports.ts lists them too.
set(pose_functions create free sample blend overlay add remove_root_motion set_transform
  set_morph_weight update set_variant transform node_to_world joint_matrices morph_weights visible
  material camera light mesh_to_world)
list(TRANSFORM pose_functions PREPEND plinth_pose_)
set(exported calloc free ${pose_functions} plinth_deform plinth_bind_clip plinth_clip_free
  plinth_track_sample plinth_find_root plinth_root_motion pl_gpu_texture_in_slot
  pl_gpu_free_planner pl_gpu_end_call pl_gpu_set_environment pl_gpu_free_model pl_gpu_write_shader)
list(TRANSFORM exported PREPEND LINKER:--export=)
target_link_options(plinth-runtime PRIVATE ${wasm_link_options} LINKER:--strip-all ${exported})
