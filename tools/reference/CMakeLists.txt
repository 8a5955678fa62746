add_library(gnomon_reference STATIC error.cpp)
target_link_libraries(gnomon_reference PUBLIC gnomon_scene)

if(GNOMON_WITH_EMBREE)
    find_package(embree REQUIRED)
    target_sources(gnomon_reference PRIVATE alpha.cpp light_rays.cpp ray_scene.cpp tracer.cpp)
    target_compile_definitions(gnomon_reference PRIVATE GNOMON_EMBREE_VERSION=${embree_VERSION_MAJOR})
    target_link_libraries(gnomon_reference PRIVATE embree Threads::Threads)
    # Linked into nothing: it keeps the other configuration compiling, and gives clang-tidy a command for the file.
    add_library(gnomon_no_tracer OBJECT no_tracer.cpp)
    target_link_libraries(gnomon_no_tracer PRIVATE gnomon_scene)
else()
    target_sources(gnomon_reference PRIVATE no_tracer.cpp)
endif()
