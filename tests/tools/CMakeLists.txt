find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(gnomon_tools_tests
    bench_test.cpp corpus_test.cpp error_test.cpp gltf_extension_test.cpp gltf_refusal_test.cpp
    gltf_test.cpp light_test.cpp obj_test.cpp reference_test.cpp scene_test.cpp sides_test.cpp)
target_link_libraries(gnomon_tools_tests PRIVATE
    gnomon_bench gnomon_reference meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
    draco::draco gnomon_webp GTest::gtest_main)
gtest_discover_tests(gnomon_tools_tests PROPERTIES LABELS cpu)
