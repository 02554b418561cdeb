# The sample loader gets the project's warnings and lint, and none of its library.
add_executable(load_meshbin ${PROJECT_SOURCE_DIR}/samples/load_meshbin.c)
target_include_directories(load_meshbin PRIVATE ${PROJECT_SOURCE_DIR}/include)
