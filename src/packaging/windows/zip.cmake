# The tool with the DLLs that it loads, the manual, the samples and every licence.
set(name meshtool-${PROJECT_VERSION}-windows-x64)
set(libraries ${PROJECT_BINARY_DIR}/libraries)
file(GLOB dlls ${libraries}/bin/*.dll)
list(FILTER dlls EXCLUDE REGEX "cmocka[^/]*$")
file(COPY ${dlls} DESTINATION ${PROJECT_BINARY_DIR})
set(folders ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples ${libraries}/licences)
add_custom_target(zip ALL DEPENDS meshtool_cli
    COMMAND rm -rf ${name} && mkdir ${name}
    COMMAND cp -r $<TARGET_FILE:meshtool_cli> ${dlls} ${folders} ${PROJECT_SOURCE_DIR}/README.md
            ${PROJECT_SOURCE_DIR}/LICENSE ${name}
    COMMAND ${CMAKE_STRIP} ${name}/meshtool.exe
    COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/${name}.zip --format=zip ${name})
