find_package(nlohmann_json REQUIRED)

add_executable(gnomon_cli_tests bench_test.cpp cli_test.cpp cluster_cache_test.cpp shadows_test.cpp)
add_dependencies(gnomon_cli_tests gnomon_cli)
target_compile_definitions(gnomon_cli_tests PRIVATE GNOMON_PROGRAM="$<TARGET_FILE:gnomon_cli>")
target_link_libraries(gnomon_cli_tests PRIVATE
    gnomon_bench gnomon_cluster_cache gnomon_saved_samples nlohmann_json::nlohmann_json gnomon_stb GTest::gtest_main)
gtest_discover_tests(gnomon_cli_tests)
