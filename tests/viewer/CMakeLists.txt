find_package(nlohmann_json REQUIRED)
find_program(GNOMON_XVFB_RUN xvfb-run REQUIRED)
find_program(GNOMON_XDOTOOL xdotool REQUIRED)

add_executable(gnomon_viewer_tests viewer_test.cpp)
add_dependencies(gnomon_viewer_tests gnomon_cli)
target_compile_definitions(gnomon_viewer_tests PRIVATE GNOMON_PROGRAM="$<TARGET_FILE:gnomon_cli>")
target_link_libraries(gnomon_viewer_tests PRIVATE nlohmann_json::nlohmann_json gnomon_stb GTest::gtest_main)

# The test moves the mouse and types, so it gets a display of its own.
add_test(NAME Viewer COMMAND ${GNOMON_XVFB_RUN} --auto-servernum "--server-args=-screen 0 800x600x24"
                             env GNOMON_OWN_DISPLAY=1 $<TARGET_FILE:gnomon_viewer_tests>)
