# sinew::sinew is the static core, sinew::shared the shared one, and sinew::io the shared libsinew-io.
include(${CMAKE_CURRENT_LIST_DIR}/sinew-targets.cmake)
