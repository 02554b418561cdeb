add_library(test_parsers STATIC parsers.c operations.c)
target_link_libraries(test_parsers PUBLIC test_support)
if(TARGET meshtool_draco)
    target_compile_definitions(test_parsers PRIVATE HAS_DRACO)
    target_link_options(test_parsers INTERFACE LINKER:-rpath,$<TARGET_FILE_DIR:meshtool_draco>)
endif()

add_executable(test_faults test_faults.c failing_memory.c)
target_link_libraries(test_faults PRIVATE test_parsers)
foreach(allocator malloc calloc realloc aligned_alloc strdup strndup vasprintf json_loadb)
    target_link_options(test_faults PRIVATE LINKER:--wrap=${allocator})
endforeach()
add_test(NAME faults COMMAND test_faults)
set_tests_properties(faults PROPERTIES COST 100) # the longest starts first
