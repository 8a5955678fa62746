#include "viewer/window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <utility>

namespace gnomon::tools {
namespace {

[[noreturn]] void give_up(const char* what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message =
        fmt::format("{} ({}); `gnomon render` needs no window", what, cause ? cause : "no reason given");
    glfwTerminate();
    throw std::runtime_error(message);
}

Window& owner(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

} // namespace

Window::Window(glm::uvec2 size) {
    if (glfwInit() == GLFW_FALSE) give_up("there is no display");
    if (instance_extensions().empty()) give_up("no Vulkan device can draw on this display");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window_ = glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "Gnomon", nullptr, nullptr);
    if (!window_) give_up("the display refused a window");
    // So that a tap between two slow frames still counts.
    glfwSetInputMode(window_, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwGetCursorPos(window_, &cursor_.x, &cursor_.y);
    listen();
}

Window::~Window() {
    glfwTerminate();
}

std::vector<const char*> Window::instance_extensions() {
    uint32_t count = 0;
    const char** const names = glfwGetRequiredInstanceExtensions(&count);
    return {names, names + count};
}

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int /*code*/, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS) owner(window).input_.keys.push_back(key);
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        Window& self = owner(window);
        const glm::dvec2 step = glm::dvec2(x, y) - std::exchange(self.cursor_, {x, y});
        if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) self.input_.left_drag += step;
        if (glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT) == GLFW_PRESS) self.input_.right_drag += step;
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*x*/, double y) { owner(window).input_.wheel += y; });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        if (count > 0) owner(window).input_.dropped = paths[0];
    });
}

Input Window::take_input(bool waits) {
    if (waits) glfwWaitEvents();
    glfwPollEvents();
    return std::exchange(input_, {});
}

bool Window::is_down(int key) const {
    return glfwGetKey(window_, key) == GLFW_PRESS;
}

bool Window::is_closed() const {
    return glfwWindowShouldClose(window_) != 0;
}

glm::uvec2 Window::size() const {
    glm::ivec2 pixels(0);
    glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
    return pixels;
}

} // namespace gnomon::tools
