# The target `embree`, where Embree 3 or 4 is installed. Only tests, the benchmark and an example use it.
find_path(SINEW_EMBREE_HEADERS NAMES embree4/rtcore.h embree3/rtcore.h)
find_library(SINEW_EMBREE_LIBRARY NAMES embree4 embree3)
if(SINEW_EMBREE_HEADERS AND SINEW_EMBREE_LIBRARY)
    add_library(embree INTERFACE)
    target_include_directories(embree SYSTEM INTERFACE ${SINEW_EMBREE_HEADERS})
    target_link_libraries(embree INTERFACE ${SINEW_EMBREE_LIBRARY})
    target_compile_definitions(embree INTERFACE HAVE_EMBREE)
endif()
