# What is made of the shaders' text in src/: the copies that are compiled, in `shader_copies`, and the files that hosts
# include. The target gnomon_glsl makes them all.
set(scripts ${CMAKE_CURRENT_LIST_DIR})
set(shader_copies ${CMAKE_CURRENT_BINARY_DIR}/by_value)
set(copied ${CMAKE_CURRENT_BINARY_DIR}/by_value.stamp)
set(glsl ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl)
set(hlsli ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.hlsli)

file(GLOB shader_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*.glsl */*.h */*.comp */*.vert */*.geom */*.frag)
list(TRANSFORM shader_files PREPEND ${shader_copies}/ OUTPUT_VARIABLE copies)
add_custom_command(
    OUTPUT ${copied}
    BYPRODUCTS ${copies}
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${shader_copies}
            -P ${scripts}/pass_by_value.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${copied}
    DEPENDS ${shader_files} ${scripts}/pass_by_value.cmake
    COMMENT "Copying shaders, with const parameters"
    VERBATIM)

add_custom_command(
    OUTPUT ${glsl}
    COMMAND ${CMAKE_COMMAND} -DROOT=${shader_copies} -DSOURCE=api/gnomon.glsl -DOUTPUT=${glsl}
            -P ${scripts}/join_shader.cmake
    DEPENDS ${copied} ${scripts}/join_shader.cmake
    COMMENT "Joining gnomon/gnomon.glsl"
    VERBATIM)

if(GNOMON_SPIRV_CROSS)
    add_custom_command(
        OUTPUT ${hlsli}
        COMMAND ${CMAKE_COMMAND} -DGLSLC=${GNOMON_GLSLC} -DSPIRV_CROSS=${GNOMON_SPIRV_CROSS} -DGLSL=${glsl}
                -DAPI=${CMAKE_CURRENT_SOURCE_DIR}/api/gnomon.hlsli -DWORK=${CMAKE_CURRENT_BINARY_DIR}/hlsl
                -DOUTPUT=${hlsli} -P ${scripts}/translate_shader.cmake
        DEPENDS ${glsl} api/gnomon.hlsli ${scripts}/translate_shader.cmake
        COMMENT "Translating gnomon/gnomon.hlsli"
        VERBATIM)
else()
    message(STATUS "Gnomon: spirv-cross was not found, so there will be no gnomon.hlsli")
    set(hlsli "")
endif()

add_custom_target(gnomon_glsl DEPENDS ${glsl} ${hlsli})
set(GNOMON_SHADER_INCLUDE_DIR ${GNOMON_GENERATED_INCLUDES} CACHE INTERNAL "Holds gnomon/gnomon.glsl and gnomon.hlsli")
