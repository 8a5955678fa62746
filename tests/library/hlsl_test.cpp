// gnomon.hlsli against gnomon.glsl, and the walk without a mask in both.
#include "bare_host.h"
#include "renderer/program.h"
#include "scene/shapes.h"
#include "shaders/picture_by_glsl.h"
#include "shaders/picture_by_hlsl.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace gnomon::tests {
namespace {

// One light at one point, as the shaders write it. The second and the third are -1 if the walk did not meet the light.
struct Sample {
    float looked_up;
    float walked_without_mask;
    float walked_with_mask;
    float unused;
};

struct PictureParams {
    glm::uvec4 local_mask{0x40302010, 0x80706050, 0, 0}; // a light of rank n has 16 * (n + 1)
    glm::vec3 eye{0, 100, 0};
    float metres = 8;
    uint32_t pixels = BareHost::kSide;
};

constexpr uint32_t kSuns = 6;
constexpr uint32_t kPictureLights = 11;
constexpr size_t kLightSamples = size_t{BareHost::kSide} * BareHost::kSide;

// A roof, and a ramp that rises from the floor, under every technique and kind of light.
void furnish(BareHost& host) {
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({0.5, 0}, 2))));
    host.add_instance(host.add_mesh(geometry_of(grid_mesh({-3, 0, -3}, {2, 0.5, 0.3}, {-0.4, 0, 2}, {1, 1}))),
                      GNOMON_MOBILITY_DYNAMIC);
    // The floor is where the two blend.
    const GnomonCascadeDesc small{.size = sizeof small,
                                  .count = 2,
                                  .resolution = 512,
                                  .splits = GNOMON_SPLITS_MANUAL,
                                  .distance = 130,
                                  .manual_splits = {104}};
    GnomonCascadeDesc blurred = small;
    blurred.blur = 3;
    for (GnomonLightDesc desc : std::initializer_list<GnomonLightDesc>{
             {.angular_diameter = 0.1F},
             {.technique = GNOMON_TECHNIQUE_CASCADES, .cascades = &small},
             {.technique = GNOMON_TECHNIQUE_CASCADES, .angular_diameter = 0.1F, .cascades = &small},
             {.technique = GNOMON_TECHNIQUE_VARIANCE, .cascades = &small},
             {.technique = GNOMON_TECHNIQUE_VARIANCE, .cascades = &blurred},
             {.type = GNOMON_LIGHT_POINT, .position = {1, 20, 0}},
             {.type = GNOMON_LIGHT_SPOT, .position = {0, 20, 1}},
             {.type = GNOMON_LIGHT_POINT, .position = {0, 12, 0}, .radius = 0.5F},
             {.type = GNOMON_LIGHT_RECT, .position = {0, 12, 0}, .edge_u = {1, 0, 0}, .edge_v = {0, 0, 1}},
             {.type = GNOMON_LIGHT_TUBE, .position = {0, 12, 0}, .radius = 0.1F, .edge_u = {1, 0, 1}}}) {
        desc.size = sizeof desc;
        desc.direction[0] = 0.1F;
        desc.direction[1] = -1;
        GnomonLight light{};
        host.tell(gnomon_create_light, &desc, &light);
    }
}

std::vector<Sample> take_picture(BareHost& host, std::span<const uint32_t> shader) {
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    host.tell(gnomon_get_set_layout, &layout);
    const Program program(device(), VK_SHADER_STAGE_COMPUTE_BIT, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}, layout);
    const Owned<VkPipeline> pipeline = program.compute_pipeline(shader);
    const GpuImage picture(device(), {{BareHost::kSide, kPictureLights * BareHost::kSide},
                                      VK_FORMAT_R32G32B32A32_SFLOAT,
                                      VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    const VkDescriptorImageInfo target{VK_NULL_HANDLE, picture.view(), VK_IMAGE_LAYOUT_GENERAL};
    const DescriptorSet own_set = program.set({&target, 1});

    std::vector<Sample> samples(kPictureLights * kLightSamples);
    const std::span bytes = std::as_writable_bytes(std::span(samples));
    const Buffer copy(device(), bytes.size(), Buffer::Place::read_back);
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
    device().run([&](VkCommandBuffer commands) {
        host.tell(gnomon_begin_frame, &host.frame, &host.frame_number);
        host.tell(gnomon_cmd_mark, commands, &mark);
        host.tell(gnomon_cmd_draw, commands);
        VkDescriptorSet set = VK_NULL_HANDLE;
        host.tell(gnomon_get_set, &set);
        picture.transition(commands, kCopying, VK_IMAGE_LAYOUT_UNDEFINED, kCompute, VK_IMAGE_LAYOUT_GENERAL);
        program.bind(commands, own_set, set);
        program.push(commands, PictureParams{});
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
        vkCmdDispatch(commands, BareHost::kSide / 8, BareHost::kSide / 8, kPictureLights);
        picture.transition(commands, kCompute, VK_IMAGE_LAYOUT_GENERAL, kCopying, kCopySource);
        picture.copy_to(commands, {copy.handle()});
        barrier(commands, kCopying, kCpuReading);
    });
    std::ranges::copy(copy.bytes().first(bytes.size()), bytes.begin());
    return samples;
}

// Two compilers may round differently, and so turn a ray past an edge.
void expect_alike(std::span<const Sample> a, float Sample::*of_a, std::span<const Sample> b, float Sample::*of_b) {
    size_t differing = 0;
    for (size_t i = 0; i < a.size(); ++i) differing += !(std::abs(a[i].*of_a - b[i].*of_b) < 0.002F);
    EXPECT_LE(differing, a.size() / 1000);
}

TEST(Anywhere, HlslAndGlslGiveTheSamePicture) {
    BareHost host;
    furnish(host);
    const std::vector<Sample> by_glsl = take_picture(host, shaders::picture_by_glsl.code);
    const std::vector<Sample> by_hlsl = take_picture(host, shaders::picture_by_hlsl.code);
    for (uint32_t light = 0; light < kPictureLights; ++light) {
        SCOPED_TRACE(testing::Message() << "light " << light);
        const std::span glsl = std::span(by_glsl).subspan(light * kLightSamples, kLightSamples);
        const std::span hlsl = std::span(by_hlsl).subspan(light * kLightSamples, kLightSamples);
        const auto count_between = [&](float low, float high) {
            return std::ranges::count_if(glsl, [=](Sample at) { return at.looked_up >= low && at.looked_up <= high; });
        };
        EXPECT_GT(count_between(0, 0.01F), 200);
        EXPECT_GT(count_between(0.02F, 0.98F), 20);
        EXPECT_GT(count_between(0.99F, 1), 4000);

        for (const auto field : {&Sample::looked_up, &Sample::walked_without_mask, &Sample::walked_with_mask})
            expect_alike(glsl, field, hlsl, field);
        const float packed = light < kSuns ? -1 : static_cast<float>(16 * (light - kSuns + 1)) / 255;
        EXPECT_NEAR(hlsl[kLightSamples / 2].walked_with_mask, packed, 1e-6);
        if (light >= kSuns) expect_alike(glsl, &Sample::walked_without_mask, glsl, &Sample::looked_up);
    }
}

} // namespace
} // namespace gnomon::tests
