# gnomon_embed_shaders(<target> <include root> <file>...)
#
# Compiles each GLSL file, or HLSL compute shader, and generates "shaders/<name>.h", which defines
# gnomon::shaders::<name>: its name and words.
find_program(GNOMON_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
find_program(GNOMON_SPIRV_CROSS spirv-cross HINTS $ENV{VULKAN_SDK}/bin)

set(GNOMON_GENERATED_INCLUDES ${PROJECT_BINARY_DIR}/include)

function(gnomon_embed_shaders target root)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
    foreach(source IN LISTS ARGN)
        get_filename_component(name ${source} NAME_WE)
        set(path ${CMAKE_CURRENT_SOURCE_DIR}/${source})
        # The library's own are compiled from copies: see shader_sources.cmake.
        if(root STREQUAL "${shader_copies}")
            set(path ${root}/${source})
        endif()
        set(language --target-env=vulkan1.3)
        # For later versions, glslc 2023.2 makes invalid SPIR-V of any storage buffer in HLSL.
        if(source MATCHES "\\.hlsl$")
            set(language -fshader-stage=compute --target-env=vulkan1.1)
        endif()
        set(words ${folder}/shaders/${name}.words)
        add_custom_command(
            OUTPUT ${words}
            COMMAND ${GNOMON_GLSLC} ${language} -Werror -mfmt=num -MD -MF ${words}.d -o ${words}
                    -I ${root} -I ${GNOMON_GENERATED_INCLUDES} ${path}
            DEPENDS ${path}
            DEPFILE ${words}.d
            COMMENT "Compiling ${source}"
            VERBATIM)
        file(CONFIGURE OUTPUT ${folder}/shaders/${name}.h CONTENT [[
#pragma once

#include <cstdint>
#include <span>

namespace gnomon::shaders {

inline constexpr uint32_t @name@_words[] = {
#include "@name@.words"
};
constexpr struct {
    const char* name = "@name@";
    std::span<const uint32_t> code = @name@_words;
} @name@;

} // namespace gnomon::shaders
]] @ONLY)
        target_sources(${target} PRIVATE ${words})
    endforeach()
    add_dependencies(${target} gnomon_glsl)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
