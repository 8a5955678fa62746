# How the library links, static or shared.

# A program must be compiled again for each minor version, so that is part of the soname.
set_target_properties(gnomon PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} DEFINE_SYMBOL GNOMON_EXPORTS
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(NOT BUILD_SHARED_LIBS)
    # A project with no C++ of its own links with the C compiler, which leaves the C++ runtime out.
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
    set_target_properties(gnomon PROPERTIES GNOMON_CXX_RUNTIME "${runtime}")
    foreach(library IN LISTS runtime)
        target_link_libraries(gnomon INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
    endforeach()
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    # Hidden visibility does not reach instances of the standard library's templates.
    target_link_options(gnomon PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
    set_target_properties(gnomon PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()
