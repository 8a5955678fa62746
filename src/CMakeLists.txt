find_package(meshoptimizer REQUIRED)

add_library(gnomon
    api/arguments.cpp
    api/casters.cpp
    api/context.cpp
    api/entry_points.cpp
    api/lighting.cpp
    filter/resolver.cpp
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
    gpu/device.cpp
    gpu/frames.cpp
    gpu/heap.cpp
    gpu/pipelines.cpp
    gpu/resources.cpp
    gpu/timer.cpp
    gpu/uploader.cpp
    raster/rasterizer.cpp
    virtual/camera.cpp
    virtual/plan.cpp
    virtual/virtual_maps.cpp)
add_library(gnomon::gnomon ALIAS gnomon)

gnomon_embed_shaders(gnomon ${CMAKE_CURRENT_SOURCE_DIR}
    filter/resolve_mask.comp
    geometry/refit_clusters.comp
    geometry/store_instances.comp
    raster/clear_pages.comp
    raster/cull_clusters.comp
    raster/cull_instances.comp
    raster/draw_clusters.comp
    raster/draw_overflow.comp
    raster/draw_patches.comp
    virtual/age_pages.comp
    virtual/allocate_pages.comp
    virtual/choose_step.comp
    virtual/count_pages.comp
    virtual/keep_pages.comp
    virtual/mark_pages.comp
    virtual/place_views.comp
    virtual/release_pages.comp
    virtual/stamp_new_casters.comp
    virtual/stamp_old_casters.comp)

target_include_directories(gnomon PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gnomon PUBLIC Vulkan::Headers PRIVATE glm::glm meshoptimizer::meshoptimizer)
