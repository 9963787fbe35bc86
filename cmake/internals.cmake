# The other libraries and the program build on the core's private code, src/base/ above all.

# A shared libplinth hides that code, so each of them links its own copy of the objects that it
# uses. Those hold no state. On Windows none of them may also define a public function that its user
# calls, as the import library has that too.
if(BUILD_SHARED_LIBS)
  add_library(plinth-internals STATIC $<TARGET_OBJECTS:plinth> ${optional_objects})
  set_target_properties(plinth-internals PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(plinth-internals PRIVATE ${system_libraries} ${optional_libraries})
endif()

function(plinth_use_internals target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(BUILD_SHARED_LIBS)
    # By its file, which keeps it in front, so that the public functions are its own.
    target_link_libraries(${target} PRIVATE $<TARGET_LINKER_FILE:plinth> plinth-internals)
    target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
  endif()
endfunction()

# Adds libplinth-NAME, which users link as plinth::NAME.
function(plinth_add_library name)
  string(TOUPPER ${name} capitals)
  add_library(plinth-${name} ${ARGN})
  add_library(plinth::${name} ALIAS plinth-${name})
  target_link_libraries(plinth-${name} PUBLIC plinth PRIVATE $<$<BOOL:${UNIX}>:m>)
  plinth_use_internals(plinth-${name})
  set_target_properties(plinth-${name} PROPERTIES
    EXPORT_NAME ${name}
    C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL PLINTH_${capitals}_BUILDING_DLL
    INSTALL_RPATH ${own_folder}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()
