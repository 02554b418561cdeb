add_executable(fuzz_parser EXCLUDE_FROM_ALL fuzz_parser.c)
target_link_libraries(fuzz_parser PRIVATE test_parsers)
target_link_options(fuzz_parser PRIVATE -fsanitize=fuzzer)
