# The Draco module. Without a C++ compiler or libdraco it is left out, and a file that needs it
# draws a missing-dependency error.
include(CheckLanguage)
check_language(CXX)
find_library(DRACO_LIBRARY draco)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h)

# It lies beside the shared library or the built tool, in the installed tool's library folder, or else
# where the loader looks. A run path would slow down every start. A sanitizer stands between us and
# the loader, and so hides where we are.
set(draco_module libmeshtool-draco-${PROJECT_VERSION}.so)
set(origin "$ORIGIN")
if(APPLE)
    set(origin @loader_path)
elseif(WIN32)
    set(draco_module "") # it decodes in a copy of the process, which Windows cannot make
endif()
set(draco_folder ${origin})
if(MESHTOOL_SANITIZE)
    set(draco_folder ${PROJECT_BINARY_DIR})
endif()
file(RELATIVE_PATH libraries_from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
meshtool_define_library(DRACO "${draco_module}"
    "\"${draco_folder}/${draco_module}\", \"${origin}/${libraries_from_tool}/${draco_module}\"" libdraco7)

if(CMAKE_CXX_COMPILER AND DRACO_LIBRARY AND DRACO_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING
   AND NOT WIN32)
    enable_language(CXX)
    file(GLOB draco_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
    add_library(meshtool_draco MODULE ${draco_sources})
    # The project's options are C's, and a module must load into a program with any sanitizer.
    set_target_properties(meshtool_draco PROPERTIES OUTPUT_NAME meshtool-draco-${PROJECT_VERSION}
        CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden LINK_OPTIONS "" COMPILE_OPTIONS "-Wall;-Wextra")
    target_include_directories(meshtool_draco PRIVATE src)
    target_include_directories(meshtool_draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
    target_link_libraries(meshtool_draco PRIVATE ${DRACO_LIBRARY})
endif()
