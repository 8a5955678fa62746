option(GNOMON_BUILD_FUZZER "Build the fuzzers, and instrument what they cover; needs Clang" OFF)

find_package(nlohmann_json CONFIG REQUIRED)

add_library(gnomon_fuzz_target OBJECT clusters.cpp model.cpp target.cpp)
target_link_libraries(gnomon_fuzz_target PUBLIC gnomon gnomon_scene PRIVATE nlohmann_json::nlohmann_json)

add_library(gnomon_saved_fuzz_target OBJECT saved.cpp shader_walk.cpp)
target_include_directories(gnomon_saved_fuzz_target PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gnomon_saved_fuzz_target PUBLIC gnomon PRIVATE glm::glm)

# The same targets on fixed random bytes, with any compiler.
add_executable(gnomon_fuzz_tests random_test.cpp)
target_link_libraries(gnomon_fuzz_tests PRIVATE
    gnomon_fuzz_target gnomon_saved_fuzz_target gnomon_saved_samples GTest::gtest_main)
gtest_discover_tests(gnomon_fuzz_tests PROPERTIES LABELS cpu)

if(GNOMON_BUILD_FUZZER)
    if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
        message(FATAL_ERROR "GNOMON_BUILD_FUZZER needs Clang: configure with -DCMAKE_CXX_COMPILER=clang++")
    endif()
    set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    foreach(covered gnomon gnomon_scene gnomon_fuzz_target gnomon_saved_fuzz_target)
        target_compile_options(${covered} PRIVATE ${sanitizers})
        target_compile_definitions(${covered} PRIVATE _GLIBCXX_ASSERTIONS)
        target_link_options(${covered} PUBLIC ${sanitizers})
    endforeach()
    add_executable(gnomon_fuzzer)
    target_link_libraries(gnomon_fuzzer PRIVATE gnomon_fuzz_target)
    target_link_options(gnomon_fuzzer PRIVATE -fsanitize=fuzzer)
    add_executable(gnomon_saved_fuzzer saved_fuzzer.cpp)
    target_link_libraries(gnomon_saved_fuzzer PRIVATE gnomon_saved_fuzz_target)
    target_link_options(gnomon_saved_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
