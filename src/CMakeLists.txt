if(NOT TARGET meshoptimizer::meshoptimizer)
    find_package(meshoptimizer REQUIRED)
endif()

add_library(gnomon
    api/arguments.cpp
    api/casters.cpp
    api/context.cpp
    api/entry_points.cpp
    api/lighting.cpp
    api/statistics.cpp
    cascades/cascade_maps.cpp
    cascades/plan.cpp
    debug/painter.cpp
    filter/resolver.cpp
    frame/camera.cpp
    frame/light.cpp
    frame/tables.cpp
    geometry/clusters.cpp
    geometry/collapse.cpp
    geometry/deviation.cpp
    geometry/group.cpp
    geometry/hierarchy.cpp
    geometry/instances.cpp
    geometry/islands.cpp
    geometry/meshes.cpp
    geometry/packing.cpp
    geometry/split.cpp
    geometry/triangles.cpp
    gpu/commands.cpp
    gpu/descriptors.cpp
    gpu/device.cpp
    gpu/frames.cpp
    gpu/heap.cpp
    gpu/pipelines.cpp
    gpu/resources.cpp
    gpu/timer.cpp
    gpu/uploader.cpp
    raster/rasterizer.cpp
    virtual/page_cache.cpp
    virtual/plan.cpp
    virtual/virtual_maps.cpp)
add_library(gnomon::gnomon ALIAS gnomon)

gnomon_embed_shaders(gnomon ${CMAKE_CURRENT_SOURCE_DIR}
    cascades/blur_moments.comp
    cascades/fit_cascades.comp
    cascades/halve_moments.comp
    cascades/make_moments.comp
    cascades/measure_depths.comp
    debug/paint_debug.comp
    filter/march_rays.comp
    filter/resolve_local.comp
    filter/resolve_mask.comp
    filter/smooth_canopy.comp
    filter/trace_canopy.comp
    geometry/refit_clusters.comp
    geometry/store_instances.comp
    raster/clear_pages.comp
    raster/cull_clusters.comp
    raster/cull_instances.comp
    raster/cull_nodes.comp
    raster/draw_clusters.comp
    raster/draw_overflow.comp
    raster/draw_tiles.comp
    raster/pick_layer.geom
    raster/place_in_layers.vert
    raster/place_triangles.vert
    raster/split_triangles.comp
    raster/test_alpha.frag
    raster/write_texels.frag
    virtual/age_pages.comp
    virtual/allocate_pages.comp
    virtual/bin_lights.comp
    virtual/choose_step.comp
    virtual/count_pages.comp
    virtual/keep_pages.comp
    virtual/mark_local_pages.comp
    virtual/mark_pages.comp
    virtual/mark_points.comp
    virtual/place_views.comp
    virtual/refresh_faces.comp
    virtual/release_pages.comp
    virtual/stamp_new_casters.comp
    virtual/stamp_old_casters.comp
    virtual/widen_requests.comp)

file(GLOB shader_includes CONFIGURE_DEPENDS */*.glsl */*.h)
add_custom_command(
    OUTPUT ${GNOMON_GENERATED_INCLUDES}/gnomon/internal.glsl
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DSOURCE=filter/anywhere.glsl
            -DOUTPUT=${GNOMON_GENERATED_INCLUDES}/gnomon/internal.glsl -P ${PROJECT_SOURCE_DIR}/cmake/join_shader.cmake
    DEPENDS ${shader_includes} ${PROJECT_SOURCE_DIR}/cmake/join_shader.cmake
    COMMENT "Joining gnomon/internal.glsl"
    VERBATIM)
add_custom_target(gnomon_glsl DEPENDS ${GNOMON_GENERATED_INCLUDES}/gnomon/internal.glsl)
# Beside it, so that hosts need only one folder, as they do once it is installed.
configure_file(${PROJECT_SOURCE_DIR}/include/gnomon/gnomon.glsl ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl
               COPYONLY)
set(GNOMON_SHADER_INCLUDE_DIR ${GNOMON_GENERATED_INCLUDES} CACHE INTERNAL "Holds gnomon/gnomon.glsl")

target_include_directories(gnomon PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gnomon PUBLIC Vulkan::Headers PRIVATE $<BUILD_INTERFACE:glm::glm> meshoptimizer::meshoptimizer)
include(${PROJECT_SOURCE_DIR}/cmake/linkage.cmake)
