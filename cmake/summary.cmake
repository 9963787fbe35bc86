# Decides which optional parts a build has, and tells the person who configures it.

# Declares an option that is ON, OFF or AUTO: on wherever it can be, judged afresh at each configure.
function(plinth_auto_option option meaning)
  if(NOT DEFINED ${option}) # a parent project may have set a plain variable
    set(${option} AUTO CACHE STRING "${meaning}: AUTO, ON or OFF")
    set_property(CACHE ${option} PROPERTY STRINGS AUTO ON OFF)
  endif()
endfunction()

# `state` is "in" or "out".
function(plinth_report state text)
  set_property(GLOBAL APPEND_STRING PROPERTY plinth_${state} "${text}\n")
endfunction()

# Makes an option ON or OFF for the rest of this folder. `lack` says why the part can't be had, if so.
function(plinth_settle option title gives lack)
  set(state OFF)
  string(TOUPPER "${${option}}" choice)
  if(NOT choice)
    plinth_report(out "${title}, for ${gives}: ${option} is off")
  elseif(lack STREQUAL "")
    plinth_report(in "${title}, for ${gives}")
    set(state ON)
  elseif(choice STREQUAL "AUTO")
    plinth_report(out "${title}, for ${gives}: ${lack}")
  else()
    message(FATAL_ERROR "${option} is on, but ${title} can't be had: ${lack}. Or set ${option}=OFF.")
  endif()
  set(${option} ${state} PARENT_SCOPE)
endfunction()

# Sets `out` to words such as "install libwebp-dev", with the package's name for this system.
# `homebrew` is - if that has none.
function(plinth_install_advice out debian homebrew vcpkg)
  if(CMAKE_CROSSCOMPILING)
    set(advice "build it for this target (Debian calls it ${debian})")
  elseif(APPLE AND NOT homebrew STREQUAL "-")
    set(advice "run `brew install ${homebrew}`")
  elseif(APPLE OR WIN32)
    set(advice "run `vcpkg install ${vcpkg}`")
  else()
    set(advice "install ${debian}")
  endif()
  set(${out} "${advice}" PARENT_SCOPE)
endfunction()

function(plinth_print_summary)
  message(STATUS "plinth ${PROJECT_VERSION} always reads OBJ, glTF, FBX, USD, PLY, STL, OFF, zip, PNG and JPEG")
  foreach(state "in " "out")
    string(STRIP ${state} name)
    get_property(text GLOBAL PROPERTY plinth_${name})
    string(REPLACE ";" "\\;" text "${text}")
    string(REPLACE "\n" ";" lines "${text}")
    foreach(line IN LISTS lines)
      if(line)
        message(STATUS "  ${state}  ${line}")
      endif()
    endforeach()
  endforeach()
endfunction()
