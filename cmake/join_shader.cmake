# cmake -DROOT=<include root> -DSOURCE=<file under it> -DOUTPUT=<file> -P join_shader.cmake
#
# Puts in place of a GLSL file's one #include all that this brings in. Everything that it declares is renamed by
# macros while it is read, so the library's shaders keep their plain names and none of them can meet a host's.
cmake_minimum_required(VERSION 3.22)

function(read_source file result)
    file(READ ${ROOT}/${file} text)
    string(REGEX REPLACE "#line [^\n]*\n" "" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(read_joined file result)
    read_source(${file} text)
    set_property(GLOBAL APPEND PROPERTY joined ${file})
    string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
    foreach(line IN LISTS includes)
        string(REGEX REPLACE "#include \"(.+)\"" "\\1" included "${line}")
        get_property(joined GLOBAL PROPERTY joined)
        set(contents "")
        if(NOT included IN_LIST joined)
            read_joined(${included} contents)
        endif()
        string(REPLACE "${line}" "${contents}" text "${text}")
    endforeach()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

read_source(${SOURCE} api)
string(REGEX MATCH "\n#include \"([^\"]+)\"" inclusion "${api}")
read_joined(${CMAKE_MATCH_1} text)

# What starts a line is a constant, a function or a struct; what follows a layout is a block with members, or a sampler.
set(word "[A-Za-z_][A-Za-z0-9_]*")
string(REGEX REPLACE "(//|\nusing )[^\n]*" "" code "${text}")
string(REGEX REPLACE "[][;]" "@" code "${code}")
string(REGEX MATCHALL "\n(const |GNOMON_SHARED_FUNCTION )?${word} ${word}( =|\\()|\nstruct ${word}" found "${code}")
string(REGEX MATCHALL "uniform ${word} ${word}|buffer ${word} {[^}]*" blocks "${code}")
foreach(block IN LISTS blocks)
    string(REGEX MATCHALL "^(uniform ${word}|buffer) ${word}|\n +${word} ${word}" members "${block}")
    list(APPEND found ${members})
endforeach()
list(TRANSFORM found REPLACE "^.* (${word})( =|\\()?$" "\\1")
list(REMOVE_DUPLICATES found)

list(TRANSFORM found REPLACE "^(.+)$" "#define \\1 gnomon_internal_\\1\n" OUTPUT_VARIABLE renames)
list(TRANSFORM found REPLACE "^(.+)$" "#undef \\1\n" OUTPUT_VARIABLE restores)
string(JOIN "" renames ${renames})
string(JOIN "" restores ${restores})
string(REPLACE "${inclusion}" "\n${renames}\n${text}\n${restores}" api "${api}")
file(WRITE ${OUTPUT} "${api}")
