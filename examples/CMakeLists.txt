add_executable(list_draws list_draws.c)
target_link_libraries(list_draws PRIVATE plinth::plinth)
