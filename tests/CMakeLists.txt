# Each tests/*/*_test.c is one cmocka program, linked with everything in support/.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test-support STATIC ${support})
target_include_directories(test-support PUBLIC . ../src)
target_link_libraries(test-support PUBLIC plinth cmocka m)

file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
