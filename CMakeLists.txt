cmake_minimum_required(VERSION 3.22)
project(gnomon VERSION 0.1.0 DESCRIPTION "Shadows for Vulkan renderers" LANGUAGES C CXX)

option(GNOMON_BUILD_TOOLS "Build the gnomon program" ${PROJECT_IS_TOP_LEVEL})
option(GNOMON_BUILD_TESTS "Build the tests; they need the tools and Embree" OFF)
option(GNOMON_WITH_EMBREE "Give the tools their ray-traced truth" ON)
option(GNOMON_WITH_VIEWER "Give the program its window; needs GLFW and Dear ImGui" ON)
option(GNOMON_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(MSVC)
    add_compile_options(/W4)
else()
    # Descriptors are written with designated initialisers, and the fields left out are meant to be zero.
    add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                        $<$<BOOL:${GNOMON_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)
include(cmake/shaders.cmake)

add_subdirectory(src)
if(GNOMON_BUILD_TOOLS)
    add_subdirectory(tools)
endif()
if(GNOMON_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
