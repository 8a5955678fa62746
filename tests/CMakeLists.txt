find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(library)
add_subdirectory(fuzz)
add_subdirectory(tools)
if(UNIX)
    add_subdirectory(cli)
endif()
