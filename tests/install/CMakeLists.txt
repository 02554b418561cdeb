add_executable(skin_in_memory ${PROJECT_SOURCE_DIR}/samples/skin_in_memory.c)
target_link_libraries(skin_in_memory PRIVATE meshtool)

# These link the built libraries into ordinary programs, which a sanitized build cannot serve.
foreach(name installed fetched docs)
    add_test(NAME install/${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(install/${name} PROPERTIES LABELS unsanitized ENVIRONMENT
        "MESHTOOL=${PROJECT_BINARY_DIR}/meshtool;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
set_tests_properties(install/fetched PROPERTIES COST 200)
