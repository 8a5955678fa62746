if(NOT GNOMON_WITH_VIEWER)
    target_sources(gnomon_cli PRIVATE no_viewer.cpp)
    return()
endif()

find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET GLOBAL imgui>=1.86 imgui<1.92)

target_sources(gnomon_cli PRIVATE command_line.cpp controls.cpp panel.cpp screen.cpp viewer.cpp window.cpp)
target_compile_definitions(gnomon_cli PRIVATE GLFW_INCLUDE_NONE)
# Dear ImGui is a static library whose back ends call the other two, so they must follow it.
target_link_libraries(PkgConfig::IMGUI INTERFACE glfw Vulkan::Vulkan)
target_link_libraries(gnomon_cli PRIVATE PkgConfig::IMGUI)
