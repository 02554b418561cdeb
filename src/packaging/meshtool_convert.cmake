# meshtool_convert(INPUT file OUTPUT file [BYPRODUCTS file...] [OPTIONS argument...])
#
# Adds a rule that runs `meshtool convert`, and runs it again when any file that it read changes.
# INPUT is relative to the source folder; everything else is relative to the binary folder.
# The files of --manifest, --header and --write-rig are byproducts without being named twice.
function(meshtool_convert)
    cmake_parse_arguments(PARSE_ARGV 0 asset "" "INPUT;OUTPUT" "BYPRODUCTS;OPTIONS")
    if(NOT DEFINED asset_INPUT OR NOT DEFINED asset_OUTPUT OR DEFINED asset_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "meshtool_convert takes INPUT, OUTPUT, BYPRODUCTS and OPTIONS")
    endif()
    cmake_path(ABSOLUTE_PATH asset_INPUT BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    cmake_path(ABSOLUTE_PATH asset_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    set(option "")
    foreach(argument IN LISTS asset_OPTIONS)
        if(option MATCHES "^--(manifest|header|write-rig)$" AND argument MATCHES "^[^{-][^{]*$")
            list(APPEND asset_BYPRODUCTS "${argument}")
        endif()
        set(option "${argument}")
    endforeach()
    list(TRANSFORM asset_BYPRODUCTS PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" REGEX "^[^/][^:]*$")
    list(REMOVE_DUPLICATES asset_BYPRODUCTS)
    add_custom_command(
        OUTPUT "${asset_OUTPUT}"
        BYPRODUCTS ${asset_BYPRODUCTS}
        COMMAND meshtool::cli convert "${asset_INPUT}" -o "${asset_OUTPUT}"
                --depfile "${asset_OUTPUT}.d" ${asset_OPTIONS}
        DEPENDS "${asset_INPUT}" meshtool::cli
        DEPFILE "${asset_OUTPUT}.d"
        VERBATIM)
endfunction()
