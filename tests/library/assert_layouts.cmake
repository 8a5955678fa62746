# cmake -DGLSLC=<program> -DROOT=<src> -DHEADERS=<all its headers> -DOUTPUT=<file.cpp> -P assert_layouts.cmake
#
# Writes a static_assert for the size and every offset that SPIR-V gives each struct that C++ and GLSL share.
cmake_minimum_required(VERSION 3.22)

foreach(header IN LISTS HEADERS)
    file(STRINGS ${header} is_shared REGEX "^#ifdef __cplusplus")
    if(NOT is_shared)
        continue()
    endif()
    file(RELATIVE_PATH included ${ROOT} ${header})
    string(APPEND includes "#include \"${included}\"\n")
    file(STRINGS ${header} structs REGEX "^struct [A-Za-z]+ {")
    list(TRANSFORM structs REPLACE "^struct ([A-Za-z]+) .*" "\\1")
    foreach(struct IN LISTS structs)
        string(APPEND members "${struct} some_${struct}[2];\n")
    endforeach()
endforeach()
file(WRITE ${OUTPUT}.comp "#version 460\n${includes}layout(binding = 0, std430) buffer All {\n${members}};\nvoid main() {}\n")
execute_process(COMMAND ${GLSLC} --target-env=vulkan1.3 -I ${ROOT} -S -o - ${OUTPUT}.comp
                OUTPUT_VARIABLE spirv COMMAND_ERROR_IS_FATAL ANY)

# A struct that functions use too is two types, and the one in the buffer may have a number after its name.
string(REGEX MATCHALL "OpMemberDecorate %[A-Za-z_0-9]+ [0-9]+ Offset [0-9]+" fields "${spirv}")
string(REGEX MATCHALL "%_arr_[A-Z][A-Za-z]*(_[0-9]+)?_uint_2 ArrayStride [0-9]+" strides "${spirv}")
list(FILTER fields EXCLUDE REGEX "%All ")
if(NOT fields OR NOT strides)
    message(FATAL_ERROR "the SPIR-V names no struct")
endif()
foreach(field IN LISTS fields)
    string(REGEX MATCH "%(([A-Za-z]+)[_0-9]* [0-9]+) Offset ([0-9]+)" unused "${field}")
    set(struct ${CMAKE_MATCH_2})
    set(offset ${CMAKE_MATCH_3})
    string(REGEX MATCH "OpMemberName %${CMAKE_MATCH_1} \"([a-z0-9_]+)\"" unused "${spirv}")
    string(APPEND asserts "static_assert(offsetof(gnomon::${struct}, ${CMAKE_MATCH_1}) == ${offset});\n")
endforeach()

# Push constants are never in arrays, so they need no padding at their end.
list(FILTER strides EXCLUDE REGEX "Params_")
foreach(stride IN LISTS strides)
    string(REGEX MATCH "_arr_([A-Za-z]+)_.* ([0-9]+)" unused "${stride}")
    string(APPEND asserts "static_assert(sizeof(gnomon::${CMAKE_MATCH_1}) == ${CMAKE_MATCH_2});\n")
endforeach()
file(WRITE ${OUTPUT} "${includes}\n#include <cstddef>\n\n${asserts}")
