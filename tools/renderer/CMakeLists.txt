add_library(gnomon_renderer STATIC
    camera_pass.cpp device.cpp frame.cpp geometry.cpp program.cpp renderer.cpp resources.cpp shadows.cpp)
gnomon_embed_shaders(gnomon_renderer ${CMAKE_CURRENT_SOURCE_DIR}/..
    deform_vertices.comp place_vertices.vert shade_pixels.comp write_surface.frag)
target_link_libraries(gnomon_renderer PUBLIC gnomon::gnomon gnomon_scene Vulkan::Vulkan PRIVATE Threads::Threads)
