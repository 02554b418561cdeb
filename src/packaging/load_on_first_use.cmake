# Libraries that base/library.h opens at run time.

# Adds MT_LIBRARY_<KEY> to the generated "libraries.h". `paths` is C, and an empty `soname` means
# that this system cannot have the library.
macro(meshtool_define_library key soname paths package)
    string(REGEX REPLACE "^\"\"$" NULL quoted_soname "\"${soname}\"")
    string(APPEND libraries_text
           "#define MT_LIBRARY_${key} {${quoted_soname}, {${paths}}, \"${package}\"}\n")
endmacro()

# meshtool_load_on_first_use(NAME HEADER PACKAGE [SONAME])
#
# Finds libNAME and its header, defines the library, and makes the .deb depend on Debian's PACKAGE.
# With a SONAME to fall back on, the build goes on without them, and MT_FOUND_<NAME> is then 0.
function(meshtool_load_on_first_use name header package)
    string(TOUPPER ${name} key)
    string(MAKE_C_IDENTIFIER ${key} key)
    set(loaded_packages ${loaded_packages} ${package} PARENT_SCOPE)
    set(required "")
    if(NOT ARGN)
        set(required REQUIRED)
    endif()
    # Those that a build can go without need a POSIX system.
    if(required OR NOT WIN32)
        find_library(${key}_LIBRARY ${name} ${required})
        find_path(${key}_INCLUDE_DIR ${header} ${required})
        set(soname ${ARGN})
    endif()
    set(path NULL)
    set(found 0)
    if(${key}_LIBRARY AND ${key}_INCLUDE_DIR)
        set(found 1)
        target_include_directories(meshtool_private SYSTEM INTERFACE ${${key}_INCLUDE_DIR})
        get_filename_component(folder ${${key}_LIBRARY} DIRECTORY)
        get_filename_component(soname ${${key}_LIBRARY} NAME)
        # Linking would have recorded the soname, and a run path for a folder of the user's own.
        if(WIN32)
            string(REGEX REPLACE "\\.a$" "" soname ${soname})
        elseif(NOT APPLE)
            execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${key}_LIBRARY} OUTPUT_VARIABLE headers)
            if(NOT headers MATCHES "SONAME +([^\n]+)")
                message(FATAL_ERROR "${${key}_LIBRARY} is not a shared library")
            endif()
            set(soname ${CMAKE_MATCH_1})
        endif()
        if(NOT WIN32 AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            set(path "\"${folder}/${soname}\"")
        endif()
    endif()
    string(APPEND libraries_text "#define MT_FOUND_${key} ${found}\n")
    meshtool_define_library(${key} "${soname}" "${path}" ${package})
    set(libraries_text "${libraries_text}" PARENT_SCOPE)
endfunction()
