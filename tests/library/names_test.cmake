# cmake -DGLSLC=<program> -DINCLUDES=<folders> -DSOURCE=<host shader> -P names_test.cmake
#
# A host that uses the library's plain names for its own things compiles in every stage, and gnomon.glsl declares no
# global name without its prefix. This reads the preprocessed text, so it shares no blind spot with the renaming.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/global_names.cmake)

list(TRANSFORM INCLUDES PREPEND -I)
set(glslc ${GLSLC} --target-env=vulkan1.3 -Werror ${INCLUDES} ${SOURCE})
foreach(stage vertex fragment compute)
    list(INSERT glslc 1 -fshader-stage=${stage})
    execute_process(COMMAND ${glslc} -S -o - OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${glslc} -E OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
    list(REMOVE_AT glslc 1)
endforeach()

string(FIND "${code}" "struct View " host_start)
string(SUBSTRING "${code}" 0 ${host_start} code)
string(REGEX REPLACE "#[^\n]*" "" code "${code}")
string(REPLACE ";" "@" code "${code}")

# The members of a block with no instance name are global.
string(REGEX REPLACE "(binding[^{@]*){([^}]*)} *@" "\\1@\\2" code "${code}")
require_prefixed_names("${code}")
