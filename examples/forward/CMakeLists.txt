# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Gnomon is installed> && cmake --build build && build/forward
cmake_minimum_required(VERSION 3.22)
project(forward LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET gnomon::gnomon)
    find_package(gnomon 0.2 REQUIRED)
endif()

# For a later Vulkan than 1.1, glslc 2023.2 makes invalid SPIR-V of HLSL's storage buffers.
foreach(stage vert frag)
    add_custom_command(
        OUTPUT box.${stage}.words
        COMMAND Vulkan::glslc --target-env=vulkan1.1 -fshader-stage=${stage} -D${stage}=main
                -I ${GNOMON_SHADER_INCLUDE_DIR} -mfmt=num -MD -MF box.${stage}.d -o box.${stage}.words
                ${CMAKE_CURRENT_SOURCE_DIR}/box.hlsl
        DEPENDS box.hlsl
        DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/box.${stage}.d
        VERBATIM)
endforeach()

add_executable(forward forward.c box.vert.words box.frag.words)
target_compile_features(forward PRIVATE c_std_99)
target_include_directories(forward PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(forward PRIVATE gnomon::gnomon Vulkan::Vulkan)
