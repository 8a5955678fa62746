# Fails unless every global name of a shader has Gnomon's prefix. `code` has no comments or directives, and has @ in
# place of each semicolon.
function(require_prefixed_names code)
    # Bodies, arguments, attributes, sizes and values declare nothing global.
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
endfunction()
