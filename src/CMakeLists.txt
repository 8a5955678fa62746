add_library(gnomon
    api/arguments.cpp
    api/casters.cpp
    api/context.cpp
    api/entry_points.cpp
    api/lighting.cpp
    api/marking.cpp
    api/passes.cpp
    api/resolving.cpp
    api/statistics.cpp
    api/workloads.cpp
    base/failure.cpp
    cascades/cascade_maps.cpp
    cascades/plan.cpp
    gpu/commands.cpp
    gpu/descriptors.cpp
    gpu/device.cpp
    gpu/frames.cpp
    gpu/heap.cpp
    gpu/memory.cpp
    gpu/packed_buffers.cpp
    gpu/pipelines.cpp
    gpu/resources.cpp
    gpu/timer.cpp
    gpu/uploader.cpp
    lod/bindings.cpp
    lod/cards.cpp
    lod/clusters.cpp
    lod/consistency.cpp
    lod/collapse.cpp
    lod/cover.cpp
    lod/cutout.cpp
    lod/deviation.cpp
    lod/group.cpp
    lod/hierarchy.cpp
    lod/islands.cpp
    lod/levels.cpp
    lod/motion.cpp
    lod/packing.cpp
    lod/parts.cpp
    lod/saved.cpp
    lod/scatter.cpp
    lod/seams.cpp
    lod/splat_cover.cpp
    lod/splats.cpp
    lod/split.cpp
    lod/triangles.cpp
    lookup/debug_views.cpp
    lookup/resolver.cpp
    maps/layer_maps.cpp
    maps/paged_maps.cpp
    raster/occlusion_policy.cpp
    raster/rasterizer.cpp
    raster/work_lists.cpp
    scene/alpha_masks.cpp
    scene/coverage.cpp
    scene/instances.cpp
    scene/meshes.cpp
    views/camera.cpp
    views/caster_heights.cpp
    views/frame_tables.cpp
    views/frustum.cpp
    views/light.cpp
    views/light_grid.cpp
    views/multisampling.cpp
    views/sun_pivot.cpp
    virtual/page_cache.cpp
    virtual/plan.cpp
    virtual/virtual_maps.cpp)
add_library(gnomon::gnomon ALIAS gnomon)

gnomon_embed_shaders(gnomon ${CMAKE_CURRENT_SOURCE_DIR}
    cascades/fit_cascades.comp
    cascades/halve_moments.comp
    cascades/make_moments.comp
    cascades/measure_depths.comp
    lookup/classify_blocks.comp
    lookup/paint_debug.comp
    lookup/refine_pixels.comp
    lookup/resolve_lamp.comp
    lookup/resolve_lamps.comp
    lookup/resolve_local.comp
    lookup/resolve_mask.comp
    lookup/resolve_points.comp
    lookup/resolve_samples.comp
    lookup/smooth_corners.comp
    lookup/trace_corners.comp
    lookup/trace_lamp_corners.comp
    lookup/unresolve_edges.comp
    lookup/upsample_lamp.comp
    lookup/upsample_lamps.comp
    lookup/upsample_mask.comp
    raster/clear_pages.comp
    raster/cull_clusters.comp
    raster/cull_instances.comp
    raster/cull_nodes.comp
    raster/draw_clusters.comp
    raster/draw_foliage.comp
    raster/draw_spilled.comp
    raster/draw_tiles.comp
    raster/pick_layer.geom
    raster/place_in_layers.vert
    raster/place_triangles.vert
    raster/reset_queues.comp
    raster/split_triangles.comp
    raster/summarise_pages.comp
    raster/test_alpha.frag
    raster/write_texels.frag
    scene/pose_instances.comp
    scene/refit_clusters.comp
    scene/store_instances.comp
    views/bin_frustum.comp
    views/bin_lights.comp
    views/bound_deformed.comp
    views/find_centres.comp
    views/place_zooms.comp
    virtual/age_pages.comp
    virtual/allocate_pages.comp
    virtual/count_pages.comp
    virtual/evict_pages.comp
    virtual/find_busy_levels.comp
    virtual/invalidate_new_casters.comp
    virtual/invalidate_old_casters.comp
    virtual/mark_frustum.comp
    virtual/mark_local_frustum.comp
    virtual/mark_local_pages.comp
    virtual/mark_pages.comp
    virtual/mark_points.comp
    virtual/mark_samples.comp
    virtual/place_clipmap.comp
    virtual/propagate_requests.comp
    virtual/rebuild_page_table.comp
    virtual/refresh_base_maps.comp)

file(GLOB shader_includes CONFIGURE_DEPENDS */*.glsl */*.h)
add_custom_command(
    OUTPUT ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DSOURCE=api/gnomon.glsl
            -DOUTPUT=${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl -P ${PROJECT_SOURCE_DIR}/cmake/join_shader.cmake
    DEPENDS ${shader_includes} ${PROJECT_SOURCE_DIR}/cmake/join_shader.cmake
    COMMENT "Joining gnomon/gnomon.glsl"
    VERBATIM)
add_custom_target(gnomon_glsl DEPENDS ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl)
set(GNOMON_SHADER_INCLUDE_DIR ${GNOMON_GENERATED_INCLUDES} CACHE INTERNAL "Holds gnomon/gnomon.glsl")

target_include_directories(gnomon PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gnomon PUBLIC Vulkan::Headers PRIVATE $<BUILD_INTERFACE:glm::glm>)
include(${PROJECT_SOURCE_DIR}/cmake/linkage.cmake)
