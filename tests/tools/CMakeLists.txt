find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_CODECS REQUIRED IMPORTED_TARGET draco libwebp)

add_executable(gnomon_tools_tests
    bench_test.cpp corpus_test.cpp error_test.cpp gltf_refusal_test.cpp gltf_test.cpp light_test.cpp obj_test.cpp
    reference_test.cpp scene_test.cpp)
target_link_libraries(gnomon_tools_tests PRIVATE
    gnomon_bench gnomon_reference meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
    PkgConfig::TEST_CODECS GTest::gtest_main)
gtest_discover_tests(gnomon_tools_tests PROPERTIES LABELS cpu)
