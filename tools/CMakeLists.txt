find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(scene)
if(GNOMON_WITH_EMBREE)
    add_subdirectory(reference)
endif()
