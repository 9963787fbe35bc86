# Defines PL_HAS_WEBP_ENCODER where libwebp's encoder links. Since version 1.3 it calls libsharpyuv,
# which a static libwebp leaves for its user to link.

function(plinth_check_webp_encoder name)
  plinth_builds(${name} "#include <webp/encode.h>\nint main(void) { return WebPEncode(0, 0); }"
    CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${WEBP_INCLUDE_DIR}
    LINK_LIBRARIES ${WEBP_LIBRARY} ${ARGN} ${system_libraries})
  set(links ${${name}} PARENT_SCOPE)
endfunction()

if(PLINTH_WITH_WEBP)
  plinth_check_webp_encoder(WEBP_ENCODER)
  if(NOT links)
    get_filename_component(folder ${WEBP_LIBRARY} DIRECTORY)
    plinth_forget_if_gone(SHARPYUV_LIBRARY "${SHARPYUV_LIBRARY}")
    find_library(SHARPYUV_LIBRARY NAMES sharpyuv libsharpyuv HINTS ${folder})
    mark_as_advanced(SHARPYUV_LIBRARY)
    if(SHARPYUV_LIBRARY)
      plinth_check_webp_encoder(WEBP_ENCODER ${SHARPYUV_LIBRARY})
    endif()
    if(links)
      list(APPEND optional_libraries ${SHARPYUV_LIBRARY})
      list(APPEND optional_link_flags -lsharpyuv)
    endif()
  endif()
  if(links)
    list(APPEND optional_definitions PL_HAS_WEBP_ENCODER)
  else()
    plinth_report(out "libwebp's encoder, for writing WebP: ${WEBP_LIBRARY} doesn't link without libsharpyuv")
  endif()
endif()
