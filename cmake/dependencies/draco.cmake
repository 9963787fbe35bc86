# Draco, where it is installed. It is C++, and one file wraps it: see cxx.cmake.

plinth_auto_option(PLINTH_WITH_DRACO "Use Draco, for glTF's Draco meshes")
set(version "")
if(PLINTH_WITH_DRACO)
  plinth_find_installed(DRACO HEADER draco/compression/decode.h LIBRARY draco
    AT_LEAST 1.5 VERSION_HEADER draco/core/draco_version.h VERSION "kDracoVersion[^\"]*\"")
  plinth_advise(libdraco-dev draco draco)
endif()
if(PLINTH_WITH_DRACO AND NOT lack)
  plinth_check_cxx()
  if(NOT has_cxx)
    set(lack "there is no C++ compiler; install one, such as g++")
  endif()
endif()
string(STRIP "Draco ${version}" title)
plinth_settle(PLINTH_WITH_DRACO "${title}" "glTF's Draco meshes" "${lack}")
if(NOT PLINTH_WITH_DRACO)
  return()
endif()

plinth_use_installed(DRACO draco)
set(wrapper src/formats/gltf/geometry/draco_decoder.cpp)
add_library(plinth-draco OBJECT ${wrapper})
set_source_files_properties(${wrapper} PROPERTIES LANGUAGE C)
set_property(TARGET plinth-draco PROPERTY C_STANDARD)
set_target_properties(plinth-draco PROPERTIES
  C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)
target_compile_options(plinth-draco PRIVATE ${cxx_flags})
target_include_directories(plinth-draco PRIVATE src)
target_include_directories(plinth-draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
list(APPEND optional_objects $<TARGET_OBJECTS:plinth-draco>)
set(needs_cxx_runtime ON)
