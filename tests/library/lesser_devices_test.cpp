// Devices with MoltenVK's limits, and with little memory.
#include "lesser_device.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

constexpr GnomonCascadeDesc kModestCascades{.size = sizeof(GnomonCascadeDesc), .resolution = 512, .distance = 120};

void light_roof(BareHost& host, GnomonLightDesc light) {
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({1, 0}, 2))));
    light.size = sizeof light;
    light.direction[1] = -1;
    light.position[1] = 20;
    host.tell(gnomon_update_light, host.light, &light);
}

// Returns how many pages the pool has.
uint32_t expect_the_usual_mask(const GnomonLightDesc& light = {}) {
    BareHost usual;
    BareHost host(LesserDevice::context_desc());
    light_roof(usual, light);
    light_roof(host, light);
    const Mask mask = host.render();
    EXPECT_GT(percent_differing(mask, Mask(mask.size, 255)), 4);
    EXPECT_EQ(percent_differing(mask, usual.render()), 0);
    return host.statistics().pool_pages_used + host.statistics().pool_pages_free;
}

// The context must then go on with a light that fits.
void expect_no_room(const GnomonContextDesc& desc, const GnomonLightDesc& light,
                    std::initializer_list<const char*> words) {
    BareHost host(desc);
    light_roof(host, light);
    GnomonError error{};
    EXPECT_EQ(gnomon_begin_frame(host.context, nullptr, nullptr, &error), GNOMON_OUT_OF_MEMORY);
    for (const char* word : words) EXPECT_NE(std::string(error.message).find(word), std::string::npos) << error.message;
    light_roof(host, {.technique = GNOMON_TECHNIQUE_CASCADES, .cascades = &kModestCascades});
    const Mask mask = host.render();
    EXPECT_GT(percent_differing(mask, Mask(mask.size, 255)), 4);
}

TEST(Limits, EveryTechniqueRunsUnderMoltenVksLimitsInA256MiBHeap) {
    const LesserDevice lesser_device;
    EXPECT_EQ(expect_the_usual_mask(), 2048U);
    expect_the_usual_mask({.angular_diameter = 0.02F});
    expect_the_usual_mask({.type = GNOMON_LIGHT_POINT});
    expect_the_usual_mask({.technique = GNOMON_TECHNIQUE_CASCADES, .cascades = &kModestCascades});
    expect_the_usual_mask({.technique = GNOMON_TECHNIQUE_VARIANCE, .cascades = &kModestCascades});
}

TEST(Limits, NoShaderTakesMoreSharedMemoryThanVulkanGuarantees) {
    LesserDevice lesser_device;
    lesser_device.empties_shaders = true;
    BareHost host(LesserDevice::context_desc());
    for (const GnomonTechnique technique :
         {GNOMON_TECHNIQUE_VIRTUAL, GNOMON_TECHNIQUE_CASCADES, GNOMON_TECHNIQUE_VARIANCE}) {
        light_roof(host, {.technique = technique, .angular_diameter = 0.02F, .cascades = &kModestCascades});
        host.render();
    }
    light_roof(host, {.type = GNOMON_LIGHT_POINT, .radius = 0.1F});
    host.render();
    const GpuImage packed(
        device(), {{BareHost::kSide, BareHost::kSide}, VK_FORMAT_R32G32B32A32_UINT, VK_IMAGE_USAGE_STORAGE_BIT});
    const GnomonResolveDesc resolve{.size = sizeof resolve, .camera = host.camera, .local_mask = packed.view()};
    device().run([&](VkCommandBuffer commands) { host.tell(gnomon_cmd_resolve, commands, &resolve); });
    EXPECT_GT(lesser_device.most_shared_bytes, 7000U); // so it does measure
}

TEST(Limits, WhatASmallOrFullHeapCannotHoldGoesToTheNext) {
    for (const LesserDevice::Heap gpu : {LesserDevice::Heap{256 * kMebibyte}, {4096 * kMebibyte, 4000 * kMebibyte}}) {
        LesserDevice lesser_device;
        lesser_device.gpu = gpu;
        lesser_device.cpu = {4096 * kMebibyte};
        EXPECT_EQ(expect_the_usual_mask(), 4096U);
        const BareHost host(LesserDevice::context_desc());
        EXPECT_GT(lesser_device.gpu.used, 20 * kMebibyte);
    }
}

TEST(Limits, WhatCannotFitIsRefusedWithTheLimitsName) {
    LesserDevice lesser_device;
    GnomonContextDesc large_pool = LesserDevice::context_desc();
    large_pool.pool_pages = 4096;
    expect_no_room(large_pool, {}, {"pool_pages", "heap", "256 MiB"});
    expect_no_room(LesserDevice::context_desc(), {.technique = GNOMON_TECHNIQUE_CASCADES},
                   {"resolution", "heap", "256 MiB"});

    lesser_device.gpu.size = 16384 * kMebibyte;
    const GnomonCascadeDesc vast{.size = sizeof vast, .resolution = 16384};
    expect_no_room(large_pool, {.technique = GNOMON_TECHNIQUE_CASCADES, .cascades = &vast},
                   {"resolution", "4096 MiB", "maxMemoryAllocationSize is 2048 MiB"});
    lesser_device.largest_buffer = 32 * kMebibyte;
    expect_no_room(large_pool, {.technique = GNOMON_TECHNIQUE_VARIANCE, .cascades = &vast},
                   {"resolution", "maxBufferSize is 32 MiB"});

    lesser_device.storage_buffers = 24;
    GnomonFeatures features{.size = sizeof features};
    GnomonError error{};
    EXPECT_EQ(gnomon_query_features(large_pool.get_instance_proc_addr, large_pool.instance, large_pool.physical_device,
                                    &features, &error),
              GNOMON_MISSING_FEATURE);
    EXPECT_NE(std::string(error.message).find("maxPerStageDescriptorStorageBuffers of 24"), std::string::npos)
        << error.message;
}

} // namespace
} // namespace gnomon::tests
