// What helper invocations and mistaken hosts pass to the GPU, where no call can refuse it.
#include "bare_host.h"
#include "renderer/program.h"
#include "shaders/ask_local_lights.h"
#include "shaders/ask_visibility.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace gnomon::tests {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

// By default, of a lit point on the floor.
struct Question {
    glm::vec3 position{3, 0, 3};
    uint32_t camera = 0;
    glm::vec3 normal{0, 1, 0};
    uint32_t light = 0;
    glm::ivec2 pixel{40, 40};
    float visibility = -1;
    uint32_t lights_walked = 99;
};

// A roof under one light of each kind, hard and soft. The viewport leaves out the first column of pixels.
class Asker {
public:
    static constexpr uint32_t kLights = 7;

    Asker() {
        host.add_instance(host.add_mesh(geometry_of(roof_mesh({0, 0}, 2))));
        host.depth.viewport = {1, 0, BareHost::kSide - 1, BareHost::kSide};
        const GnomonCascadeDesc small{.size = sizeof small, .resolution = 128, .distance = 120};
        for (GnomonLightDesc desc : std::initializer_list<GnomonLightDesc>{
                 {.angular_diameter = 0.02F},
                 {.technique = GNOMON_TECHNIQUE_CASCADES},
                 {.technique = GNOMON_TECHNIQUE_CASCADES, .angular_diameter = 0.02F},
                 {.technique = GNOMON_TECHNIQUE_VARIANCE},
                 {.type = GNOMON_LIGHT_POINT, .position = {0, 20, 0}},
                 {.type = GNOMON_LIGHT_SPOT, .position = {0, 20, 0}, .radius = 0.1F}}) {
            desc.size = sizeof desc;
            desc.direction[1] = -1;
            desc.cascades = &small;
            host.tell(gnomon_create_light, &desc, &lights.emplace_back());
        }
        VkDescriptorSetLayout layout = VK_NULL_HANDLE;
        host.tell(gnomon_get_set_layout, &layout);
        program_.emplace(device(), VK_SHADER_STAGE_COMPUTE_BIT, std::vector<VkDescriptorType>{}, layout);
        pipelines_ = {program_->compute_pipeline(shaders::ask_visibility.code),
                      program_->compute_pipeline(shaders::ask_local_lights.code)};
    }

    // A frame that marks the points too.
    std::vector<Question> ask(std::vector<Question> questions, GnomonCamera marked) {
        const std::span bytes = std::as_writable_bytes(std::span(questions));
        const Buffer buffer(device(), bytes.size(), Buffer::Place::read_back);
        std::ranges::copy(bytes, buffer.bytes().begin());
        const auto count = static_cast<uint32_t>(questions.size());
        const GnomonMarkDesc mark{.size = sizeof mark, .camera = marked, .depth = &host.depth};
        const GnomonPointsDesc points{.size = sizeof points,
                                      .count = count,
                                      .camera = marked,
                                      .positions = buffer.address(),
                                      .stride = sizeof(Question)};
        device().run([&](VkCommandBuffer commands) {
            host.tell(gnomon_begin_frame, &host.frame, &host.frame_number);
            host.tell(gnomon_cmd_mark, commands, &mark);
            host.tell(gnomon_cmd_mark_points, commands, &points);
            host.tell(gnomon_cmd_draw, commands);
            VkDescriptorSet set = VK_NULL_HANDLE;
            host.tell(gnomon_get_set, &set);
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program_->layout(), 1, 1, &set, 0,
                                    nullptr);
            program_->push(commands, buffer.address());
            for (const Owned<VkPipeline>& pipeline : pipelines_) {
                vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
                vkCmdDispatch(commands, count, 1, 1);
            }
            barrier(commands, kCompute, kCpuReading);
        });
        std::ranges::copy(buffer.bytes().first(bytes.size()), bytes.begin());
        return questions;
    }

    // Of every light.
    void expect(Question question, float visibility, uint32_t lights_walked, std::optional<GnomonCamera> marked = {}) {
        std::vector<Question> questions;
        for (question.light = 0; question.light < kLights; ++question.light) questions.push_back(question);
        for (const Question& answer : ask(questions, marked.value_or(host.camera))) {
            EXPECT_EQ(answer.visibility, visibility) << "light " << answer.light;
            EXPECT_EQ(answer.lights_walked, lights_walked);
        }
    }

    BareHost host;
    std::vector<GnomonLight> lights{host.light};

private:
    std::optional<Program> program_;
    std::array<Owned<VkPipeline>, 2> pipelines_; // they write different fields
};

float wild_number(std::mt19937& random) {
    constexpr float kWild[] = {0, 1e-42F, 1e-20F, 0.5F, 3, 20, 1e7F, 9e16F, 1e19F, 3e38F, kInfinity, kNan};
    const float size = kWild[random() % std::size(kWild)];
    return random() % 2 == 0 ? size : -size;
}

void expect_wild_numbers_to_give_shares(Asker& asker) {
    std::mt19937 random(13);
    const auto wild = [&] { return wild_number(random); };
    std::vector<Question> questions(4000);
    for (Question& question : questions) {
        question = {.position = {wild(), wild(), wild()},
                    .normal = {wild(), wild(), wild()},
                    .light = static_cast<uint32_t>(random() % Asker::kLights)};
    }
    for (const Question& answer : asker.ask(questions, asker.host.camera)) {
        ASSERT_TRUE(answer.visibility >= 0 && answer.visibility <= 1)
            << answer.visibility << " of light " << answer.light << " at " << answer.position.x << ", "
            << answer.position.y << ", " << answer.position.z;
    }
}

void expect_to_recover_from_wild_depths(Asker& asker) {
    std::mt19937 random(14);
    Image<float> depths({BareHost::kSide, BareHost::kSide});
    for (const GnomonLight light : asker.lights) {
        asker.host.light = light;
        for (float& depth : depths.pixels) depth = wild_number(random);
        asker.host.set_depths(depths);
        asker.host.render();
    }
    asker.host.set_depths(Image<float>(depths.size, 0.5));
    // They overfilled the pool, and sharpness returns by a quarter of a level a frame.
    const auto frames = static_cast<int>(4 * asker.host.statistics().resolution_bias);
    for (int frame = 0; frame < frames; ++frame) asker.ask({{}}, asker.host.camera);
    EXPECT_EQ(asker.host.statistics().resolution_bias, 0);
    asker.expect({}, 1, 2);
    asker.expect({.position = {0, 0, 0}}, 0, 2);
}

TEST(Anywhere, EveryArgumentIsSafe) {
    Asker asker;
    asker.expect({}, 1, 2);
    asker.expect({.position = {0, 0, 0}}, 0, 2);
    for (const glm::ivec2 pixel : {glm::ivec2(0, 40), {40, -1}, {96, 40}, {40, 96}, {INT32_MAX, INT32_MIN}}) {
        SCOPED_TRACE(testing::Message() << "pixel " << pixel.x << ", " << pixel.y);
        asker.expect({.pixel = pixel}, 1, 0);
    }
    for (const uint32_t camera : {1U, 63U, 64U, 1U << 22, ~0U}) {
        SCOPED_TRACE(testing::Message() << "camera " << camera);
        asker.expect({.camera = camera}, 0, 0);
    }
    for (const float number : {kNan, kInfinity, -3e38F}) {
        SCOPED_TRACE(testing::Message() << "position " << number);
        asker.expect({.position = {3, 0, number}}, 0, 2);
    }
    for (const float length : {1e-30F, 1e30F}) {
        SCOPED_TRACE(testing::Message() << "normal " << length);
        asker.expect({.normal = {0, length, 0}}, 1, 2);
        asker.expect({.position = {0, 0, 0}, .normal = {0, length, 0}}, 0, 2);
    }
    asker.expect({.normal = {kNan, -1, 0}}, 1, 2);
    for (const Question& answer :
         asker.ask({{.light = Asker::kLights}, {.light = 4096}, {.light = ~0U}}, asker.host.camera))
        EXPECT_EQ(answer.visibility, 0);
    expect_wild_numbers_to_give_shares(asker);
    expect_to_recover_from_wild_depths(asker);

    // The first camera's record now points at a light grid that has been freed.
    GnomonCamera second{};
    asker.host.tell(gnomon_create_camera, &second);
    asker.host.tell(gnomon_destroy_camera, asker.host.camera);
    asker.expect({.camera = 1}, 1, 2, second);
    asker.expect({.camera = 0}, 0, 0, second);
}

} // namespace
} // namespace gnomon::tests
