# The sample loader gets the project's warnings and lint, and none of its library.
add_executable(load_meshbin ${PROJECT_SOURCE_DIR}/samples/load_meshbin.c)
target_include_directories(load_meshbin PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_executable(play_meshbin ${PROJECT_SOURCE_DIR}/samples/play_meshbin.c)
target_include_directories(play_meshbin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(play_meshbin PRIVATE m)

# The fingertip goes round the elbow at (1, 0), so it is at (1 + cos a, sin a).
add_executable(skin_arrays ${PROJECT_SOURCE_DIR}/samples/skin_arrays.c)
target_link_libraries(skin_arrays PRIVATE meshtool)
add_test(NAME samples/skin_arrays COMMAND skin_arrays)
set_tests_properties(samples/skin_arrays PROPERTIES PASS_REGULAR_EXPRESSION
    "^0.0 s: [a-z ]+ 2.000, 0.000\n0.5 s: [a-z ]+ 1.707, 0.707\n1.0 s: [a-z ]+ 1.000, 1.000\n$")
