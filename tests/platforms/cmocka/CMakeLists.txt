add_library(cmocka-stand-in STATIC runner.c)
target_link_libraries(cmocka-stand-in PRIVATE ${system_libraries})
set(CMOCKA_INCLUDE_DIR ${CMAKE_CURRENT_SOURCE_DIR} PARENT_SCOPE)
set(CMOCKA_LIBRARY cmocka-stand-in PARENT_SCOPE)
