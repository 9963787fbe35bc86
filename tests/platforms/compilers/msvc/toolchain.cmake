# The nearest that Linux comes to MSVC: clang-cl and lld-link, with Wine's headers and C library.
# CMake takes its branches for MSVC, and PL_PLAIN_C has plinth's code take them too.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

execute_process(COMMAND clang -print-resource-dir
  OUTPUT_VARIABLE clang_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(llvm_programs ${clang_folder}/../../../bin ABSOLUTE)
set(CMAKE_C_COMPILER ${llvm_programs}/clang-cl)
set(CMAKE_C_COMPILER_TARGET x86_64-pc-windows-msvc)
set(CMAKE_RC_COMPILER ${llvm_programs}/llvm-rc)
unset(ENV{CMAKE_C_COMPILER_LAUNCHER}) # ccache 4.7 misreads its command line

set(flags /X /GS- /Zl -D_UCRT -DPL_PLAIN_C)
foreach(folder ${CMAKE_CURRENT_LIST_DIR}/include ${clang_folder}/include
    /usr/include/wine/wine/msvcrt /usr/include/wine/wine/windows)
  list(APPEND flags /imsvc${folder})
endforeach()
string(JOIN " " CMAKE_C_FLAGS_INIT ${flags})

set(startup ${CMAKE_BINARY_DIR}/startup.obj)
if(NOT EXISTS ${startup})
  execute_process(COMMAND clang --target=${CMAKE_C_COMPILER_TARGET} -c -o ${startup}
    ${CMAKE_CURRENT_LIST_DIR}/startup.c)
endif()
set(CMAKE_C_STANDARD_LIBRARIES "" CACHE STRING "")
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT /manifest:no ${startup}
  /libpath:/usr/lib/x86_64-linux-gnu/wine/x86_64-windows
  libucrtbase.a libwinecrt0.a libkernel32.a libntdll.a)

set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
