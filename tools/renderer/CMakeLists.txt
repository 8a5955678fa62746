add_library(gnomon_renderer STATIC
    camera_pass.cpp canvas.cpp clusters.cpp device.cpp frame.cpp geometry.cpp glass.cpp program.cpp renderer.cpp
    resources.cpp shading.cpp shadows.cpp world.cpp)
gnomon_embed_shaders(gnomon_renderer ${CMAKE_CURRENT_SOURCE_DIR}/..
    deform_vertices.comp develop_picture.comp march_fog.comp meter_lights.comp pick_samples.comp place_vertices.vert
    probe_points.comp shade_glass.frag shade_packed.comp shade_pixels.comp shade_unmarked.comp unpack_masks.comp
    write_depth.frag write_surface.frag)
target_link_libraries(gnomon_renderer PUBLIC gnomon::gnomon gnomon_scene Vulkan::Vulkan PRIVATE Threads::Threads)
