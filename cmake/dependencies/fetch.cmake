# Gets a library's source at a pinned revision. It follows FetchContent's variables, but fetches by
# itself: FetchContent can't carry on after a failure, fetch one commit alone, or do without git.

include(FetchContent)

# How long a server has to answer, in seconds.
set(patience 10)

# Declares PLINTH_<NAME>_REPOSITORY and PLINTH_<NAME>_REVISION. Empty means the pinned one, so that
# a build folder follows when a later plinth pins another.
function(plinth_pin name repository revision)
  foreach(part repository revision)
    string(TOUPPER PLINTH_${name}_${part} variable)
    if(NOT DEFINED ${variable})
      set(${variable} "" CACHE STRING "The ${part} to fetch ${name} from, in place of ${${part}}")
    endif()
    if("${${variable}}" STREQUAL "")
      set(${variable} ${${part}} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Runs git on `folder`, for at most `seconds`, and sets `failure` to "" or to why it failed.
function(plinth_git folder seconds)
  execute_process(WORKING_DIRECTORY ${folder} TIMEOUT ${seconds}
    COMMAND ${CMAKE_COMMAND} -E env --unset=GIT_INDEX_FILE GIT_TERMINAL_PROMPT=0
      ${GIT_EXECUTABLE} --git-dir=.git --work-tree=.
      -c http.lowSpeedLimit=1000 -c http.lowSpeedTime=30 ${ARGN}
    RESULT_VARIABLE result OUTPUT_QUIET ERROR_VARIABLE errors)
  if(result EQUAL 0)
    set(failure "" PARENT_SCOPE)
  elseif(errors MATCHES "(fatal|error): ([^\n]*)")
    set(failure "${CMAKE_MATCH_2}" PARENT_SCOPE)
  else()
    set(failure "${result}" PARENT_SCOPE)
  endif()
endfunction()

function(plinth_fetch_with_git folder repository revision)
  plinth_git(${folder} 60 init)
  plinth_git(${folder} ${patience} ls-remote ${repository} HEAD)
  if(NOT failure)
    plinth_git(${folder} 600 fetch --depth 1 ${repository} ${revision})
    if(failure) # Some servers give only whole branches, and none takes a shortened hash.
      plinth_git(${folder} 600 fetch --tags ${repository} +refs/heads/*:refs/remotes/origin/*)
    else()
      set(revision FETCH_HEAD)
    endif()
  endif()
  if(NOT failure)
    plinth_git(${folder} 600 checkout --quiet ${revision} --)
  endif()
  set(failure "${failure}" PARENT_SCOPE)
endfunction()

# Takes the archive that GitHub and servers like it make of a revision.
function(plinth_fetch_archive folder repository revision)
  string(REGEX REPLACE "(\\.git)?/+$" "" address "${repository}/")
  set(archive ${folder}/source.tar.gz)
  file(DOWNLOAD ${address}/info/refs ${archive} TIMEOUT ${patience} TLS_VERIFY ON STATUS status)
  if(NOT status MATCHES "^28;") # curl's code for no answer in time
    file(DOWNLOAD ${address}/archive/${revision}.tar.gz ${archive}
      INACTIVITY_TIMEOUT 30 TLS_VERIFY ON STATUS status)
  endif()
  if(NOT status MATCHES "^0;")
    string(REGEX REPLACE "^[0-9]+;|\"" "" reason "${status}")
    set(failure "${reason}" PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar xzf ${archive} WORKING_DIRECTORY ${folder}
    RESULT_VARIABLE result OUTPUT_QUIET ERROR_QUIET)
  file(REMOVE ${archive})
  file(GLOB top ${folder}/*)
  if(NOT result EQUAL 0 OR NOT IS_DIRECTORY "${top}")
    set(failure "the archive is damaged" PARENT_SCOPE)
    return()
  endif()
  file(REMOVE_RECURSE ${folder}-top)
  file(RENAME ${top} ${folder}-top)
  file(REMOVE_RECURSE ${folder})
  file(RENAME ${folder}-top ${folder})
  set(failure "" PARENT_SCOPE)
endfunction()

# Fills `folder`, and sets `failure`. A server that kept one library waiting isn't asked for the next.
function(plinth_fetch folder repository revision)
  string(REGEX MATCH "^[a-z]+://[^/]*" server "${repository}")
  get_property(failure GLOBAL PROPERTY plinth_silent_${server})
  if(NOT failure)
    message(STATUS "Fetching ${revision} of ${repository}")
    file(REMOVE_RECURSE ${folder})
    file(MAKE_DIRECTORY ${folder})
    find_package(Git QUIET)
    if(GIT_FOUND)
      plinth_fetch_with_git(${folder} ${repository} ${revision})
    else()
      plinth_fetch_archive(${folder} ${repository} ${revision})
    endif()
  endif()
  if(failure MATCHES "[Tt]imeout")
    set(failure "the server didn't answer within ${patience} seconds")
    set_property(GLOBAL PROPERTY plinth_silent_${server} "${failure}")
  endif()
  set(failure "${failure}" PARENT_SCOPE)
endfunction()

# Sets `source` to the folder with the library's source and `origin` to a word for where that is
# from, or else `failure` to why there is none.
function(plinth_get_source name)
  string(TOUPPER ${name} capitals)
  set(repository ${PLINTH_${capitals}_REPOSITORY})
  set(revision ${PLINTH_${capitals}_REVISION})
  # The name keeps it apart from another revision that a parent project fetches.
  set(source ${FETCHCONTENT_BASE_DIR}/plinth-${name}-src)
  set(stamp ${source}.txt)
  set(fetched "")
  if(EXISTS ${stamp} AND EXISTS ${source})
    file(READ ${stamp} fetched)
  endif()

  set(origin fetched)
  set(failure "")
  if(FETCHCONTENT_SOURCE_DIR_${capitals})
    get_filename_component(source ${FETCHCONTENT_SOURCE_DIR_${capitals}} ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
    set(origin "from ${source}")
  elseif(fetched STREQUAL "${repository} ${revision}")
  elseif(FETCHCONTENT_FULLY_DISCONNECTED)
    set(source ${FETCHCONTENT_BASE_DIR}/${name}-src)
    set(origin "from ${source}")
    if(NOT EXISTS ${source})
      set(failure "FETCHCONTENT_FULLY_DISCONNECTED is on")
    endif()
  else()
    file(REMOVE ${stamp})
    plinth_fetch(${source} ${repository} ${revision})
    if(failure)
      file(REMOVE_RECURSE ${source})
    else()
      file(WRITE ${stamp} "${repository} ${revision}")
    endif()
  endif()
  foreach(result source origin failure)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Sets `lack` to what is wrong with the source that plinth_get_source gave, or to "". `header` is a
# file that it must have, and `version` was read from that. `lack` comes in as why no installed
# library served.
function(plinth_check_source header version at_least)
  if(failure)
    set(lack "${lack}, and it can't be fetched (${failure})")
  elseif(NOT EXISTS ${header})
    set(lack "there is no ${header}")
  elseif("${version}" VERSION_LESS at_least)
    set(lack "${header} is version ${version}, which is older than ${at_least}")
  else()
    set(lack "")
  endif()
  set(lack "${lack}" PARENT_SCOPE)
endfunction()
