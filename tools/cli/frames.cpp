#include "cli/commands.h"
#include "cli/host.h"
#include "cli/outputs.h"
#include "cli/stage.h"
#include "reference/error.h"
#include "reference/tracer.h"
#include "scene/png.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <future>

namespace gnomon::tools {
namespace {

Picture side_by_side(const Mask& ours, const Truth& truth) {
    const Picture error = error_picture(ours, truth);
    const uint32_t width = ours.size.x;
    Picture all({3 * width, ours.size.y});
    for (uint32_t y = 0; y < ours.size.y; ++y) {
        for (uint32_t x = 0; x < width; ++x) {
            all.at(x, y) = {glm::u8vec3(ours.at(x, y)), 255};
            all.at(width + x, y) = {glm::u8vec3(truth.visibility.at(x, y)), 255};
            all.at(2 * width + x, y) = error.at(x, y);
        }
    }
    return all;
}

class Sequence {
public:
    explicit Sequence(const Options& options) : options_(options), host_(start_host()), stage_(options) {
        outputs_.protect(stage_.scene().files);
        // Before the work, where the names allow it.
        for (const std::string& name : {options.picture_file, options.mask_file, options.stats_file})
            outputs_.check(name);
    }

    void run() {
        if (!host_.valid()) {
            for (uint32_t frame = 0; frame < options_.frames; ++frame) {
                take({.shots = {{.masks = {needs_mask(frame) ? trace(frame, options_.light).visibility : Mask()}}}});
            }
            write_statistics("Embree");
        } else {
            const std::unique_ptr<const Host> host = host_.get();
            draw(*host);
            host->check_validation();
            write_statistics(host->name());
        }
        outputs_.commit();
        fmt::print("{}", report_);
    }

private:
    bool comparing() const { return options_.command == Command::compare; }

    // A driver takes as long to start as a scene does to load. Ray-traced masks alone need none.
    std::future<std::unique_ptr<const Host>> start_host() const {
        if (options_.raytraced && (comparing() || options_.picture_file.empty())) return {};
        return std::async(std::launch::async, [this] { return std::make_unique<const Host>(options_); });
    }

    bool is_written(const std::string& pattern, uint32_t frame) const {
        return !pattern.empty() && (frame + 1 == options_.frames || pattern.find("%d") != std::string::npos);
    }

    bool needs_mask(uint32_t frame) const { return comparing() || is_written(options_.mask_file, frame); }

    Truth trace(uint32_t frame, size_t light) const {
        const Pose pose = stage_.pose(frame);
        return Tracer(stage_.scene(), pose)
            .trace(stage_.camera(pose), options_.size, pose.lights[light], options_.two_sided);
    }

    std::vector<Mask> traced_masks(uint32_t frame) const {
        const Pose pose = stage_.pose(frame);
        const Tracer tracer(stage_.scene(), pose);
        std::vector<Mask> masks;
        masks.reserve(pose.lights.size());
        for (const Light& light : pose.lights)
            masks.push_back(tracer.trace(stage_.camera(pose), options_.size, light, options_.two_sided).visibility);
        return masks;
    }

    // The renderer does not know where its scene came from.
    template <typename Work>
    auto naming_the_scene(const Work& work) const {
        try {
            return work();
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}", stage_.name(), error.what()));
        }
    }

    void draw(const Host& host) {
        Renderer renderer =
            naming_the_scene([&] { return Renderer(host.device(), stage_.scene(), renderer_settings(options_)); });
        for (uint32_t frame = 0; frame < options_.frames; ++frame) {
            FrameRequest request = stage_.request(frame);
            request.masks = needs_mask(frame);
            request.pictures = !comparing() && is_written(options_.picture_file, frame);
            if (!request.pictures) request.debug.reset();
            if (options_.raytraced && (request.masks || request.pictures)) {
                request.given_masks = traced_masks(frame);
            }
            if (const auto result = naming_the_scene([&] { return renderer.submit(request); })) take(*result);
        }
        for (const FrameResult& result : renderer.finish()) take(result);
    }

    // Frames come here in order.
    void take(const FrameResult& result) {
        const auto frame = static_cast<uint32_t>(statistics_.size());
        const ShotResult& shot = result.shots[0];
        const auto write = [&](const std::string& pattern, const auto& make_image) {
            if (is_written(pattern, frame))
                outputs_.add(fill_in(pattern, "%d", std::to_string(frame)), encode_png(make_image()));
        };
        statistics_.push_back(to_json(options_.raytraced ? GnomonStatistics{} : result.statistics));
        write(options_.mask_file, [&] { return shot.masks[0]; });
        if (!comparing()) {
            write(options_.picture_file, [&] { return shot.picture; });
            return;
        }

        const Mask& ours = shot.masks[0];
        const Truth truth = trace(frame, options_.light);
        const ShadowError error = measure_error(ours, truth);
        write(options_.picture_file, [&] { return side_by_side(ours, truth); });
        statistics_.back()["error"] = to_json(error);
        if (options_.frames > 1) report_ += fmt::format("frame {}: ", frame);
        report_ += fmt::format(
            "wrong {:.3f}%  gross {:.3f}%  blemished {:.3f}%  shadow lost {:.2f}%  mean error {:.4f}  over {} pixels",
            error.wrong_percent, error.gross_percent, error.blemish_percent, error.shadow_lost_percent,
            error.mean_error, error.judged_pixels);
        if (error.penumbra_pixels != 0)
            report_ +=
                fmt::format("  penumbra error {:.4f}  over {} pixels", error.penumbra_error, error.penumbra_pixels);
        report_ += '\n';
    }

    void write_statistics(const std::string& device) {
        if (!options_.stats_file.empty())
            outputs_.add(options_.stats_file, to_text({{"device", device}, {"frames", statistics_}}));
    }

    const Options& options_;
    std::future<std::unique_ptr<const Host>> host_;
    Stage stage_;
    Outputs outputs_;
    nlohmann::ordered_json statistics_ = nlohmann::ordered_json::array();
    std::string report_;
};

} // namespace

void run_frames(Options options) {
    const bool names_none = options.picture_file.empty() && options.mask_file.empty() && options.stats_file.empty();
    if (names_none) options.picture_file = options.command == Command::compare ? "gnomon-compare.png" : "gnomon.png";
    Sequence(options).run();
    if (names_none) fmt::print("Wrote {}\n", options.picture_file);
}

} // namespace gnomon::tools
