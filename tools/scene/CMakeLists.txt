find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
pkg_check_modules(SCENE_CODECS REQUIRED IMPORTED_TARGET draco libwebp stb)

add_library(gnomon_scene STATIC
    demo.cpp
    demo/buildings.cpp
    demo/garden.cpp
    demo/model.cpp
    demo/plants.cpp
    demo/terrain.cpp
    gltf.cpp
    gltf/accessor.cpp
    gltf/animation.cpp
    gltf/document.cpp
    gltf/draco.cpp
    gltf/material.cpp
    gltf/mesh.cpp
    gltf/tinygltf.cpp
    png.cpp
    pose.cpp
    shapes.cpp)
target_include_directories(gnomon_scene PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(gnomon_scene SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# Images are read and decoded only when a base colour needs them.
target_compile_definitions(gnomon_scene PRIVATE
    TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_libraries(gnomon_scene
    PUBLIC glm::glm fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::SCENE_CODECS)
