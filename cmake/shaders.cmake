# Gives a target the generated shaders of one language as C strings, in "FOLDER/shader_texts.h":
# shaders/generated/glsl/surface.frag is `surface_frag`. The header is written while configuring, so
# that tools that only read the compile commands find it too.

# usage: plinth_embed_shaders(TARGET FOLDER), where FOLDER is under shaders/generated/ or shaders/
function(plinth_embed_shaders target folder)
  file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/generated/${folder}/*
    ${PROJECT_SOURCE_DIR}/shaders/${folder}/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
  set(code "")
  foreach(shader ${shaders})
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${shader} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND code "static const char ${name}[] = {${bytes}0};\n")
  endforeach()
  set(place ${PROJECT_BINARY_DIR}/shader_texts/${target})
  file(GENERATE OUTPUT ${place}/${folder}/shader_texts.h CONTENT "${code}")
  target_include_directories(${target} SYSTEM PRIVATE ${place})
endfunction()
