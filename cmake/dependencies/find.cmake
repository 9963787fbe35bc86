# Finds installed libraries, and checks that they are recent enough and that they link.

# Sets `out` to the numbers that follow each of the other arguments in a header, joined by dots.
function(plinth_read_version out header)
  set(numbers "")
  foreach(name IN LISTS ARGN)
    set(pattern "${name}[ \t]*([0-9][0-9.]*)")
    set(line "")
    if(EXISTS ${header})
      file(STRINGS ${header} line REGEX "${pattern}" LIMIT_COUNT 1)
    endif()
    if(line MATCHES "${pattern}")
      list(APPEND numbers ${CMAKE_MATCH_1})
    endif()
  endforeach()
  string(JOIN . version ${numbers})
  set(${out} "${version}" PARENT_SCOPE)
endfunction()

# Drops a path that an earlier configure found, if the file has gone since.
function(plinth_forget_if_gone variable file)
  if(${variable} AND NOT EXISTS "${file}")
    unset(${variable} CACHE)
  endif()
endfunction()

# Sets `lack` to why the library can't be used, or to "", and `version` where its header has one.
#
#   HEADER, LIBRARY  what to look for; the results are <NAME>_INCLUDE_DIR and <NAME>_LIBRARY
#   USES             a C expression that must compile and link
#   VERSION          what precedes each of the version's numbers, in HEADER or VERSION_HEADER
#   AT_LEAST         the oldest version that will do
function(plinth_find_installed name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;LIBRARY;USES;VERSION_HEADER;AT_LEAST" "VERSION;PACKAGES")
  set(version "" PARENT_SCOPE)
  plinth_forget_if_gone(${name}_INCLUDE_DIR "${${name}_INCLUDE_DIR}/${arg_HEADER}")
  plinth_forget_if_gone(${name}_LIBRARY "${${name}_LIBRARY}")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER})
  find_library(${name}_LIBRARY NAMES ${arg_LIBRARY} lib${arg_LIBRARY})
  mark_as_advanced(${name}_INCLUDE_DIR ${name}_LIBRARY)
  set(folder ${${name}_INCLUDE_DIR})
  set(library ${${name}_LIBRARY})
  if(NOT folder OR NOT library)
    set(lack "not found" PARENT_SCOPE)
    return()
  endif()

  if(NOT arg_VERSION_HEADER)
    set(arg_VERSION_HEADER ${arg_HEADER})
  endif()
  plinth_read_version(version ${folder}/${arg_VERSION_HEADER} ${arg_VERSION})
  set(lack "")
  if(version AND version VERSION_LESS arg_AT_LEAST)
    set(lack "version ${version} is older than ${arg_AT_LEAST}")
  elseif(arg_USES)
    plinth_links(${name} "${arg_HEADER}" "${arg_USES}")
    if(NOT links AND arg_AT_LEAST)
      set(lack "${library} is older than ${arg_AT_LEAST}, or doesn't link")
    elseif(NOT links)
      set(lack "${library} doesn't link")
    endif()
  endif()
  if(lack) # so that a better one is noticed wherever it is installed
    unset(${name}_INCLUDE_DIR CACHE)
    unset(${name}_LIBRARY CACHE)
  endif()
  set(lack "${lack}" PARENT_SCOPE)
  set(version "${version}" PARENT_SCOPE)
  set(needs_cxx_runtime ${needs_cxx_runtime} PARENT_SCOPE)
endfunction()

# Sets `links`, and `needs_cxx_runtime` if it takes that, as a static library written in C++ does.
function(plinth_links name header expression)
  set(code "#include <${header}>\nint main(void) { return !(${expression}); }")
  set(how CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${${name}_INCLUDE_DIR}
    LINK_LIBRARIES ${${name}_LIBRARY} ${system_libraries})
  plinth_builds(${name} "${code}" ${how})
  if(NOT ${name} AND cxx_runtime)
    plinth_builds(${name} "${code}" ${how} ${cxx_runtime})
    if(${name})
      set(needs_cxx_runtime ON PARENT_SCOPE)
    endif()
  endif()
  set(links ${${name}} PARENT_SCOPE)
endfunction()

# Has the core use what plinth_find_installed found.
macro(plinth_use_installed name library)
  list(APPEND optional_definitions PL_HAS_${name})
  list(APPEND optional_include_dirs ${${name}_INCLUDE_DIR})
  list(APPEND optional_libraries ${${name}_LIBRARY})
  get_filename_component(folder ${${name}_LIBRARY} DIRECTORY)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND optional_link_flags -L${folder})
  endif()
  list(APPEND optional_link_flags -l${library})
endmacro()

# Ends a `lack` with what to install. The arguments are as for plinth_install_advice.
macro(plinth_advise debian homebrew vcpkg)
  if(lack)
    plinth_install_advice(advice "${debian}" "${homebrew}" "${vcpkg}")
    string(APPEND lack "; ${advice}")
  endif()
endmacro()

# A library that is used only where it is installed. It takes plinth_find_installed's arguments, and
# PACKAGES: its names in Debian, Homebrew and vcpkg.
macro(plinth_library name title gives)
  cmake_parse_arguments(arg "" "HEADER;LIBRARY;USES;VERSION_HEADER;AT_LEAST" "VERSION;PACKAGES" ${ARGN})
  plinth_auto_option(PLINTH_WITH_${name} "Use ${title}, for ${gives}")
  set(version "")
  if(PLINTH_WITH_${name})
    plinth_find_installed(${name} ${ARGN})
    plinth_advise(${arg_PACKAGES})
  endif()
  string(STRIP "${title} ${version}" full_title)
  plinth_settle(PLINTH_WITH_${name} "${full_title}" "${gives}" "${lack}")
  if(PLINTH_WITH_${name})
    plinth_use_installed(${name} ${arg_LIBRARY})
  endif()
endmacro()
