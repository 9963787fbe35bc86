# libplinth-write. It encodes images with the libraries that the core links, and PNG and JPEG with
# stb_image_write in a build that lacks theirs.

plinth_add_library(write ${write_sources})

function(plinth_use_png_encoders target)
  target_compile_definitions(${target} PRIVATE ${optional_definitions})
  target_include_directories(${target} SYSTEM PRIVATE ${optional_include_dirs})
  if(PLINTH_WITH_SPNG)
    target_link_libraries(${target} PRIVATE ${SPNG_LIBRARY})
  endif()
endfunction()

plinth_use_png_encoders(plinth-write)
