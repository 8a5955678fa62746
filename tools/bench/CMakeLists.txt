add_library(gnomon_bench STATIC
    atrium.cpp benchmarks.cpp forest.cpp models.cpp percentiles.cpp plaza.cpp subdivision.cpp)
target_link_libraries(gnomon_bench PUBLIC gnomon_scene)
