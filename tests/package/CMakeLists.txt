# A host that fetches Gnomon from GNOMON_URL. See ./run.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES C)

function(describe_settings result)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${result} "${options} ${definitions} ${CMAKE_BUILD_TYPE} ${CMAKE_C_FLAGS} ${CMAKE_CXX_STANDARD} \
${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_POSITION_INDEPENDENT_CODE} ${BUILD_SHARED_LIBS} ${BUILD_TESTING} \
${CPACK_GENERATOR}" PARENT_SCOPE)
endfunction()

foreach(tools_only PkgConfig meshoptimizer fmt nlohmann_json CLI11 embree glfw3 GTest)
    set(CMAKE_DISABLE_FIND_PACKAGE_${tools_only} ON)
endforeach()

# What engines define for their own use of GLM.
add_compile_definitions(GLM_FORCE_DEFAULT_ALIGNED_GENTYPES GLM_FORCE_INTRINSICS GLM_FORCE_DEPTH_ZERO_TO_ONE
                        GLM_FORCE_LEFT_HANDED GLM_FORCE_EXPLICIT_CTOR GLM_FORCE_SIZE_T_LENGTH GLM_FORCE_SWIZZLE
                        GLM_FORCE_CTOR_INIT)

describe_settings(before)
include(FetchContent)
FetchContent_Declare(gnomon GIT_REPOSITORY ${GNOMON_URL} GIT_TAG main)
FetchContent_MakeAvailable(gnomon)
describe_settings(after)
if(NOT after STREQUAL before)
    message(FATAL_ERROR "Gnomon changed its parent's settings from '${before}' to '${after}'")
endif()
foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_FEATURES
                 RUNTIME_OUTPUT_DIRECTORY)
    get_target_property(value gnomon::gnomon ${property})
    if(value)
        message(FATAL_ERROR "gnomon::gnomon has ${property}: ${value}")
    endif()
endforeach()

add_subdirectory(${gnomon_SOURCE_DIR}/examples/minimal minimal)
