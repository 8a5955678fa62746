# cmake -DGLSLC=<program> -DINCLUDES=<folder> -DSOURCE=<host shader> -P hlsl_names_test.cmake
#
# A host that uses the library's plain names for its own things compiles in every stage, to SPIR-V that needs no
# feature. And gnomon.hlsli declares no global name without its prefix, and nothing that a host's options for packing or
# for registers would change.
cmake_minimum_required(VERSION 3.22)

set(number 0)
foreach(stage vertex fragment compute)
    execute_process(COMMAND ${GLSLC} -x hlsl -fshader-stage=${stage} -DSTAGE=${number} --target-env=vulkan1.1 -Werror
                            -I ${INCLUDES} -S -o - ${SOURCE} OUTPUT_VARIABLE spirv COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "OpCapability [A-Za-z0-9]+" capabilities "${spirv}")
    list(FILTER capabilities EXCLUDE REGEX " (Shader|ImageQuery)$")
    if(capabilities OR NOT spirv MATCHES "DescriptorSet 2")
        message(FATAL_ERROR "a ${stage} shader does not use the set that it named, or needs ${capabilities}")
    endif()
    math(EXPR number "${number} + 1")
endforeach()

file(READ ${INCLUDES}/gnomon/gnomon.hlsli code)
string(REGEX REPLACE "(//|#)[^\n]*" "" code "${code}")
if(code MATCHES "row_major|column_major|cbuffer|StructuredBuffer|register\\(|[a-z]64_t")
    message(FATAL_ERROR "gnomon.hlsli has '${CMAKE_MATCH_0}'")
endif()

# Bodies, arguments, attributes and values declare nothing global.
string(REPLACE ";" "@" code "${code}")
while(NOT code STREQUAL before)
    set(before "${code}")
    string(REGEX REPLACE "{[^{}]*}" "@" code "${code}")
    string(REGEX REPLACE "\\([^()]*\\)|\\[[^][]*\\]" "" code "${code}")
endwhile()
string(REGEX REPLACE "=[^@,]*" "" code "${code}")
string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \n]*[@,]" names "${code}")

list(LENGTH names count)
list(FILTER names EXCLUDE REGEX "^(gnomon_|Gnomon)")
if(names OR count LESS 100)
    message(FATAL_ERROR "of ${count} global names, these lack the prefix: ${names}")
endif()
