# cmake -DGLSLC=<program> -DINCLUDES=<folder> -DSOURCE=<host shader> -P hlsl_names_test.cmake
#
# A host that uses the library's plain names for its own things compiles in every stage, to SPIR-V that needs no
# feature. And gnomon.hlsli declares no global name without its prefix, and nothing that a host's options for packing or
# for registers would change.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/global_names.cmake)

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

string(REPLACE ";" "@" code "${code}")
require_prefixed_names("${code}")
