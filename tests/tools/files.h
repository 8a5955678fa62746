// A folder of files for a loader to read.
#pragma once

#include "scene/load.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace gnomon::tools {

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
