// Mistakes with lights, techniques and the calls that serve them.
#include "mistakes.h"

#include <cmath>

namespace gnomon::tests {
namespace {

TEST_F(Mistakes, InLightsAndCascades) {
    const auto update = [&](const GnomonLightDesc* desc) { return ask(gnomon_update_light, host.light, desc); };
    const GnomonLightDesc spot{.size = sizeof spot, .type = GNOMON_LIGHT_SPOT, .direction = {1}};
    expect_refused(spot, update,
                   {{"direction", [](auto& d) { d.direction[0] = 0; }},
                    {"radius", [](auto& d) { d.radius = -1; }},
                    {"range", [](auto& d) { d.range = -1; }},
                    {"range", [](auto& d) { d.range = INFINITY; }},
                    {"half_angle", [](auto& d) { d.half_angle = 3.2F; }},
                    {"angular_diameter", [](auto& d) { d.angular_diameter = NAN; }}});

    // NULL cascades are no mistake, so a NULL light stands in for them.
    const GnomonCascadeDesc good{
        .size = sizeof good, .count = 3, .splits = GNOMON_SPLITS_MANUAL, .manual_splits = {1, 2}};
    const auto update_cascades = [&](const GnomonCascadeDesc* cascades) {
        GnomonLightDesc desc = host.sun;
        desc.technique = GNOMON_TECHNIQUE_VARIANCE;
        desc.cascades = cascades;
        return update(cascades ? &desc : nullptr);
    };
    expect_refused(good, update_cascades,
                   {{"cascades.flags", [](auto& d) { d.flags = 1U << 30; }},
                    {"cascades.count", [](auto& d) { d.count = GNOMON_MAX_CASCADES + 1; }, GNOMON_LIMIT_EXCEEDED},
                    {"cascades.resolution", [](auto& d) { d.resolution = 63; }},
                    {"cascades.resolution", [](auto& d) { d.resolution = 1U << 20; }, GNOMON_LIMIT_EXCEEDED},
                    {"cascades.fit", [](auto& d) { set_unknown(d.fit); }},
                    {"cascades.splits", [](auto& d) { set_unknown(d.splits); }},
                    {"cascades.split_mix", [](auto& d) { d.split_mix = 2; }},
                    {"cascades.distance", [](auto& d) { d.distance = -1; }},
                    {"manual_splits[0]", [](auto& d) { d.manual_splits[0] = NAN; }},
                    {"manual_splits[1]", [](auto& d) { d.manual_splits[1] = 1; }},
                    {"manual_splits[1]", [](auto& d) { d.distance = 2; }},
                    {"cascades.blend", [](auto& d) { d.blend = 0.6F; }},
                    {"cascades.blur", [](auto& d) { d.blur = 65; }},
                    {"cascades.bleed_clamp", [](auto& d) { d.bleed_clamp = 1; }}});
}

TEST_F(Mistakes, InRectanglesAndTubes) {
    GnomonLight light{};
    const auto create = [&](const GnomonLightDesc* desc) { return ask(gnomon_create_light, desc, &light); };
    const GnomonLightDesc rect{.size = sizeof rect, .type = GNOMON_LIGHT_RECT, .edge_u = {2}, .edge_v = {1, 0, 1}};
    expect_refused(rect, create,
                   {{"edge_u[1]", [](auto& d) { d.edge_u[1] = NAN; }},
                    {"edge_v[2]", [](auto& d) { d.edge_v[2] = INFINITY; }},
                    {"edge_v[0]", [](auto& d) { d.edge_v[0] = -1e16; }},
                    {"edge_u is zero", [](auto& d) { d.edge_u[0] = 0; }},
                    {"edge_u is zero", [](auto& d) { d.edge_u[0] = 1e-25; }},
                    {"edge_v is zero", [](auto& d) { d.edge_v[0] = d.edge_v[2] = 0; }},
                    {"edge_u and edge_v are parallel", [](auto& d) { d.edge_v[2] = 0; }},
                    {"edge_u and edge_v are parallel", [](auto& d) { d.edge_v[0] = -1e7; }}});

    const GnomonLightDesc tube{.size = sizeof tube, .type = GNOMON_LIGHT_TUBE, .edge_u = {0, 1}};
    expect_refused(tube, create,
                   {{"edge_u[0]", [](auto& d) { d.edge_u[0] = INFINITY; }},
                    {"edge_u is zero", [](auto& d) { d.edge_u[1] = 0; }},
                    {"radius", [](auto& d) { d.radius = NAN; }},
                    {"radius", [](auto& d) { d.radius = -1; }}});

    // Neither needs a direction or a radius.
    for (const GnomonLightDesc& good : {rect, tube}) {
        ASSERT_EQ(create(&good).result, GNOMON_OK);
        host.tell(gnomon_destroy_light, light);
    }
}

TEST_F(Mistakes, InPointsDebugViewsAndRasterisers) {
    GnomonFrameDesc frame = host.frame;
    set_unknown(frame.raster);
    expect(ask(gnomon_begin_frame, &frame, nullptr), GNOMON_BAD_ARGUMENT, "raster");
    frame = host.frame;
    set_unknown(frame.layering);
    expect(ask(gnomon_begin_frame, &frame, nullptr), GNOMON_BAD_ARGUMENT, "layering");
    expect(ask(gnomon_get_set_layout, nullptr), GNOMON_BAD_ARGUMENT, "layout");

    const Owned<VkCommandBuffer> owner = device().command_buffer();
    VkCommandBuffer commands = owner.get();
    begin(commands);
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
    const GnomonPointsDesc points{.size = sizeof points, .count = 1, .camera = host.camera, .positions = 64};
    const GnomonDebugDesc debug{
        .size = sizeof debug, .camera = host.camera, .light = host.light, .picture = host.mask_view()};
    const auto try_points = [&](const GnomonPointsDesc* desc) { return ask(gnomon_cmd_mark_points, commands, desc); };
    const auto try_debug = [&](const GnomonDebugDesc* desc) { return ask(gnomon_cmd_debug, commands, desc); };
    host.tell(gnomon_begin_frame, nullptr, nullptr);
    expect(try_points(&points), GNOMON_WRONG_ORDER, "not marked");
    host.tell(gnomon_cmd_mark, commands, &mark);
    expect_refused(points, try_points,
                   {{"count", [](auto& d) { d.count = 4000001; }, GNOMON_LIMIT_EXCEEDED},
                    {"positions", [](auto& d) { d.positions = 0; }},
                    {"positions", [](auto& d) { d.positions = 66; }},
                    {"stride", [](auto& d) { d.stride = 14; }},
                    {"origin[1]", [](auto& d) { d.origin[1] = NAN; }},
                    {"resolution_bias", [](auto& d) { d.resolution_bias = -1; }}});
    expect(try_debug(&debug), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    host.tell(gnomon_cmd_draw, commands);
    expect(try_points(&points), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    expect_refused(debug, try_debug,
                   {{"view", [](auto& d) { set_unknown(d.view); }},
                    {"GNOMON_FRAME_COUNT_TEXELS", [](auto& d) { d.view = GNOMON_DEBUG_OVERDRAW; }},
                    {"light", [](auto& d) { d.light = {}; }},
                    {"picture", [](auto& d) { d.picture = VK_NULL_HANDLE; }}});
    const GnomonResolveDesc packed{
        .size = sizeof packed, .camera = host.camera, .depth = &host.depth, .local_mask = host.mask_view()};
    expect(ask(gnomon_cmd_resolve, commands, &packed), GNOMON_BAD_ARGUMENT, "local_mask");
    host.tell(gnomon_discard_frame);
    VkDescriptorSet set = VK_NULL_HANDLE;
    expect(ask(gnomon_get_set, &set), GNOMON_WRONG_ORDER, "gnomon_begin_frame");
}

TEST(Errors, TheHardwareRasteriserNamesTheFeatureThatItLacks) {
    GnomonContextDesc desc = small_context_desc();
    const GnomonFeatures all = *desc.enabled_features;
    const GnomonFrameDesc frame{
        .size = sizeof frame, .raster = GNOMON_RASTER_MIXED, .layering = GNOMON_LAYERING_GEOMETRY_SHADER};
    for (const auto& [name, feature] : {std::pair{"shaderClipDistance", &VkPhysicalDeviceFeatures::shaderClipDistance},
                                        {"geometryShader", &VkPhysicalDeviceFeatures::geometryShader}}) {
        GnomonFeatures features = all;
        features.vulkan10.*feature = VK_FALSE;
        desc.enabled_features = &features;
        const BareHost host(desc);
        expect(attempt(gnomon_begin_frame, host.context, &frame, nullptr), GNOMON_MISSING_FEATURE, name);
    }
}

TEST(Limits, AllTheLightsFitInModestMemoryAndOneMoreIsRefused) {
    BareHost host;
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({1, 1}, 1))));
    Mask mask;
    const auto bytes_after_a_frame = [&] {
        mask = host.render();
        return host.statistics().gpu_bytes;
    };
    const uint64_t before = bytes_after_a_frame();
    GnomonLightDesc lamp{.size = sizeof lamp, .type = GNOMON_LIGHT_POINT, .position = {1, 10, 1}, .range = 15};
    for (int left = GNOMON_MAX_LIGHTS - 1; left-- > 0;) {
        lamp.position[0] = 1 + 10 * left;
        host.tell(gnomon_create_light, &lamp, &host.light);
    }
    GnomonLight extra{};
    expect(attempt(gnomon_create_light, host.context, &lamp, &extra), GNOMON_LIMIT_EXCEEDED, "GNOMON_MAX_LIGHTS");
    EXPECT_LT((bytes_after_a_frame() - before) / GNOMON_MAX_LIGHTS, 31U << 10);

    // The last light doubles the roof's width on the floor.
    EXPECT_NEAR(percent_differing(mask, Mask(mask.size, 255), 127), 100.0 * 4 / 64, 0.5);
}

} // namespace
} // namespace gnomon::tests
