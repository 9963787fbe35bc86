# Draco is C++, and one file wraps it. If CMake knew that file as C++, it would link every user of
# the static library with a C++ compiler, which a C-only parent project doesn't have. So the C
# compiler's driver gets it, and picks the language by its extension, and the runtime is named.

include(CheckLanguage)
check_language(CXX)
if(MSVC OR NOT CMAKE_CXX_COMPILER)
  option(PLINTH_WITH_DRACO "Decode Draco meshes" OFF)
endif()
plinth_optional_library(DRACO draco/compression/decode.h draco "Decode Draco meshes")

set(optional_objects "")
if(PLINTH_WITH_DRACO)
  set(wrapper src/formats/gltf/geometry/draco_decoder.cpp)
  add_library(plinth-draco OBJECT ${wrapper})
  set_source_files_properties(${wrapper} PROPERTIES LANGUAGE C)
  set_property(TARGET plinth-draco PROPERTY C_STANDARD)
  set_target_properties(plinth-draco PROPERTIES
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON)
  target_compile_options(plinth-draco PRIVATE -std=c++17 -fvisibility-inlines-hidden)
  target_include_directories(plinth-draco PRIVATE src)
  target_include_directories(plinth-draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
  set(optional_objects $<TARGET_OBJECTS:plinth-draco>)

  set(cxx_runtime stdc++)
  if(APPLE)
    set(cxx_runtime c++)
  endif()
  list(APPEND optional_libraries ${cxx_runtime})
  list(APPEND optional_link_flags -l${cxx_runtime})
endif()
