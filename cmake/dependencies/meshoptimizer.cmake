# meshoptimizer, which reorders and simplifies meshes: installed, or else fetched and built in.

plinth_auto_option(PLINTH_WITH_MESHOPTIMIZER "Find or fetch meshoptimizer, to optimize and simplify")
plinth_pin(meshoptimizer https://github.com/zeux/meshoptimizer.git v1.0.1)

# Its macro is a number such as 180, and the comment after that spells the version: 0.18.
set(version_names "MESHOPTIMIZER_VERSION [0-9]+ /\\*")
set(oldest 0.18)
set(title meshoptimizer)
set(origin installed)
set(lack "not found")
if(PLINTH_WITH_MESHOPTIMIZER AND NOT FETCHCONTENT_SOURCE_DIR_MESHOPTIMIZER)
  plinth_find_installed(MESHOPTIMIZER HEADER meshoptimizer.h LIBRARY meshoptimizer
    USES "meshopt_simplify(0, 0, 0, 0, 0, 0, 0, 0, meshopt_SimplifyLockBorder, 0)"
    AT_LEAST ${oldest} VERSION ${version_names})
endif()
if(PLINTH_WITH_MESHOPTIMIZER AND lack)
  plinth_check_cxx()
  if(has_cxx)
    plinth_get_source(meshoptimizer)
    set(header ${source}/src/meshoptimizer.h)
    plinth_read_version(version ${header} ${version_names})
    plinth_check_source(${header} "${version}" ${oldest})
  else()
    string(APPEND lack ", and there is no C++ compiler to build it")
  endif()
  plinth_advise(libmeshoptimizer-dev - meshoptimizer)
endif()
if(NOT lack)
  set(title "meshoptimizer ${version} (${origin})")
endif()
plinth_settle(PLINTH_WITH_MESHOPTIMIZER "${title}" "optimizing and simplifying" "${lack}")

if(NOT PLINTH_WITH_MESHOPTIMIZER)
  return()
elseif(origin STREQUAL "installed")
  plinth_use_installed(MESHOPTIMIZER meshoptimizer)
  return()
endif()

file(GLOB files ${source}/src/*.cpp)
plinth_renames(renames meshopt_ ${header} ${files})
plinth_build_privately(meshoptimizer "${renames}" ${header} ${files})
set_property(TARGET plinth-meshoptimizer PROPERTY C_STANDARD)
target_compile_options(plinth-meshoptimizer PRIVATE ${cxx_flags})
target_compile_definitions(plinth-meshoptimizer PRIVATE meshopt=pl_own_meshopt) # its namespace
set(needs_cxx_runtime ON)
