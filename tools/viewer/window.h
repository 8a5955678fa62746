// A GLFW window, and what has happened in it.
#pragma once

#include "renderer/device.h"

#include <glm/glm.hpp>

#include <filesystem>

struct GLFWwindow;

namespace gnomon::tools {

struct Input {
    std::vector<int> keys; // GLFW's, that went down
    glm::dvec2 left_drag{0};
    glm::dvec2 right_drag{0};
    double wheel = 0;
    std::optional<std::filesystem::path> dropped;
};

class Window {
public:
    // Throws if there is no display.
    explicit Window(glm::uvec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    GLFWwindow* handle() const { return window_; }
    static std::vector<const char*> instance_extensions();

    // With `waits`, it sleeps until something happens.
    Input take_input(bool waits);

    bool is_down(int key) const;
    bool is_closed() const;
    glm::uvec2 size() const; // in pixels; zero when it is minimised

private:
    void listen();

    GLFWwindow* window_ = nullptr;
    glm::dvec2 cursor_{0};
    Input input_;
};

} // namespace gnomon::tools
