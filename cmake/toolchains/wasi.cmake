# WebAssembly, with clang, lld and wasi-libc. The result is web/native's plinth.wasm.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
# There is one thread, and thread-local storage would ask for shared memory.
string(APPEND CMAKE_C_FLAGS_INIT " -D_Thread_local=")

# Nothing that was built for the building system can be linked.
set(CMAKE_FIND_ROOT_PATH /usr/lib/wasm32-wasi)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# The optimization level is set file by file. It must not reach the link, where it would make
# clang run wasm-opt without naming the features in use.
set(CMAKE_C_FLAGS_RELEASE -DNDEBUG CACHE STRING "")
foreach(part PROGRAM EXAMPLES TESTS)
  set(PLINTH_BUILD_${part} OFF CACHE BOOL "")
endforeach()
set(PLINTH_WITH_MESHOPTIMIZER OFF CACHE BOOL "") # the package has no option that uses it
set(PLINTH_INSTALL OFF CACHE BOOL "")
