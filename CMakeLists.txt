cmake_minimum_required(VERSION 3.21)
project(meshtool VERSION 1.1.0 LANGUAGES C
        DESCRIPTION "Convert, inspect, rig and skin 3D models")

option(MESHTOOL_TESTS "Build the tests, if cmocka is there" ${PROJECT_IS_TOP_LEVEL})
option(MESHTOOL_WERROR "Treat warnings as errors" OFF)
set(MESHTOOL_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_DEMO "-O0 -pipe")
set(CMAKE_C_FLAGS_SANITIZE "-Og -g1")
set(CMAKE_C_FLAGS_COVERAGE "-O0 --coverage -fprofile-update=atomic")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON) # stb_ds needs typeof
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(src/packaging/systems.cmake)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_path(CGLM_INCLUDE_DIR cglm/struct.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_ds.h PATH_SUFFIXES stb REQUIRED)

# Output bytes must not depend on the CPU, so multiplies and adds fuse only where the code says.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wvla -Wundef -Wwrite-strings $<$<BOOL:${MESHTOOL_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
    add_compile_options(-Wno-enum-float-conversion) # an enum is C's way to name a constant
endif()
add_compile_definitions(_GNU_SOURCE)
if(MESHTOOL_SANITIZE)
    add_compile_options(-fsanitize=${MESHTOOL_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${MESHTOOL_SANITIZE})
endif()

# The private headers, for the library and its unit tests.
add_library(meshtool_private INTERFACE)
target_include_directories(meshtool_private INTERFACE src include)
target_include_directories(meshtool_private SYSTEM INTERFACE ${CGLM_INCLUDE_DIR} ${STB_INCLUDE_DIR}
                           ${JANSSON_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})

# These are large or need the C++ runtime, so linking them would slow down every start.
include(src/packaging/load_on_first_use.cmake)
meshtool_load_on_first_use(deflate libdeflate.h libdeflate0)
meshtool_load_on_first_use(lz4 lz4.h liblz4-1)
meshtool_load_on_first_use(meshoptimizer meshoptimizer.h libmeshoptimizer2d)
meshtool_load_on_first_use(gdk_pixbuf-2.0 gdk-pixbuf-2.0/gdk-pixbuf/gdk-pixbuf.h
                           libgdk-pixbuf-2.0-0 libgdk_pixbuf-2.0.so.0)
meshtool_load_on_first_use(gif gif_lib.h libgif7)
meshtool_load_on_first_use(assimp assimp/cimport.h libassimp5 libassimp.so.5)
list(APPEND loaded_packages webp-pixbuf-loader)
meshtool_define_library(OPENCL ${opencl_library} NULL ocl-icd-libopencl1)
include(src/formats/gltf/draco/module.cmake)
file(CONFIGURE OUTPUT generated/libraries.h CONTENT "${libraries_text}")

# An OpenCL device compiles its kernel at run time, from text that the library carries.
file(READ src/skin/gpu/kernel.cl opencl_text)
foreach(part skin/gpu/kernel.cl skin/gpu/launch.h skin/kernels/records.h skin/kernels/deform.inl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${part})
    file(READ src/${part} part_text)
    string(REPLACE "#include \"${part}\"" "${part_text}" opencl_text "${opencl_text}")
endforeach()
string(HEX "${opencl_text}" opencl_text)
string(REGEX REPLACE "(..)" "0x\\1," opencl_text "${opencl_text}")
file(CONFIGURE OUTPUT generated/skin/gpu/kernel_text.inc CONTENT "${opencl_text}")
target_include_directories(meshtool_private INTERFACE ${PROJECT_BINARY_DIR}/generated)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM library_sources ${cli_sources})
list(FILTER library_sources EXCLUDE REGEX "${other_system}[^/]*$")
list(FILTER cli_sources EXCLUDE REGEX "${other_system}[^/]*$")

add_library(meshtool_objects OBJECT ${library_sources})
target_link_libraries(meshtool_objects PRIVATE meshtool_private)
set_target_properties(meshtool_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Parsing cglm anew for each file takes half the time of a build without optimisation.
if(CMAKE_BUILD_TYPE STREQUAL Demo)
    target_precompile_headers(meshtool_objects PRIVATE src/base/math/linear.h)
endif()

set(abi_version 2) # goes up in each release in which a public struct grows
add_library(meshtool STATIC $<TARGET_OBJECTS:meshtool_objects>)
add_library(meshtool_shared SHARED $<TARGET_OBJECTS:meshtool_objects>)
set_target_properties(meshtool_shared PROPERTIES OUTPUT_NAME meshtool
                      VERSION ${abi_version}.${PROJECT_VERSION} SOVERSION ${abi_version})
foreach(library meshtool meshtool_shared)
    add_library(meshtool::${library} ALIAS ${library})
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${JANSSON_LIBRARY} ZLIB::ZLIB Threads::Threads
                          ${system_libraries})
endforeach()

add_executable(meshtool_cli ${cli_sources})
add_executable(meshtool::cli ALIAS meshtool_cli)
set_target_properties(meshtool_cli PROPERTIES OUTPUT_NAME meshtool EXPORT_NAME cli)
target_include_directories(meshtool_cli PRIVATE src)
target_include_directories(meshtool_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR})
# Pipelines start the tool once for each file, and each shared library adds 5% to that.
find_library(JANSSON_ARCHIVE NAMES libjansson.a jansson)
find_library(ZLIB_ARCHIVE NAMES libz.a z)
target_link_libraries(meshtool_cli PRIVATE meshtool ${JANSSON_ARCHIVE} ${ZLIB_ARCHIVE}
                      Threads::Threads ${tool_libraries})

if(TARGET meshtool_draco)
    add_dependencies(meshtool meshtool_draco)
    add_dependencies(meshtool_shared meshtool_draco)
endif()

include(src/packaging/meshtool_convert.cmake)
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(src/packaging)
endif()

if(MESHTOOL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
