find_package(rapidcheck REQUIRED)

# The library's tests and the fuzz target use them too.
add_library(gnomon_saved_samples STATIC samples.cpp)
target_include_directories(gnomon_saved_samples INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_definitions(gnomon_saved_samples PRIVATE GNOMON_VERSION_1_FILES="${CMAKE_CURRENT_SOURCE_DIR}/version_1")
target_link_libraries(gnomon_saved_samples PUBLIC gnomon gnomon_scene)

add_executable(gnomon_geometry_tests
    bounds_test.cpp cover_test.cpp coverage_test.cpp decoded.cpp hierarchy_test.cpp models.cpp saved_test.cpp
    sides_test.cpp storage_test.cpp)
target_include_directories(gnomon_geometry_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gnomon_geometry_tests PRIVATE gnomon gnomon_saved_samples gnomon_scene rapidcheck GTest::gtest_main)
gtest_discover_tests(gnomon_geometry_tests PROPERTIES LABELS cpu)
