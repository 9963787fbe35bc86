# libplinth-assimp. It takes only headers from Assimp, and loads the library when a file needs it.

find_package(assimp 5.2 CONFIG REQUIRED)
add_library(plinth-assimp ${assimp_sources})
add_library(plinth::assimp ALIAS plinth-assimp)
target_include_directories(plinth-assimp PRIVATE src)
target_include_directories(plinth-assimp SYSTEM PRIVATE
  $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(plinth-assimp PRIVATE
  PL_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_link_libraries(plinth-assimp PUBLIC plinth PRIVATE ${CMAKE_DL_LIBS} m)
set_target_properties(plinth-assimp PROPERTIES
  EXPORT_NAME assimp
  C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  DEFINE_SYMBOL PLINTH_ASSIMP_BUILDING_DLL
  INSTALL_RPATH ${own_folder}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})

# A shared libplinth hides the builder, so the reader gets its own copy of the objects that it uses.
# They hold no state, and plinth_assimp_reader() checks that the versions match.
if(BUILD_SHARED_LIBS)
  add_library(plinth-internals STATIC $<TARGET_OBJECTS:plinth>)
  set_target_properties(plinth-internals PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(plinth-internals PRIVATE Threads::Threads m ${optional_libraries})
  target_link_libraries(plinth-assimp PRIVATE plinth-internals)
  target_link_options(plinth-assimp PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
endif()
