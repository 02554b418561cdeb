# meshtool_load_on_first_use(NAME HEADER PACKAGE [SONAME])
#
# Finds libNAME and its header, for a library that base/library.h opens at run time. It defines
# MT_LIBRARY_<NAME> in the generated "libraries.h", and makes the .deb depend on Debian's PACKAGE.
# With a SONAME to fall back on, the build goes on without them, and MT_FOUND_<NAME> is then 0.
function(meshtool_load_on_first_use name header package)
    string(TOUPPER ${name} key)
    string(MAKE_C_IDENTIFIER ${key} key)
    set(loaded_packages ${loaded_packages} ${package} PARENT_SCOPE)
    set(required "")
    if(NOT ARGN)
        set(required REQUIRED)
    endif()
    find_library(${key}_LIBRARY ${name} ${required})
    find_path(${key}_INCLUDE_DIR ${header} ${required})
    if(NOT ${key}_LIBRARY OR NOT ${key}_INCLUDE_DIR)
        string(APPEND libraries_text "#define MT_FOUND_${key} 0\n"
               "#define MT_LIBRARY_${key} {\"${ARGN}\", {NULL}, \"${package}\"}\n")
        set(libraries_text "${libraries_text}" PARENT_SCOPE)
        return()
    endif()
    target_include_directories(meshtool_private SYSTEM INTERFACE ${${key}_INCLUDE_DIR})

    # Linking would have recorded the soname, and a run path for a folder of the user's own.
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${key}_LIBRARY} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "${${key}_LIBRARY} is not a shared library")
    endif()
    set(soname ${CMAKE_MATCH_1})
    get_filename_component(folder ${${key}_LIBRARY} DIRECTORY)
    set(path "\"${folder}/${soname}\"")
    if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set(path NULL)
    endif()

    string(APPEND libraries_text "#define MT_FOUND_${key} 1\n"
           "#define MT_LIBRARY_${key} {\"${soname}\", {${path}},  \"${package}\"}\n")
    set(libraries_text "${libraries_text}" PARENT_SCOPE)
endfunction()
