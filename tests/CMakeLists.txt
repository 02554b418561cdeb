find_library(CMOCKA_LIBRARY cmocka)
find_package(Python3 COMPONENTS Interpreter)
if(NOT CMOCKA_LIBRARY OR NOT Python3_FOUND)
    message(STATUS "The tests need cmocka and Python 3, and are left out")
    return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -Og -Wno-conversion -Wno-unused-parameter)
target_link_libraries(test_support PUBLIC meshtool meshtool_private ${CMOCKA_LIBRARY}
                      ${JANSSON_LIBRARY} ZLIB::ZLIB ${tool_libraries})

# Each unit/AREA/test_NAME.c is a program, and the test "AREA/NAME". TSan runs those with a pool.
add_custom_target(threaded_tests)
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit
     unit/test_*.c)
foreach(source IN LISTS unit_tests)
    file(STRINGS unit/${source} posix_headers REGEX "^#include <(unistd|glob|sys/.*)\\.h>")
    if(WIN32 AND posix_headers)
        continue() # it makes links, pipes or processes
    endif()
    string(REGEX REPLACE "test_(.*)\\.c$" "\\1" name ${source})
    string(REPLACE "/" "_" program test_${name})
    add_executable(${program} unit/${source})
    target_link_libraries(${program} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${program})
    file(STRINGS unit/${source} pools REGEX mt_pool_create)
    if(pools)
        add_dependencies(threaded_tests ${program})
        set_tests_properties(${name} PROPERTIES LABELS threaded)
    endif()
endforeach()

# The script can import from cli/, where harness.py is. With -v, the log names each skipped test.
function(add_python_test name script)
    get_filename_component(script ${script} ABSOLUTE)
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${script} -v)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "MESHTOOL=${PROJECT_BINARY_DIR}/meshtool;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

if(WIN32)
    file(GLOB dlls ${PROJECT_BINARY_DIR}/libraries/bin/*.dll)
    file(COPY ${dlls} DESTINATION .)
    add_test(NAME windows COMMAND ${Python3_EXECUTABLE} -B
             ${CMAKE_CURRENT_SOURCE_DIR}/platforms/test_windows.py -v)
    set_tests_properties(windows PROPERTIES COST 100 ENVIRONMENT
        "MESHTOOL=${MESHTOOL_NATIVE_TOOL};BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
    return()
endif()

# Each cli/test_NAME.py drives the built tool, as the test "cli/NAME".
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS cli_tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli/\\1" name ${script})
    add_python_test(${name} ${script})
endforeach()

# Each bench/bench_NAME.c is a program that ./dev bench builds.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/bench_*.c)
add_custom_target(benchmarks DEPENDS meshtool_cli)
foreach(source IN LISTS benchmarks)
    get_filename_component(program ${source} NAME_WE)
    add_executable(${program} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${program} PRIVATE meshtool meshtool_private m)
    add_dependencies(benchmarks ${program})
endforeach()

# Folders with more to say bring their own list.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
