# What `cmake --install` and CPack give.
if(WIN32 AND CMAKE_CROSSCOMPILING)
    include(windows/zip.cmake)
    return()
endif()
include(CMakePackageConfigHelpers)

install(TARGETS meshtool meshtool_shared meshtool_cli EXPORT meshtool-targets)
if(TARGET meshtool_draco)
    install(TARGETS meshtool_draco DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/meshtool TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meshtool)
write_basic_package_version_file(meshtool-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT meshtool-targets NAMESPACE meshtool:: DESTINATION ${package_folder})
install(FILES meshtool-config.cmake meshtool_convert.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/meshtool-config-version.cmake DESTINATION ${package_folder})

# Relative to the file itself, so that the tree can be installed anywhere.
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(meshtool.pc.in meshtool.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/meshtool.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The tool prints these from its option table.
if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT meshtool.1 meshtool.bash _meshtool DEPENDS meshtool_cli
        COMMAND meshtool_cli manual > meshtool.1
        COMMAND meshtool_cli completions bash > meshtool.bash
        COMMAND meshtool_cli completions zsh > _meshtool)
    add_custom_target(meshtool_manual ALL DEPENDS meshtool.1)
    set(made ${CMAKE_CURRENT_BINARY_DIR})
    install(FILES ${made}/meshtool.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${made}/meshtool.bash RENAME meshtool
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install(FILES ${made}/_meshtool DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The meshtool authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A command-line converter, inspector and skinner of meshes, and its C library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, where dpkg-shlibdeps cannot see them.
list(JOIN loaded_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, libjansson-dev, zlib1g-dev")
include(CPack)
