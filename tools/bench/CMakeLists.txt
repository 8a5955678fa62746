add_library(gnomon_bench STATIC benchmarks.cpp models.cpp)
target_link_libraries(gnomon_bench PUBLIC gnomon_scene)
