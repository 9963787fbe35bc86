# stb_image, the one library that every build needs, and stb_image_write beside it. Sets `stb_folder`.

plinth_pin(stb https://github.com/nothings/stb.git 013ac3beddff3dbffafd5177e7972067cd2b5083)

# Sets `version`, and `lack` as plinth_check_source does.
macro(plinth_check_stb folder)
  plinth_read_version(version ${folder}/stb_image_write.h "stb_image_write - v")
  plinth_check_source(${folder}/stb_image_write.h "${version}" 1.16)
  if(NOT lack)
    plinth_read_version(version ${folder}/stb_image.h "stb_image - v")
    plinth_check_source(${folder}/stb_image.h "${version}" 2.27)
  endif()
endmacro()

set(lack "not found")
set(failure "")
if(NOT FETCHCONTENT_SOURCE_DIR_STB)
  plinth_forget_if_gone(STB_INCLUDE_DIR "${STB_INCLUDE_DIR}/stb_image.h")
  find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
  if(CMAKE_CROSSCOMPILING) # A header suits every target, so the building system's will do.
    find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
      NO_CMAKE_FIND_ROOT_PATH)
  endif()
  mark_as_advanced(STB_INCLUDE_DIR)
  if(STB_INCLUDE_DIR)
    set(source ${STB_INCLUDE_DIR})
    set(origin installed)
    plinth_check_stb(${source})
  endif()
endif()
if(lack)
  unset(STB_INCLUDE_DIR CACHE)
  plinth_get_source(stb)
  plinth_check_stb(${source})
endif()
if(lack)
  set(advice "install libstb-dev")
  if(NOT CMAKE_CROSSCOMPILING)
    plinth_install_advice(advice libstb-dev - stb)
  endif()
  message(FATAL_ERROR "plinth needs stb_image: ${lack}.\n"
    "Either ${advice}, or put stb_image.h and stb_image_write.h from ${PLINTH_STB_REPOSITORY} in a "
    "folder and configure with -DFETCHCONTENT_SOURCE_DIR_STB=FOLDER.")
endif()
plinth_report(in "stb_image ${version} (${origin}), for PNG, JPEG, other images and inflating")

# The headers are copied, since the folder that they lie in may be full of others that don't suit.
set(stb_folder ${PROJECT_BINARY_DIR}/private/stb)
foreach(header stb_image.h stb_image_write.h stb_easy_font.h)
  if(EXISTS ${source}/${header})
    configure_file(${source}/${header} ${stb_folder}/${header} COPYONLY)
  endif()
endforeach()
list(APPEND optional_include_dirs ${stb_folder})
