# The library and the example, for a target that has no packages but Vulkan's. See ./run.
cmake_minimum_required(VERSION 3.22)
project(elsewhere LANGUAGES C)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_library(glm::glm INTERFACE IMPORTED) # its headers are beside Vulkan's
add_subdirectory(../.. gnomon)
add_subdirectory(../../examples/minimal minimal)
