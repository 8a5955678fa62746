// The depth buffers and the normals that engines have: multisampled, packed, two-sided, in stereo, or none at all.
#include "mistakes.h"
#include "reference/tracer.h"
#include "scene/shapes.h"

#include <glm/gtc/type_ptr.hpp>

#include <random>

namespace gnomon::tests {
namespace {

// Its lit top stands before its own shadow, and its dark side before the sunlit floor.
Setting ball_on_floor() {
    Scene scene = ground(30);
    add_instance(scene, add_mesh(scene, sphere_mesh(1, 48)), {.translation = {0, 1, 0}});
    return {scene, look_at({0, 3.5, 2.5}, {0, 0.5, 0}), sun_toward({0.7, 0.7, 0.3})};
}

// Lit bars, a pixel or two wide, over ground that a wall out of view shades.
Setting bars_over_shade() {
    Scene scene = ground(30);
    add_instance(scene, add_mesh(scene, grid_mesh({10, 0, -12}, {0, 0, 24}, {0, 5.6, 0})));
    const uint32_t bar = add_mesh(scene, grid_mesh({0, 0, -3}, {0, 0, 6}, {0.07, 0, 0}));
    for (int i = -6; i <= 6; ++i)
        add_instance(scene, bar,
                     {.translation = {0.3 * i, 4, 0}, .rotation = glm::angleAxis(0.2, glm::dvec3(0, 1, 0))});
    return {scene, look_at({0, 7, 0.1}, {0, 0, 0}), sun_toward(direction_at(20, 0))};
}

void expect_samples_as_good_as_centres(Rig& rig) {
    const Truth truth = rig.truth();
    rig.frame.shots[0].samples = 1;
    const ShadowError single = measure_error(rig.render(), truth);
    rig.frame.shots[0].samples = 4;
    const ShadowError multiple = measure_error(rig.render(), truth);
    EXPECT_GT(percent_shadowed(truth), 3);
    EXPECT_LE(multiple.gross_percent, single.gross_percent + 0.02);
    EXPECT_LE(multiple.wrong_percent, 1.25 * single.wrong_percent + 0.05);
    EXPECT_LE(multiple.blemish_percent, 1.25 * single.blemish_percent + 0.05);
}

TEST(Multisampling, EachSurfaceAtAnEdgeHasItsOwnShadow) {
    for (const Setting& setting : {ball_on_floor(), bars_over_shade(), yard()}) {
        SCOPED_TRACE(setting.scene.instances.size());
        Rig rig(setting);
        expect_samples_as_good_as_centres(rig);
    }
    Rig ball(ball_on_floor());
    ball.frame.shots[0].samples = 4;
    EXPECT_LE(measure_error(ball.render(), ball.truth()).gross_percent, 0.1);
}

TEST(Multisampling, WorksWithCascadesAndForAnObserver) {
    Rig rig(ball_on_floor());
    rig.frame.other_lights = cascades({.count = 2, .resolution = 1024});
    expect_samples_as_good_as_centres(rig);
    const Mask marked = rig.render();
    rig.frame.observer = rig.frame.shots[0];
    rig.render();
    EXPECT_EQ(percent_differing(rig.result().shots.back().masks[0], marked), 0);
}

TEST(Multisampling, WorksUnderSoftAndLocalLights) {
    Rig rig(ball_on_floor());
    rig.frame.pose.lights[0].size = 0.05;
    expect_samples_as_good_as_centres(rig);
    for (const bool packed : {false, true}) {
        rig.frame.packed_masks = packed;
        rig.frame.pose.lights = {point_light({3, 4, 1}, packed ? 0 : 0.2, 20)};
        expect_samples_as_good_as_centres(rig);
    }
}

glm::vec4 encoded(glm::vec3 normal, GnomonNormalEncoding encoding) {
    if (encoding >= GNOMON_NORMALS_OCTAHEDRAL) {
        const glm::vec2 flat = glm::vec2(normal) / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
        normal = {normal.z >= 0 ? flat : (1.F - glm::abs(glm::vec2(flat.y, flat.x))) * glm::sign(flat), 0.3F};
    }
    const bool is_unsigned = encoding == GNOMON_NORMALS_UNSIGNED || encoding == GNOMON_NORMALS_OCTAHEDRAL_UNSIGNED;
    return {is_unsigned ? normal * 0.5F + 0.5F : normal, 0};
}

// The depths are too rough to show a plane, so a pixel is lit exactly where its normal faces the sun.
TEST(Normals, EveryEncodingAndSpaceSaysTheSame) {
    BareHost host;
    const glm::vec3 toward = glm::normalize(glm::vec3(0.5, 0.6, -0.4));
    std::ranges::transform(std::span(&toward.x, 3), host.sun.direction, std::negate{});
    host.tell(gnomon_update_light, host.light, &host.sun);
    std::mt19937 random(3); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto number = [&] { return static_cast<float>(random() % 2001) / 1000 - 1.0005F; };
    const glm::uvec2 size(BareHost::kSide);
    Image<float> depths(size);
    Image<glm::vec3> normals(size);
    Mask expected(size);
    for (size_t i = 0; i < depths.pixels.size(); ++i) {
        depths.pixels[i] = 0.5F + 0.2F * number();
        do normals.pixels[i] = glm::normalize(glm::vec3{number(), number(), number()});
        while (std::abs(glm::dot(normals.pixels[i], toward)) < 0.05F);
        expected.pixels[i] = glm::dot(normals.pixels[i], toward) > 0 ? 255 : 0;
    }
    host.set_depths(depths);

    enum Space { kWorld, kView, kMirroredView };
    for (const Space space : {kWorld, kView, kMirroredView}) {
        if (space == kMirroredView) host.depth.view_from_world[0] *= -1, host.depth.clip_from_view[0] *= -1;
        const glm::mat3 turn = space == kWorld ? glm::mat3(1) : glm::mat3(glm::make_mat4(host.depth.view_from_world));
        host.resolve_flags = space == kWorld ? 0 : GNOMON_RESOLVE_VIEW_NORMALS;
        for (const GnomonNormalEncoding encoding : {GNOMON_NORMALS_SIGNED, GNOMON_NORMALS_UNSIGNED,
                                                    GNOMON_NORMALS_OCTAHEDRAL, GNOMON_NORMALS_OCTAHEDRAL_UNSIGNED}) {
            Image<glm::vec4> stored(size);
            std::ranges::transform(normals.pixels, stored.pixels.begin(),
                                   [&](glm::vec3 normal) { return encoded(turn * normal, encoding); });
            host.set_normals(stored);
            host.normal_encoding = encoding;
            EXPECT_LT(percent_differing(host.render(), expected), 1) << space << ", " << encoding;
        }
    }
}

// A sheet seen from below, with a ball's shadow on its top.
void expect_shadow_through_sheet(const Light& light, const LightOptions& options = {}) {
    Scene scene = ground(30);
    add_instance(scene, add_mesh(scene, sphere_mesh(0.7F, 32)), {.translation = {0.3, 1.2, 0}});
    Rig rig({scene, look_at({0.5, -4, 1}, {0, 0, 0}), light});
    rig.frame.other_lights = options;
    EXPECT_EQ(percent_differing(rig.render(), Mask(kSize, 0)), 0);
    rig.frame.two_sided = true;
    const Truth truth = rig.truth();
    EXPECT_GT(percent_shadowed(truth), 3);
    EXPECT_LT(percent_shadowed(truth), 50);
    expect_accurate(rig.render(), truth, {.wrong = 0.3, .blemished = 0.1, .lost = 2});
}

TEST(TwoSided, ASheetShowsTheShadowOnItsOtherSide) {
    expect_shadow_through_sheet(sun_toward({0.3, 1, 0.2}));
    expect_shadow_through_sheet(sun_toward({0.3, 1, 0.2}), cascades({.count = 2, .resolution = 1024}));
}

TEST(TwoSided, WorksUnderSoftAndLocalLights) {
    expect_shadow_through_sheet({.toward = glm::normalize(glm::dvec3(0.3, 1, 0.2)), .size = 0.05});
    expect_shadow_through_sheet(point_light({1, 5, 0.5}));
    expect_shadow_through_sheet(point_light({1, 5, 0.5}, 0.3));
}

void expect_frustum_as_good_as_depths(Rig& rig) {
    const Truth truth = rig.truth();
    rig.frame.no_prepass = false;
    const ShadowError marked = measure_error(rig.render(), truth);
    rig.frame.no_prepass = rig.frame.no_cache = true;
    const ShadowError unmarked = measure_error(rig.render(), truth);
    EXPECT_EQ(rig.statistics().resolution_bias, 0);
    EXPECT_GT(percent_shadowed(truth), 3);
    EXPECT_LE(unmarked.wrong_percent, 1.25 * marked.wrong_percent + 0.05);
    EXPECT_LE(unmarked.mean_error, 1.25 * marked.mean_error + 0.001);
}

TEST(NoDepthBuffer, TheFrustumGivesAsGoodShadows) {
    Rig rig(yard(), {.pool_pages = 1024});
    // Its shadows run on past all the casters.
    rig.frame.casters[kGround].only_receives = true;
    expect_frustum_as_good_as_depths(rig);
    rig.look(look_at({1, 5, 8}, {0, 0, 0}, {.ortho_height = 9}));
    expect_frustum_as_good_as_depths(rig);
    rig.frame.casters[kGround].only_receives = false;
    for (const GnomonSplits splits : {GNOMON_SPLITS_MIXED, GNOMON_SPLITS_DEPTH}) {
        rig.frame.other_lights = cascades({.count = 2, .resolution = 2048, .splits = splits});
        expect_frustum_as_good_as_depths(rig);
    }
}

TEST(NoDepthBuffer, ACasterThatDeformsOutOfItsRestPoseKeepsASharpShadow) {
    Scene scene = ground(30);
    Mesh ball = sphere_mesh(1, 24);
    ball.morph_targets.emplace_back().position_offsets.assign(ball.positions.size(), {20, 0, 0});
    add_instance(scene, add_mesh(scene, ball), {.translation = {-20, 1, 0}, .morph_weights = {1}});
    add_instance(scene, add_mesh(scene, sphere_mesh(1, 8)), {.translation = {-300, 0, 0}});
    Rig rig({scene, ball_on_floor().camera, ball_on_floor().light}, {.pool_pages = 1024});
    rig.frame.casters[kGround].only_receives = true;
    expect_frustum_as_good_as_depths(rig);
}

// A clipmap's levels cannot reach from the near plane to that distance. The ball is at two thirds of where they start.
TEST(NoDepthBuffer, WhatIsNearerThanTheFinestLevelGetsThat) {
    Setting setting = ball_on_floor();
    add_instance(setting.scene, add_mesh(setting.scene, sphere_mesh(1, 8)), {.translation = {0, -300000, -300000}});
    setting.camera = look_at({0, 20, 20}, {0, 0.5, 0}, {.fov_y = 0.12});
    Rig rig(setting, {.pool_pages = 1024});
    rig.frame.shots[0].clip_from_view[3].z = 0.1;
    const Truth truth = rig.truth();
    const double marked = measure_error(rig.render(), truth).mean_error;
    rig.frame.no_prepass = rig.frame.no_cache = true;
    rig.frame.frustum_distance = 8192 * 42;
    EXPECT_LE(measure_error(rig.render(), truth).mean_error, 2.5 * marked);
}

TEST(NoDepthBuffer, PagesEndAtTheDistance) {
    Rig rig(long_fence(), {.pool_pages = 1024});
    rig.frame.no_prepass = true;
    rig.frame.shots[0].clip_from_view[3].z = 0.5;
    const Mask whole = rig.render();
    const uint32_t pages = rig.statistics().pages_requested;
    rig.frame.frustum_distance = 8;
    const Mask near = rig.render();
    EXPECT_LT(rig.statistics().pages_requested, pages * 3 / 4);
    EXPECT_GT(percent_differing(near, whole), 0);
    const auto last_rows = std::ptrdiff_t{kSize.x} * 20;
    EXPECT_TRUE(std::equal(near.pixels.end() - last_rows, near.pixels.end(), whole.pixels.end() - last_rows));
}

TEST(NoDepthBuffer, WorksUnderSoftAndLocalLights) {
    Rig rig(yard(), {.pool_pages = 2048});
    rig.frame.pose.lights[0].size = 0.05;
    expect_frustum_as_good_as_depths(rig);
    rig.frame.pose.lights = {point_light({1, 4, 0}, 0.2, 9)};
    expect_frustum_as_good_as_depths(rig);
    rig.frame.pose.lights = {point_light({1, 4, 0}, 0, 9)};
    rig.frame.packed_masks = true;
    expect_frustum_as_good_as_depths(rig);
}

TEST_F(Mistakes, ACameraWithNoDepthBufferIsResolvedOnlyWithAnother) {
    const GnomonDepthDesc whole = host.depth;
    GnomonDepthDesc none = whole;
    none.view = VK_NULL_HANDLE;
    device().run([&](VkCommandBuffer commands) {
        GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &none, .distance = -1};
        host.tell(gnomon_begin_frame, &host.frame, nullptr);
        expect(ask(gnomon_cmd_mark, commands, &mark), GNOMON_BAD_ARGUMENT, "distance");
        mark.distance = 0;
        host.tell(gnomon_cmd_mark, commands, &mark);
        host.tell(gnomon_cmd_draw, commands);
        GnomonResolveDesc resolve{.size = sizeof resolve, .camera = host.camera};
        expect(ask(gnomon_cmd_resolve, commands, &resolve), GNOMON_BAD_ARGUMENT, "marked with no depth.view");
        resolve.depth = &none;
        expect(ask(gnomon_cmd_resolve, commands, &resolve), GNOMON_BAD_ARGUMENT, "depth.view is NULL");
    });
}

TEST(Anywhere, ABufferOfPointsGetsItsVisibilities) {
    BareHost host;
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({1, 1}, 2))));
    // From the roof's middle, and padded: under it, over it, on either side of its edge, and nowhere.
    const std::vector<glm::vec4> points{{0, -1, 0, 9}, {0, 1, 0, 9}, {0.8, -4, 0, 9}, {1.2, -4, 0, 9}, {NAN, 0, 0, 9}};
    const Buffer positions(device(), std::as_bytes(std::span(points)));
    const Buffer results(device(), sizeof(float) * (points.size() + 1), Buffer::Place::read_back);
    std::ranges::fill(results.bytes(), std::byte{0});
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
    const GnomonPointsDesc desc{.size = sizeof desc,
                                .count = static_cast<uint32_t>(points.size()),
                                .camera = host.camera,
                                .positions = positions.address(),
                                .origin = {1, 5, 1},
                                .stride = sizeof points[0]};
    device().run([&](VkCommandBuffer commands) {
        host.tell(gnomon_begin_frame, &host.frame, nullptr);
        host.tell(gnomon_cmd_mark, commands, &mark);
        host.tell(gnomon_cmd_mark_points, commands, &desc);
        expect(attempt(gnomon_cmd_resolve_points, host.context, commands, &desc, host.light, results.address()),
               GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
        host.tell(gnomon_cmd_draw, commands);
        host.tell(gnomon_cmd_resolve_points, commands, &desc, host.light, results.address());
        barrier(commands, kCompute, kCpuReading);
    });
    std::vector<float> visibilities(points.size() + 1);
    std::ranges::copy(results.bytes(), std::as_writable_bytes(std::span(visibilities)).begin());
    EXPECT_EQ(visibilities, (std::vector<float>{0, 1, 0, 1, 0, 0}));
}

// Returns the pages that the pair draws, over those of the first eye alone.
double share_of_pair(Rig& rig, glm::dvec3 eye, glm::dvec3 step, double near) {
    const auto look = [&](size_t shot, glm::dvec3 shift) {
        rig.look(look_at(eye + shift, shift), shot);
        rig.frame.shots[shot].clip_from_view[3].z = near;
    };
    rig.frame.no_cache = true;
    rig.frame.shots.resize(1);
    look(0, step);
    const ShadowError alone = measure_error(rig.render(), rig.truth());
    const double pages = rig.statistics().pages_drawn;
    look(0, {});
    look(1, step);
    rig.render();
    const ShadowError second = measure_error(rig.result().shots[1].masks[0], rig.truth(1));
    EXPECT_LE(second.wrong_percent, 1.25 * alone.wrong_percent + 0.05);
    EXPECT_LE(second.gross_percent, alone.gross_percent + 0.02);
    return rig.statistics().pages_drawn / pages;
}

TEST(Stereo, TheSecondEyeSharesTheFirstOnesPages) {
    Rig rig(yard(), {.pool_pages = 1024});
    EXPECT_LT(share_of_pair(rig, {0, 5, 8}, {0.064, 0, 0}, 1e-5), 1.1);
    EXPECT_LT(share_of_pair(rig, {0, 5, 8}, {0.4, 0.3, -0.5}, 0.1), 1.25);
    EXPECT_GT(share_of_pair(rig, {0, 5, 8}, {0.4, 0.3, -0.5}, 0.01), 1.75);
}

TEST(Stereo, ACockpitsCameraDoesNotShareTheWorlds) {
    Rig rig(yard(), {.pool_pages = 1024});
    rig.frame.no_cache = true;
    rig.frame.shots[0].clip_from_view[3].z = 2;
    rig.render();
    const uint32_t pages = rig.statistics().pages_drawn;
    rig.look(yard().camera, 1);
    rig.frame.shots[1].clip_from_view[3].z = 0.1;
    rig.render();
    EXPECT_GT(rig.statistics().pages_drawn, 1.75 * pages);
}

TEST(Stereo, ShadersOfTheSecondEyeMeasureFromTheirOwnUnderLocalLights) {
    Rig rig(yard());
    rig.frame.pose.lights = {point_light({1, 4, 0}, 0, 9)};
    rig.frame.packed_masks = true;
    for (size_t shot = 0; shot < 2; ++shot) {
        rig.look(look_at({0.7 * static_cast<double>(shot), 5, 8}, {0, 0, 0}), shot);
        rig.frame.shots[shot].clip_from_view[3].z = 0.1;
    }
    rig.frame.no_prepass = true;
    rig.render();
    expect_accurate(rig.result().shots[1].masks[0], rig.truth(1), {.wrong = 1, .blemished = 0.5, .lost = 3, .blur = 2});
}

} // namespace
} // namespace gnomon::tests
