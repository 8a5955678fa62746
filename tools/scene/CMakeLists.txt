find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Neither has a CMake package everywhere: stb has none at all, and WebP none on Debian 12.
find_path(GNOMON_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
add_library(gnomon_stb STATIC stb.c)
target_include_directories(gnomon_stb SYSTEM PUBLIC ${GNOMON_STB_INCLUDE_DIR})
target_link_libraries(gnomon_stb PRIVATE $<$<BOOL:${UNIX}>:m>)

add_library(gnomon_webp INTERFACE)
find_package(WebP CONFIG QUIET)
if(WebP_FOUND)
    target_link_libraries(gnomon_webp INTERFACE WebP::webp)
else()
    find_path(GNOMON_WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
    find_library(GNOMON_WEBP_LIBRARY webp REQUIRED)
    target_include_directories(gnomon_webp SYSTEM INTERFACE ${GNOMON_WEBP_INCLUDE_DIR})
    target_link_libraries(gnomon_webp INTERFACE ${GNOMON_WEBP_LIBRARY})
endif()

add_library(gnomon_scene STATIC
    demo.cpp
    demo/buildings.cpp
    demo/garden.cpp
    demo/model.cpp
    demo/plants.cpp
    demo/terrain.cpp
    demo/wind.cpp
    gltf.cpp
    gltf/accessor.cpp
    gltf/animation.cpp
    gltf/attachments.cpp
    gltf/container.cpp
    gltf/document.cpp
    gltf/draco.cpp
    gltf/material.cpp
    gltf/mesh.cpp
    gltf/meshopt.cpp
    gltf/nodes.cpp
    gltf/sizes.cpp
    gltf/uri.cpp
    gltf/value.cpp
    load.cpp
    obj.cpp
    obj/geometry.cpp
    obj/material.cpp
    obj/mtl.cpp
    obj/polygon.cpp
    obj/statements.cpp
    png.cpp
    pose.cpp
    reading/files.cpp
    reading/instances.cpp
    reading/materials.cpp
    shapes.cpp
    sides.cpp)
target_include_directories(gnomon_scene PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(gnomon_scene
    PUBLIC glm::glm fmt::fmt
    PRIVATE draco::draco gnomon_stb gnomon_webp meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
