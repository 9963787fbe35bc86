# expat, which parses the XML of Collada and 3MF: installed, or else fetched and built in.

plinth_auto_option(PLINTH_WITH_EXPAT "Find or fetch expat, for Collada and 3MF")
plinth_pin(expat https://github.com/libexpat/libexpat.git R_2_9_0)

set(version_names XML_MAJOR_VERSION XML_MINOR_VERSION XML_MICRO_VERSION)
set(oldest 2.4)
set(title expat)
set(origin installed)
set(lack "not found")
if(PLINTH_WITH_EXPAT AND NOT FETCHCONTENT_SOURCE_DIR_EXPAT)
  plinth_find_installed(EXPAT HEADER expat.h LIBRARY expat USES "XML_ParserCreate_MM(0, 0, 0)"
    AT_LEAST ${oldest} VERSION ${version_names})
endif()
if(PLINTH_WITH_EXPAT AND lack)
  plinth_get_source(expat)
  set(folder ${source}/expat/lib)
  if(EXISTS ${source}/lib) # as in a release's tarball
    set(folder ${source}/lib)
  endif()
  plinth_read_version(version ${folder}/expat.h ${version_names})
  plinth_check_source(${folder}/expat.h "${version}" ${oldest})
  plinth_advise(libexpat1-dev expat expat)
endif()
if(NOT lack)
  set(title "expat ${version} (${origin})")
endif()
plinth_settle(PLINTH_WITH_EXPAT "${title}" "Collada and 3MF" "${lack}")

if(NOT PLINTH_WITH_EXPAT)
  return()
elseif(origin STREQUAL "installed")
  plinth_use_installed(EXPAT expat)
  return()
endif()

# Where the salt of its hash tables comes from.
set(entropy dev_urandom)
set(entropy_macro "#define XML_DEV_URANDOM 1\n")
if(WIN32)
  set(entropy rand_s)
  set(entropy_macro "")
elseif(APPLE OR CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  set(entropy arc4random_buf)
  set(entropy_macro "#define HAVE_ARC4RANDOM_BUF 1\n")
endif()
# The rest is as its authors configure it by default.
plinth_write(${PROJECT_BINARY_DIR}/private/expat/expat_config.h "${entropy_macro}#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024\n#define XML_DTD 1\n#define XML_GE 1\n")

file(GLOB headers ${folder}/*.h)
file(GLOB files ${folder}/*.c)
list(FILTER files INCLUDE REGEX "/(xmlparse|xmlrole|xmltok|xcs|random_${entropy})\\.c$")
plinth_renames(renames
  "XML_[A-Z][a-z]|Xml[A-Z]|_INTERNAL_|expat_[fmr]|g_[a-z]|testing[A-Z]|unsignedChar|writeRandom|xcs"
  ${headers})
# In older versions this one is also a macro, though only on VMS.
string(APPEND renames "#define XmlPrologStateInitExternalEntity pl_own_XmlPrologStateInitExternalEntity\n")
plinth_build_privately(expat "#define XML_STATIC 1\n${renames}" ${folder}/expat.h ${files})
if(NOT MSVC)
  target_compile_options(plinth-expat PRIVATE -fno-strict-aliasing) # as its authors ask
endif()
# A program that holds expat must carry its licence.
if(EXISTS ${source}/expat/COPYING)
  configure_file(${source}/expat/COPYING ${PROJECT_BINARY_DIR}/LICENSE.expat COPYONLY)
endif()
