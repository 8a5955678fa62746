# cmake -DGLSLC=<program> -DROOT=<src> -DHEADERS=<files under it> -DOUTPUT=<file.cpp> -P assert_layouts.cmake
#
# Writes a static_assert for the size and every offset that SPIR-V gives each struct that C++ and GLSL share.
cmake_minimum_required(VERSION 3.22)

foreach(header IN LISTS HEADERS)
    string(APPEND includes "#include \"${header}\"\n")
    file(STRINGS ${ROOT}/${header} structs REGEX "^struct [A-Za-z]+ {")
    list(TRANSFORM structs REPLACE "^struct ([A-Za-z]+) .*" "\\1")
    foreach(struct IN LISTS structs)
        string(APPEND members "${struct} some_${struct}[2];\n")
    endforeach()
endforeach()
file(WRITE ${OUTPUT}.comp "#version 460\n${includes}layout(binding = 0, std430) buffer All {\n${members}};\nvoid main() {}\n")
execute_process(COMMAND ${GLSLC} --target-env=vulkan1.3 -I ${ROOT} -S -o - ${OUTPUT}.comp
                OUTPUT_VARIABLE spirv COMMAND_ERROR_IS_FATAL ANY)

string(REGEX MATCHALL "OpMemberName %[A-Za-z]+ [0-9]+ \"[a-z0-9_]+\"" fields "${spirv}")
string(REGEX MATCHALL "%_arr_[A-Z][A-Za-z]*_uint_2 ArrayStride [0-9]+" strides "${spirv}")
if(NOT fields OR NOT strides)
    message(FATAL_ERROR "the SPIR-V names no struct")
endif()
foreach(field IN LISTS fields)
    string(REGEX MATCH "%([A-Za-z]+) ([0-9]+) \"(.+)\"" unused "${field}")
    set(operands "gnomon::${CMAKE_MATCH_1}, ${CMAKE_MATCH_3}")
    string(REGEX MATCH "OpMemberDecorate %${CMAKE_MATCH_1} ${CMAKE_MATCH_2} Offset ([0-9]+)" unused "${spirv}")
    string(APPEND asserts "static_assert(offsetof(${operands}) == ${CMAKE_MATCH_1});\n")
endforeach()

# Push constants are never in arrays, so they need no padding at their end.
list(FILTER strides EXCLUDE REGEX "Params_")
foreach(stride IN LISTS strides)
    string(REGEX MATCH "_arr_([A-Za-z]+)_.* ([0-9]+)" unused "${stride}")
    string(APPEND asserts "static_assert(sizeof(gnomon::${CMAKE_MATCH_1}) == ${CMAKE_MATCH_2});\n")
endforeach()
file(WRITE ${OUTPUT} "${includes}\n#include <cstddef>\n\n${asserts}")
