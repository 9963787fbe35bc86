# libplinth-assimp. It takes only headers from Assimp, and loads the library when a file needs it.
# It fills the core's private builder, so plinth_assimp_reader() checks that the versions match.

find_package(assimp 5.2 CONFIG REQUIRED)
plinth_add_library(assimp ${assimp_sources})
target_include_directories(plinth-assimp SYSTEM PRIVATE
  $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(plinth-assimp PRIVATE
  PL_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_link_libraries(plinth-assimp PRIVATE ${CMAKE_DL_LIBS})
