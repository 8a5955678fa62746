find_package(rapidcheck REQUIRED)
if(NOT GNOMON_SPIRV_CROSS)
    message(FATAL_ERROR "GNOMON_BUILD_TESTS needs spirv-cross, for gnomon.hlsli")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(gnomon_library_tests ${sources})
gnomon_embed_shaders(gnomon_library_tests ${CMAKE_CURRENT_SOURCE_DIR}
                     ask_local_lights.comp ask_visibility.comp do_nothing.comp picture_by_glsl.comp picture_by_hlsl.hlsl)
set_source_files_properties(faults.cpp internals.cpp occlusion_test.cpp
                            PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
set_target_properties(gnomon_library_tests PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_options(gnomon_library_tests PRIVATE $<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:-pedantic-errors>)
target_link_libraries(gnomon_library_tests PRIVATE gnomon_reference gnomon_renderer rapidcheck GTest::gtest_main)
target_link_libraries(gnomon_library_tests PRIVATE gnomon_saved_samples)

file(GLOB library_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*/*.h)
set(layouts ${CMAKE_CURRENT_BINARY_DIR}/generated/layouts.cpp)
add_custom_command(
    OUTPUT ${layouts}
    COMMAND ${CMAKE_COMMAND} -DGLSLC=${GNOMON_GLSLC} -DROOT=${PROJECT_SOURCE_DIR}/src "-DHEADERS=${library_headers}"
            -DOUTPUT=${layouts} -P ${CMAKE_CURRENT_SOURCE_DIR}/assert_layouts.cmake
    DEPENDS assert_layouts.cmake ${library_headers}
    VERBATIM)
target_sources(gnomon_library_tests PRIVATE ${layouts})
set_source_files_properties(${layouts} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)

add_test(NAME layers
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -P ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.cmake)
add_test(NAME glsl_names
         COMMAND ${CMAKE_COMMAND} -DGLSLC=${GNOMON_GLSLC} -DINCLUDES=${GNOMON_GENERATED_INCLUDES}
                 -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/host_shader.glsl -P ${CMAKE_CURRENT_SOURCE_DIR}/names_test.cmake)
add_test(NAME hlsl_names
         COMMAND ${CMAKE_COMMAND} -DGLSLC=${GNOMON_GLSLC} -DINCLUDES=${GNOMON_GENERATED_INCLUDES}
                 -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/host_shader.hlsl
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/hlsl_names_test.cmake)

find_program(GNOMON_GLSLANG glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
add_test(NAME glslang_includes COMMAND ${GNOMON_GLSLANG} --target-env vulkan1.3 -I${GNOMON_GENERATED_INCLUDES}
                                       -o walk_lights.spv ${CMAKE_CURRENT_SOURCE_DIR}/walk_lights.frag)

# Compiling shaders is most of the time, so tests that use the same ones share a process.
set(calls Header.*:Errors.*:Memory.*:Mistakes.*:Workloads.*)
set(local_or_soft *Local*:*Soft*:Anywhere.*:DebugViews.*:Limits.*:Properties.NoLight*:Techniques.*)
add_test(NAME library_calls COMMAND gnomon_library_tests --gtest_filter=${calls})
add_test(NAME library_suns COMMAND gnomon_library_tests --gtest_filter=-${local_or_soft}:${calls})
add_test(NAME library_lights COMMAND gnomon_library_tests --gtest_filter=${local_or_soft}-${calls})
# glibc then spoils fresh and freed memory, which is lavapipe's GPU memory too, so that reading either shows at once.
set_tests_properties(library_suns library_lights PROPERTIES COST 1000 ENVIRONMENT MALLOC_PERTURB_=165)
set_tests_properties(library_calls PROPERTIES COST 500 LABELS cpu)
