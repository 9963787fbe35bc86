# The libraries that the core uses. stb_image is required. Each of the others has an option
# PLINTH_WITH_<NAME>, and defines PL_HAS_<NAME> where it is in.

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
set(optional_objects "")    # of what is compiled into the core

foreach(part cxx find fetch private stb expat meshoptimizer draco)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies/${part}.cmake)
endforeach()

plinth_library(SPNG libspng "faster PNG"
  HEADER spng.h LIBRARY spng USES "spng_encode_row(0, 0, 0)" PACKAGES libspng-dev libspng libspng
  AT_LEAST 0.7 VERSION SPNG_VERSION_MAJOR SPNG_VERSION_MINOR SPNG_VERSION_PATCH)
plinth_library(DEFLATE libdeflate "faster zip, FBX and PNG"
  HEADER libdeflate.h LIBRARY deflate USES "libdeflate_crc32(0, 0, 0)"
  PACKAGES libdeflate-dev libdeflate libdeflate
  AT_LEAST 1.0 VERSION LIBDEFLATE_VERSION_MAJOR LIBDEFLATE_VERSION_MINOR)
plinth_library(TURBOJPEG libjpeg-turbo "faster JPEG"
  HEADER turbojpeg.h LIBRARY turbojpeg USES "tjGetErrorCode(0) + TJFLAG_LIMITSCANS"
  PACKAGES libturbojpeg0-dev jpeg-turbo libjpeg-turbo AT_LEAST 2.1)
plinth_library(WEBP libwebp "WebP"
  HEADER webp/decode.h LIBRARY webp USES "WebPDecode(0, 0, 0)" PACKAGES libwebp-dev webp libwebp)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies/webp_encoder.cmake)
plinth_library(TIFF libtiff "TIFF"
  HEADER tiffio.h LIBRARY tiff USES "TIFFOpenOptionsAlloc()" PACKAGES libtiff-dev libtiff tiff
  AT_LEAST 4.5 VERSION_HEADER tiffvers.h
  VERSION TIFFLIB_MAJOR_VERSION TIFFLIB_MINOR_VERSION TIFFLIB_MICRO_VERSION)
plinth_library(TINYEXR tinyexr "OpenEXR"
  HEADER tinyexr.h LIBRARY tinyexr USES "LoadEXRImageFromMemory(0, 0, 0, 0, 0)"
  PACKAGES libtinyexr-dev - tinyexr)
plinth_library(ZSTD libzstd "writing KTX2, and reading it faster"
  HEADER zstd.h LIBRARY zstd USES "ZSTD_decompress(0, 0, 0, 0)" PACKAGES libzstd-dev zstd zstd
  AT_LEAST 1.4 VERSION ZSTD_VERSION_MAJOR ZSTD_VERSION_MINOR ZSTD_VERSION_RELEASE)

if(needs_cxx_runtime AND cxx_runtime)
  list(APPEND optional_libraries ${cxx_runtime})
  list(APPEND optional_link_flags -l${cxx_runtime})
endif()
