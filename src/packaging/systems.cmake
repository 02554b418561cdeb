# How the build differs on Windows and macOS. Sources named after `other_system` are left out.
if(WIN32)
    set(other_system posix)
    set(opencl_library OpenCL.dll)
    set(tool_libraries shlwapi -static-libgcc -Wl,--stack,0x800000) # base/os.h's MT_STACK_BYTES
    set(ZLIB_USE_STATIC_LIBS ON)
    # GCC spills AVX vectors to a stack that Windows aligns to only 16 bytes (its bug 54412).
    add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>)
    # mingw-w64's isfinite and isnan narrow their argument, in branches that are never taken.
    add_compile_options(-Wno-float-conversion)
elseif(APPLE)
    set(other_system windows)
    set(opencl_library /System/Library/Frameworks/OpenCL.framework/OpenCL)
    set(system_libraries iconv)
    # Homebrew keeps jansson and the rest under its prefix, wherever that is.
    execute_process(COMMAND brew --prefix OUTPUT_VARIABLE homebrew OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND CMAKE_PREFIX_PATH ${homebrew})
else()
    set(other_system windows)
    set(opencl_library libOpenCL.so.1)
    set(system_libraries ${CMAKE_DL_LIBS} m)
    set(tool_libraries m)
endif()
