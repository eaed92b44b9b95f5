# The target `products` is all that gets installed.
add_custom_target(products)
add_dependencies(products sinew)
foreach(target sinew-io sinew-cli)
    if(TARGET ${target})
        add_dependencies(products ${target})
    endif()
endforeach()
