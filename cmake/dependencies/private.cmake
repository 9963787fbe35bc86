# Compiles a fetched library into the core, with none of its own build files. Its names get a prefix,
# so that a program can link plinth's static library beside its own copy of that library.

# Leaves a file alone if it is current, so that nothing is compiled again.
function(plinth_write path text)
  file(WRITE ${path}.new "${text}")
  configure_file(${path}.new ${path} COPYONLY)
  file(REMOVE ${path}.new)
endfunction()

# Sets `out` to a #define for each name in the files that matches `pattern` and is no macro.
function(plinth_renames out pattern)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} more)
    string(APPEND text "${more}")
  endforeach()
  string(REGEX MATCHALL "[^A-Za-z0-9_](${pattern})[A-Za-z0-9_]*" names "${text}")
  string(REGEX MATCHALL "define +(${pattern})[A-Za-z0-9_]*" macros "${text}")
  string(REGEX REPLACE "[^A-Za-z0-9_;]" "" names "${names}")
  string(REGEX REPLACE "define +" "" macros "${macros}")
  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names "" ${macros})
  list(TRANSFORM names REPLACE ".+" "#define \\0 pl_own_\\0\n")
  string(JOIN "" renames ${names})
  set(${out} "${renames}" PARENT_SCOPE)
endfunction()

# Adds the objects `plinth-<name>`. Each source, and the header that the core includes, is reached
# through a file that starts with `prelude`.
function(plinth_build_privately name prelude header)
  set(folder ${PROJECT_BINARY_DIR}/private/${name})
  get_filename_component(header_name ${header} NAME)
  plinth_write(${folder}/include/${header_name} "${prelude}#include \"${header}\"\n")
  set(wrappers "")
  foreach(source IN LISTS ARGN)
    get_filename_component(stem ${source} NAME_WE)
    plinth_write(${folder}/${stem}.c "${prelude}#include \"${source}\"\n")
    list(APPEND wrappers ${folder}/${stem}.c)
  endforeach()
  add_library(plinth-${name} OBJECT ${wrappers})
  target_include_directories(plinth-${name} PRIVATE ${folder})
  target_compile_options(plinth-${name} PRIVATE -w) # its warnings are its authors' business
  set_target_properties(plinth-${name} PROPERTIES
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON)

  string(TOUPPER ${name} capitals)
  set(optional_definitions ${optional_definitions} PL_HAS_${capitals} PARENT_SCOPE)
  # In front, since another library's folder may have an older header of this name.
  set(optional_include_dirs ${folder}/include ${optional_include_dirs} PARENT_SCOPE)
  set(optional_objects ${optional_objects} $<TARGET_OBJECTS:plinth-${name}> PARENT_SCOPE)
endfunction()
