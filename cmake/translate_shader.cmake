# cmake -DGLSLC=<program> -DSPIRV_CROSS=<program> -DGLSL=<joined gnomon.glsl> -DAPI=<src/api/gnomon.hlsli>
#       -DWORK=<folder> -DOUTPUT=<file> -P translate_shader.cmake
#
# Puts in place of the API's one #include the look-up of gnomon.glsl, translated into HLSL by way of SPIR-V.
cmake_minimum_required(VERSION 3.22)

# Tools of another version must not stop the build of a host that has no use for HLSL.
macro(give_up reason)
    message(WARNING "gnomon.hlsli could not be made: ${reason}")
    file(WRITE ${OUTPUT} "#error gnomon.hlsli could not be made: ${reason}\n")
    return()
endmacro()

macro(run program)
    execute_process(COMMAND ${${program}} ${ARGN} WORKING_DIRECTORY ${WORK} RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        give_up("${program} failed")
    endif()
endmacro()

set(word "[A-Za-z_][A-Za-z0-9_]*")

# Without the optional extensions, so that the look-up cannot come to need one unnoticed.
file(READ ${GLSL} glsl)
string(REGEX REPLACE "#extension [^\n]* : enable" "" glsl "${glsl}")
string(REPLACE "textureGather(map, coordinate)" "uvec4(0)" glsl "${glsl}")
file(WRITE ${WORK}/look_up.comp "#version 460\nconst uint gnomon_set = 0;\n${glsl}" [[
void main() {
    gnomon_internal_visibility_in_world(0, 0, vec3(0), vec3(0));
    gnomon_internal_LightWalk walk = gnomon_internal_start_walk(0, ivec2(0), uvec4(0), vec3(0), vec3(0));
    uint index;
    float visibility;
    gnomon_internal_walk_on(walk, index, visibility);
}
]])
# Later versions of SPIR-V select between structs, which HLSL's ?: does not.
run(GLSLC --target-env=vulkan1.0 -S -o look_up.spvasm look_up.comp)

# Variables and members get a prefix too, since many are named as HLSL's keywords and functions are.
file(READ ${WORK}/look_up.spvasm spirv)
string(REGEX REPLACE "(Op(Member)?Name [^\"\n]*\")([A-Za-z])" "\\1gnomon_v_\\3" spirv "${spirv}")
string(REGEX REPLACE "\"gnomon_v_(gnomon_|main\")" "\"\\1" spirv "${spirv}")
file(WRITE ${WORK}/look_up.spvasm "${spirv}")
run(GLSLC --target-env=vulkan1.0 -c -o look_up.spv look_up.spvasm)
run(SPIRV_CROSS look_up.spv --hlsl --shader-model 60 --output look_up.hlsl)

file(READ ${WORK}/look_up.hlsl hlsl)
string(FIND "${hlsl}" "void comp_main()" end)
string(SUBSTRING "${hlsl}" 0 ${end} hlsl)

# The names that SPIRV-Cross makes up: of values, samplers and its own functions.
string(REGEX REPLACE "([^A-Za-z0-9_])(_[0-9]|_gnomon_)" "\\1gnomon_v\\2" hlsl "${hlsl}")
string(REGEX REPLACE "([^A-Za-z0-9_])(spv[A-Z]|SPIRV_Cross_)" "\\1gnomon_internal_\\2" hlsl "${hlsl}")

# An image and its sampler share a binding, as Vulkan allows for a combined descriptor.
string(REGEX REPLACE "\n([^\n]*) : register\\([st]([0-9]+), space0\\)" "\n[[vk::binding(\\2, GNOMON_SET)]] \\1" hlsl
                     "${hlsl}")

set(gather "(gnomon_internal_gather_words\\([^ ]+ (${word}), SamplerState (${word}), float3 (${word})\\)\n{\n)[^}]*")
if(end EQUAL -1 OR hlsl MATCHES "register\\(" OR NOT hlsl MATCHES "${gather}")
    give_up("this SPIRV-Cross writes HLSL in an unknown form")
endif()
string(REGEX REPLACE "${gather}" "\\1    return \\2.GatherRed(\\3, \\4);\n" hlsl "${hlsl}")

# SPIR-V keeps no names of constants.
string(REGEX MATCH "const uvec4 kUnresolvedMask = uvec4(\\([^)]*\\))" unused "${glsl}")
string(APPEND hlsl "static const uint4 gnomon_internal_kUnresolvedMask = uint4${CMAKE_MATCH_1};\n")

file(READ ${API} api)
string(REGEX MATCH "\n#include \"[^\"]+\"\n" inclusion "${api}")
string(REPLACE "${inclusion}" "\n${hlsl}" api "${api}")
file(WRITE ${OUTPUT} "${api}")
