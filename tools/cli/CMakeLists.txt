find_package(CLI11 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# Apart from the program, so that it can be tested with no device.
add_library(gnomon_cluster_cache STATIC cluster_cache.cpp cluster_key.cpp drafts.cpp)
target_link_libraries(gnomon_cluster_cache PUBLIC gnomon_renderer PRIVATE OpenSSL::Crypto)

add_executable(gnomon_cli
    bench.cpp bench_plot.cpp bench_report.cpp bench_runs.cpp flags.cpp frames.cpp host.cpp main.cpp
    options.cpp outputs.cpp stage.cpp)
target_link_libraries(gnomon_cli PRIVATE
    gnomon_bench gnomon_cluster_cache gnomon_reference gnomon_renderer CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(gnomon_cli PROPERTIES OUTPUT_NAME gnomon BUILD_RPATH $ORIGIN/../lib)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # The older kind of search path also serves the libraries' own libraries, which a bundle needs.
    target_link_options(gnomon_cli PRIVATE LINKER:--disable-new-dtags)
elseif(MSVC)
    target_sources(gnomon_cli PRIVATE gnomon.manifest)
elseif(WIN32)
    enable_language(RC)
    target_sources(gnomon_cli PRIVATE gnomon.rc)
endif()
