# What `make package` has CPack make: a .deb, and a tarball that may be unpacked anywhere.

if(NOT top_level OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME plinth-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The plinth project")
set(CPACK_PACKAGE_DESCRIPTION
  "The library with its headers, and a program that inspects, converts, renders\nand views models.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are loaded only when a command or a file needs them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libassimp5, libsdl2-2.0-0, libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri")
include(CPack)
