# libplinth-assimp. It takes only headers from Assimp, and loads the library when a file needs it.
# It fills the core's private builder, so plinth_assimp_reader() checks that the versions match.

set(lack "it needs a POSIX system, and no cross build")
if(PLINTH_BUILD_ASSIMP AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  find_package(assimp 5.2 CONFIG QUIET)
  set(lack "")
  if(NOT assimp_FOUND)
    set(lack "Assimp 5.2 or later was not found")
    plinth_advise(libassimp-dev assimp assimp)
  endif()
endif()
plinth_settle(PLINTH_BUILD_ASSIMP libplinth-assimp "3DS, .x and other rare formats" "${lack}")
if(NOT PLINTH_BUILD_ASSIMP)
  return()
endif()

plinth_add_library(assimp ${assimp_sources})
target_include_directories(plinth-assimp SYSTEM PRIVATE
  $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(plinth-assimp PRIVATE
  PL_ASSIMP_LIBRARY="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
target_link_libraries(plinth-assimp PRIVATE ${CMAKE_DL_LIBS})
