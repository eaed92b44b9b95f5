# The program `sinew`, and the target `reference`, which rewrites the docs that come from the settings tables.
file(GLOB cli_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.c)
add_executable(sinew-cli ${cli_sources})
sinew_configure(sinew-cli)
set_target_properties(sinew-cli PROPERTIES OUTPUT_NAME sinew RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sinew-cli PRIVATE sinew-io)

add_custom_target(reference
    COMMAND sinew-cli settings --markdown > settings.md
    COMMAND sinew-cli settings --schema rig > rig.schema.json
    COMMAND sinew-cli settings --schema shot > shot.schema.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs)
