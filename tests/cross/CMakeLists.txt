# Posing, skinning and packing must give the same bytes on arm64 as here.
option(MESHTOOL_CROSS_TEST "Compare with an arm64 build, run under qemu" OFF)

add_executable(pose_to_buffer EXCLUDE_FROM_ALL pose_to_buffer.c)
target_link_libraries(pose_to_buffer PRIVATE meshtool meshtool_private m)
if(NOT MESHTOOL_CROSS_TEST)
    return()
endif()
find_program(ARM64_COMPILER aarch64-linux-gnu-gcc REQUIRED)
find_program(ARM64_EMULATOR qemu-aarch64 REQUIRED)

# Only what the program reaches. Dropping unused functions takes with them every call to a library
# that is not installed for arm64.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB sources CONFIGURE_DEPENDS ${src}/rig/*.c ${src}/skin/*.c ${src}/skin/kernels/*.c
     ${src}/skin/gpu/gpu_job.c ${src}/skin/gpu/upload.c ${src}/skin/gpu/device.c
     ${src}/mesh/attributes.c ${src}/buffers/index/indexed_mesh.c ${src}/buffers/pack/*.c
     ${src}/buffers/layout/*.c ${src}/base/*.c ${src}/base/os/posix.c ${src}/base/math/*.c ${src}/base/threads/pool.c
     ${src}/base/text/text.c)
list(FILTER sources EXCLUDE REGEX "/(rig/bake|rig/export|layout/json|layout/text)\\.c$")

# The header-only libraries, without the rest of this machine's /usr/include.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/headers)
file(COPY ${CGLM_INCLUDE_DIR}/cglm ${STB_INCLUDE_DIR}/stb_ds.h DESTINATION ${headers})

# The project's own options, so that the test fails if they let arm64 fuse multiplies and adds.
get_directory_property(options DIRECTORY ${PROJECT_SOURCE_DIR} COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "sanitize|coverage|enum-float")
foreach(source IN LISTS sources ITEMS ${CMAKE_CURRENT_SOURCE_DIR}/pose_to_buffer.c)
    file(RELATIVE_PATH object ${PROJECT_SOURCE_DIR} ${source}.o)
    string(REPLACE "/" "_" object ${object})
    list(APPEND objects ${object})
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
        COMMAND ${ARM64_COMPILER} -std=gnu11 -O2 ${options} -D_GNU_SOURCE -ffunction-sections
                -fdata-sections -I${src} -I${PROJECT_SOURCE_DIR}/include
                -I${PROJECT_BINARY_DIR}/generated -isystem ${headers} -MMD -MF ${object}.d
                -c ${source} -o ${object}
        COMMAND_EXPAND_LISTS)
endforeach()
add_custom_command(OUTPUT pose_to_buffer_arm64 DEPENDS ${objects}
    COMMAND ${ARM64_COMPILER} -static -Wl,--gc-sections ${objects} -lm -o pose_to_buffer_arm64)
add_custom_target(cross ALL DEPENDS pose_to_buffer pose_to_buffer_arm64)

add_test(NAME cross/arm64 COMMAND sh -ec "
    ./pose_to_buffer scalar native.bin
    for kernel in neon scalar; do
        '${ARM64_EMULATOR}' pose_to_buffer_arm64 $kernel $kernel.bin
        cmp native.bin $kernel.bin
    done")
