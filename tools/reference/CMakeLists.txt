find_package(embree REQUIRED)

add_library(gnomon_reference STATIC alpha.cpp error.cpp ray_scene.cpp tracer.cpp)
target_compile_definitions(gnomon_reference PRIVATE GNOMON_EMBREE_VERSION=${embree_VERSION_MAJOR})
target_link_libraries(gnomon_reference PUBLIC gnomon_scene PRIVATE embree Threads::Threads)
