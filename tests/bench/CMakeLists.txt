# Only the yardstick gets this machine's own instructions.
add_library(plain_skin STATIC EXCLUDE_FROM_ALL plain_skin.c)
target_compile_options(plain_skin PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(plain_skin PRIVATE meshtool_private)
target_link_libraries(bench_skin PRIVATE plain_skin)
