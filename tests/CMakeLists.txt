find_package(GTest REQUIRED)
include(GoogleTest)

# The tests' own code takes longer to optimise than to run.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)

add_subdirectory(geometry)
add_subdirectory(library)
add_subdirectory(fuzz)
add_subdirectory(tools)
if(UNIX)
    add_subdirectory(cli)
    if(GNOMON_WITH_VIEWER)
        add_subdirectory(viewer)
    endif()
endif()

if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}" MATCHES "-fsanitize=[a-z,]*address")
    target_sources(gnomon_cli PRIVATE foreign_leaks.c)
    target_sources(gnomon_library_tests PRIVATE foreign_leaks.c)
    # Stacks must lead through its operator new to the caller.
    set_source_files_properties(library/faults.cpp DIRECTORY library PROPERTIES COMPILE_OPTIONS -fno-omit-frame-pointer)
endif()
