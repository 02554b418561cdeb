add_executable(skin_in_memory ${PROJECT_SOURCE_DIR}/samples/skin_in_memory.c)
target_link_libraries(skin_in_memory PRIVATE meshtool)

# These link the built libraries into ordinary programs, which a sanitized build cannot serve.
foreach(name installed fetched released docs)
    add_python_test(install/${name} test_${name}.py)
    set_tests_properties(install/${name} PROPERTIES LABELS unsanitized)
endforeach()
set_tests_properties(install/fetched PROPERTIES COST 200)
