# What is installed, and the packages made of it. Every path in them is relative, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

get_target_property(library_type gnomon TYPE)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnomon)

install(TARGETS gnomon EXPORT gnomon-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gnomon TYPE INCLUDE)
install(FILES ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.glsl DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnomon)
if(GNOMON_SPIRV_CROSS)
    install(FILES ${GNOMON_GENERATED_INCLUDES}/gnomon/gnomon.hlsli DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnomon)
endif()
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

install(EXPORT gnomon-targets NAMESPACE gnomon:: DESTINATION ${config_folder})
configure_package_config_file(cmake/gnomon-config.cmake.in package/gnomon-config.cmake
                              INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/gnomon-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/gnomon-config.cmake
              ${PROJECT_BINARY_DIR}/package/gnomon-config-version.cmake DESTINATION ${config_folder})

# With no shared library beside it, a static one's dependencies must not wait for pkg-config's --static.
set(static_libraries "")
if(library_type STREQUAL STATIC_LIBRARY)
    get_target_property(runtime gnomon GNOMON_CXX_RUNTIME)
    list(TRANSFORM runtime PREPEND -l)
    list(JOIN runtime " " static_libraries)
endif()
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/gnomon.pc.in package/gnomon.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/gnomon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(GNOMON_BUILD_TOOLS)
    if(library_type STREQUAL SHARED_LIBRARY)
        file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_property(TARGET gnomon_cli APPEND PROPERTY
                     INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${lib_from_bin})
    endif()
    install(TARGETS gnomon_cli)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "Gnomon maintainers")
set(CPACK_PACKAGE_VENDOR "Gnomon maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Virtual shadow maps, cascades and variance maps behind one C header.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# dpkg-shlibdeps finds what the binaries need. The rest is what a build against the library needs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, glslc")
include(CPack)
