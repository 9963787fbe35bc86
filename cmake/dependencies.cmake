# The libraries that the core can use. Each has an option PLINTH_WITH_<NAME>, which is on if it is
# found and then defines PL_HAS_<NAME>. With all of them off, the core needs only libc.

set(system_libraries "") # Windows has threads and maths without any, and WebAssembly no threads
if(NOT WIN32 AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  set(THREADS_PREFER_PTHREAD_FLAG ON)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads m)
endif()

set(optional_definitions "")
set(optional_include_dirs "")
set(optional_libraries "")
set(optional_link_flags "") # the same libraries, for pkg-config

# A library that is only a header suits every target, so a cross build takes the building system's.
# It gets a copy, since the folder that the header lies in is full of headers that don't suit.
function(plinth_borrow_header header)
  find_file(host_${header} ${header} PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
    NO_CMAKE_FIND_ROOT_PATH)
  mark_as_advanced(host_${header})
  if(host_${header})
    configure_file(${host_${header}} ${borrowed_headers}/${header} COPYONLY)
  endif()
endfunction()

set(borrowed_headers ${PROJECT_BINARY_DIR}/borrowed)
if(CMAKE_CROSSCOMPILING)
  foreach(header stb_image.h stb_image_write.h)
    plinth_borrow_header(${header})
  endforeach()
endif()

# `library` is "" for one that is only a header.
macro(plinth_optional_library name header library purpose)
  find_path(${name}_INCLUDE_DIR ${header} PATHS ${borrowed_headers}
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES stb)
  set(found ON)
  if(NOT "${library}" STREQUAL "")
    find_library(${name}_LIBRARY ${library})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR "${${name}_LIBRARY}" MATCHES "-NOTFOUND$")
    set(found OFF)
  endif()
  option(PLINTH_WITH_${name} "${purpose}" ${found})

  if(PLINTH_WITH_${name})
    if(NOT found)
      message(FATAL_ERROR "${header} or its library was not found: run `make deps`, or set "
        "PLINTH_WITH_${name}=OFF.")
    endif()
    list(APPEND optional_definitions PL_HAS_${name})
    list(APPEND optional_include_dirs ${${name}_INCLUDE_DIR})
  endif()
  if(PLINTH_WITH_${name} AND ${name}_LIBRARY)
    list(APPEND optional_libraries ${${name}_LIBRARY})
    get_filename_component(folder ${${name}_LIBRARY} DIRECTORY)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND optional_link_flags -L${folder})
    endif()
    list(APPEND optional_link_flags -l${library})
  endif()
endmacro()

plinth_optional_library(SPNG spng.h spng "Decode PNG with libspng")
plinth_optional_library(DEFLATE libdeflate.h deflate "Decode the usual kinds of PNG, and inflate FBX, faster")
plinth_optional_library(TURBOJPEG turbojpeg.h turbojpeg "Decode JPEG with libjpeg-turbo")
plinth_optional_library(WEBP webp/decode.h webp "Decode WebP with libwebp")
plinth_optional_library(STB stb_image.h "" "Decode BMP, and PNG and JPEG if nothing else does")
plinth_optional_library(ZSTD zstd.h zstd "Read KTX2 files that are packed with Zstandard")
plinth_optional_library(EXPAT expat.h expat "Read Collada and 3MF")
plinth_optional_library(TIFF tiffio.h tiff "Decode TIFF with libtiff")
plinth_optional_library(TINYEXR tinyexr.h tinyexr "Decode OpenEXR with tinyexr")
plinth_optional_library(MESHOPTIMIZER meshoptimizer.h meshoptimizer "Optimize and simplify meshes")
include(${CMAKE_CURRENT_LIST_DIR}/draco.cmake)
