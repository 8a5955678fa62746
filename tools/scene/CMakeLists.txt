find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
pkg_check_modules(SCENE_CODECS REQUIRED IMPORTED_TARGET draco libwebp stb tinyobjloader)
find_package(meshoptimizer REQUIRED)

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
    gltf/meshopt.cpp
    gltf/nodes.cpp
    gltf/sizes.cpp
    gltf/tinygltf.cpp
    load.cpp
    obj.cpp
    obj/document.cpp
    obj/material.cpp
    png.cpp
    pose.cpp
    reading/files.cpp
    reading/materials.cpp
    shapes.cpp)
target_include_directories(gnomon_scene PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(gnomon_scene SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# Images are read and decoded only when a base colour needs them.
target_compile_definitions(gnomon_scene PRIVATE
    TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_libraries(gnomon_scene
    PUBLIC glm::glm fmt::fmt
    PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::SCENE_CODECS)
