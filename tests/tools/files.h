// A folder of files for a loader to read.
#pragma once

#include "scene/load.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace gnomon::tools {

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline float area_of(const Mesh& mesh) {
    float area = 0;
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](size_t i) { return mesh.positions.at(mesh.indices.at(first + i)); };
        area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    }
    return area;
}

class FileTest : public testing::Test {
protected:
    FileTest() { std::filesystem::create_directory(folder); }
    ~FileTest() override { std::filesystem::remove_all(folder); }

    std::filesystem::path write(const char* name, const std::string& bytes) const {
        std::ofstream(folder / name, std::ios::binary) << bytes;
        return folder / name;
    }

    static void expect_refused(const std::filesystem::path& path, const char* cause) {
        std::string message = "(it loaded)";
        try {
            load_scene(path);
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        EXPECT_TRUE(message.starts_with(path.string() + ": ") && message.find(cause) != std::string::npos &&
                    message.find('\n') == std::string::npos)
            << "expected \"" << cause << "\" in: " << message;
    }

    std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("gnomon-test-{}", std::random_device{}());
};

} // namespace gnomon::tools
