#include "cli/commands.h"
#include "cli/host.h"
#include "cli/outputs.h"
#include "scene/png.h"
#include "viewer/command_line.h"
#include "viewer/controls.h"
#include "viewer/panel.h"
#include "viewer/screen.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>

namespace gnomon::tools {
namespace {

constexpr int kSettlingFrames = 3;   // after the last event: widgets and statistics both lag
constexpr double kLongestStep = 0.1; // seconds of flight in one frame

std::string unused_picture_name() {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("gnomon-{}.png", number);
        if (!std::filesystem::exists(name)) return name;
    }
}

// With the camera and the lights left to the new scene.
Options for_scene(Options options, const std::filesystem::path& scene) {
    options.scene = scene;
    options.night = false;
    options.eye = options.target = std::nullopt;
    options.lens.reset();
    options.camera.reset();
    options.lights.clear();
    options.light_radius = options.light_range = options.fog_distance = std::nullopt;
    options.light = 0;
    options.time = 0;
    return options;
}

class Viewer {
public:
    explicit Viewer(const Options& options)
        : window_(options.size), host_(options, Window::instance_extensions()), screen_(host_.device(), window_) {
        open(options);
    }

    void run() {
        int frames_left = kSettlingFrames;
        double last_time = glfwGetTime();
        while (!desk_.quits && !window_.is_closed()) {
            const bool sleeps = frames_left == 0 || window_.size().x == 0 || window_.size().y == 0;
            const Input input = window_.take_input(sleeps);
            const double now = glfwGetTime();
            const double seconds = sleeps ? 1.0 / 60 : now - last_time;
            last_time = now;
            const Options before = visit_->options;
            const bool busy = obey(input, seconds);
            frames_left = sleeps || busy ? kSettlingFrames : frames_left - 1;
            if (window_.size().x != 0 && window_.size().y != 0) show_frame(before);
            open_what_was_asked();
        }
        host_.check_validation();
    }

private:
    void say(std::string message) {
        fmt::print("{}\n", message);
        std::fflush(stdout);
        desk_.message = std::move(message);
    }

    std::unique_ptr<Renderer> renderer_for(const Visit& visit) const {
        RendererSettings settings = renderer_settings(visit.options);
        // The screen still reads one frame's picture while the next is recorded.
        settings.frames_in_flight = std::max(settings.frames_in_flight, 2U);
        return std::make_unique<Renderer>(host_.device(), visit.stage.scene(), settings);
    }

    void renew_renderer() {
        renderer_.reset();
        visit_->stage.choose_sides();
        renderer_ = renderer_for(*visit_);
    }

    void open(const Options& options) {
        auto visit = std::make_unique<Visit>(options);
        renderer_ = renderer_for(*visit);
        visit_ = std::move(visit);
    }

    void open_what_was_asked() {
        const std::optional<std::filesystem::path> path = std::exchange(desk_.opens, std::nullopt);
        if (!path) return;
        try {
            open(for_scene(visit_->options, *path));
            say(fmt::format("Opened {}", path->string()));
        } catch (const std::exception& error) {
            say(error.what());
        }
    }

    // Returns whether anything is going on.
    bool obey(const Input& input, double seconds) {
        const ImGuiIO& widgets = ImGui::GetIO();
        // The flag alone stays set for a frame after the field has let go.
        const bool types = widgets.WantTextInput && ImGui::IsAnyItemActive();
        bool busy = visit_->plays || !input.keys.empty() || input.dropped || ImGui::IsAnyMouseDown() ||
                    widgets.MouseDelta.x != 0 || widgets.MouseDelta.y != 0 || window_.size() != visit_->options.size;
        if (input.dropped) desk_.opens = input.dropped;
        if (!desk_.shows_panel || !widgets.WantCaptureMouse) drag(input, *visit_);
        // Read even while text is typed, so that its letters do not stick and fly the camera afterwards.
        busy = fly(window_, types ? 0 : std::min(seconds, kLongestStep), *visit_) || busy;
        if (!types) {
            for (const int key : input.keys) press(key, *visit_, desk_);
        }
        if (const double end = duration(visit_->stage.scene()); visit_->plays && end > 0)
            visit_->options.time = glm::mod(visit_->options.time + seconds, end);
        return busy;
    }

    void show_frame(const Options& before) {
        Screen::begin_widgets();
        if (desk_.shows_panel) show_panel(*visit_, desk_);
        Screen::end_widgets();
        visit_->options.size = window_.size();
        try {
            if (visit_->options.one_sided != before.one_sided) renew_renderer();
            render();
        } catch (const std::runtime_error& error) {
            // A setting that the device cannot meet leaves a frame half recorded, so the renderer starts anew.
            if (!has_drawn_) throw;
            has_drawn_ = false;
            say(error.what());
            visit_->options = before;
            renew_renderer();
            return;
        }
        has_drawn_ = true;
        screen_.present(renderer_->last_picture());
        if (std::exchange(desk_.copies, false)) {
            say(render_command(visit_->options));
            glfwSetClipboardString(window_.handle(), desk_.message.c_str());
        }
    }

    void render() {
        FrameRequest request = visit_->stage.request(0);
        request.pictures = true;
        request.reads_pictures = std::exchange(desk_.saves, false);
        if (const std::optional<Camera>& frozen = visit_->frozen)
            request.observer =
                std::exchange(request.shots[0], shot_of(*frozen, visit_->options.size, visit_->stage.bounds()));
        if (request.reads_pictures) {
            save(renderer_->render(request).shots.back().picture);
        } else if (const std::optional<FrameResult> result = renderer_->submit(request)) {
            visit_->statistics = result->statistics;
        }
    }

    void save(const Picture& picture) {
        try {
            const std::string name = unused_picture_name();
            Outputs outputs;
            outputs.add(name, encode_png(picture));
            outputs.commit();
            say(fmt::format("Wrote {}", name));
        } catch (const std::runtime_error& error) {
            say(error.what());
        }
    }

    Window window_;
    Host host_;
    Screen screen_;
    std::unique_ptr<Visit> visit_;
    std::unique_ptr<Renderer> renderer_;
    Desk desk_;
    bool has_drawn_ = false; // with this renderer
};

} // namespace

void run_viewer(const Options& options) {
    Viewer(options).run();
}

} // namespace gnomon::tools
