# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Gnomon is installed> && cmake --build build && build/minimal
cmake_minimum_required(VERSION 3.22)
project(minimal LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET gnomon::gnomon)
    find_package(gnomon 0.1 REQUIRED)
endif()

foreach(shader box.vert box.frag)
    add_custom_command(
        OUTPUT ${shader}.words
        COMMAND Vulkan::glslc --target-env=vulkan1.3 -I ${GNOMON_SHADER_INCLUDE_DIR} -mfmt=num
                -MD -MF ${shader}.d -o ${shader}.words ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader}
        DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.d
        VERBATIM)
endforeach()

add_executable(minimal minimal.c box.vert.words box.frag.words)
target_compile_features(minimal PRIVATE c_std_99)
target_include_directories(minimal PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(minimal PRIVATE gnomon::gnomon Vulkan::Vulkan)
