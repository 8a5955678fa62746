find_package(rapidcheck REQUIRED)

add_executable(gnomon_geometry_tests
    bounds_test.cpp cover_test.cpp coverage_test.cpp decoded.cpp hierarchy_test.cpp models.cpp storage_test.cpp)
target_include_directories(gnomon_geometry_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gnomon_geometry_tests PRIVATE gnomon gnomon_scene rapidcheck GTest::gtest_main)
gtest_discover_tests(gnomon_geometry_tests PROPERTIES LABELS cpu)
