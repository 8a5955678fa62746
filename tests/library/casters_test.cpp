// The ways to hand casters to the library that the renderer does not use, and look-ups that were not marked.
#include "bare_host.h"

#include <gtest/gtest.h>

#include <cmath>

namespace gnomon::tests {
namespace {

constexpr glm::uvec2 kPlanSize(BareHost::kSide);
constexpr Tolerance kLikeThePlan{.wrong = 0.02, .blemished = 0.02, .lost = 0.2};

// What a roof_mesh() casts, in a view of the floor `seen` wide round `seen_centre`.
Truth plan_of(glm::dvec2 centre, double side, glm::dvec2 seen_centre = {0, 0}, double seen = 8) {
    Truth plan{Mask(kPlanSize), Image<uint8_t>(kPlanSize, 1)};
    for (uint32_t y = 0; y < kPlanSize.y; ++y) {
        for (uint32_t x = 0; x < kPlanSize.x; ++x) {
            const glm::dvec2 point = seen_centre + ((glm::dvec2(x, y) + 0.5) / glm::dvec2(kPlanSize) - 0.5) * seen;
            plan.visibility.at(x, y) =
                glm::all(glm::lessThan(glm::abs(point - centre), glm::dvec2(side / 2))) ? 0 : 255;
        }
    }
    return plan;
}

TEST(Casters, EveryLayoutOfVerticesAndIndicesCastsTheSame) {
    BareHost host;
    const Mesh roof = roof_mesh({1, -0.5}, 3, 20);
    const GnomonInstance instance = host.add_instance(host.add_mesh(geometry_of(roof)));
    const Mask expected = host.render();
    expect_accurate(expected, plan_of({1, -0.5}, 3), kLikeThePlan);

    const std::vector<uint16_t> short_indices(roof.indices.begin(), roof.indices.end());
    GnomonGeometryDesc narrow = geometry_of(roof);
    narrow.indices = short_indices.data();
    narrow.index_size = 2;

    std::vector<glm::vec4> corners;
    corners.reserve(roof.indices.size());
    for (const uint32_t index : roof.indices) corners.emplace_back(roof.positions[index], NAN);
    const GnomonGeometryDesc soup{.size = sizeof soup,
                                  .vertex_count = static_cast<uint32_t>(corners.size()),
                                  .positions = corners.data(),
                                  .position_stride = sizeof(glm::vec4)};

    for (const GnomonGeometryDesc& geometry : {narrow, GnomonGeometryDesc{.size = sizeof soup}, soup}) {
        const GnomonInstanceDesc desc{.size = sizeof desc, .mesh = host.add_mesh(geometry)};
        host.tell(gnomon_update_instance, instance, &desc);
        EXPECT_EQ(percent_differing(host.render(), geometry.positions ? expected : Mask(kPlanSize, 255)), 0);
    }

    const double mirrored_and_stretched[16] = {-0.5, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0.5, 0, -1, 0, 0, 1};
    host.tell(gnomon_move_instance, instance, mirrored_and_stretched);
    expect_accurate(host.render(), plan_of({-1.5, -0.25}, 1.5), kLikeThePlan);
}

TEST(Casters, DeformedOnesTakeAnyStrideAndReturnToRest) {
    BareHost host;
    const GnomonInstance instance =
        host.add_instance(host.add_mesh(geometry_of(roof_mesh({-2, 0}, 2, 30), GNOMON_GEOMETRY_DEFORMS)));
    const Mask rest = host.render();

    std::vector<glm::vec4> moved;
    for (const glm::vec3& position : roof_mesh({1.5, 1}, 4, 30).positions) moved.emplace_back(position, NAN);
    const Buffer whole(device(), std::as_bytes(std::span(moved)));
    host.tell(gnomon_deform_instance, instance, whole.address(), uint32_t{sizeof(glm::vec4)});
    expect_accurate(host.render(), plan_of({1.5, 1}, 4), kLikeThePlan);

    // Only the triangles of the middle 2 m stay finite.
    for (glm::vec4& position : moved) {
        if (std::abs(position.x - 1.5F) > 1.1F) position.x = NAN;
        if (std::abs(position.z - 1) > 1.1F) position.y = INFINITY;
    }
    const Buffer torn(device(), std::as_bytes(std::span(moved)));
    host.tell(gnomon_deform_instance, instance, torn.address(), uint32_t{sizeof(glm::vec4)});
    expect_accurate(host.render(), plan_of({1.5, 1}, 4.0 * 16 / 30), {.wrong = 0.05, .blemished = 0.02, .lost = 4.5});

    host.tell(gnomon_deform_instance, instance, 0U, 0U);
    EXPECT_EQ(percent_differing(host.render(), rest), 0);
}

TEST(Casters, OwningHandlesDestroyWhatTheyHoldOnce) {
    BareHost host;
    const UniqueMesh mesh(host.context, host.add_mesh(geometry_of(roof_mesh({0, 0}, 20))));
    UniqueInstance kept;
    {
        UniqueInstance passing(host.context, host.add_instance(mesh.get()));
        kept = std::move(passing);
    }
    EXPECT_EQ(percent_differing(host.render(), Mask(kPlanSize, 0)), 0);
    kept = {};
    EXPECT_EQ(percent_differing(host.render(), Mask(kPlanSize, 255)), 0);
}

TEST(Casters, ThousandsCanJoinASceneThatIsCached) {
    constexpr int kRows = 60;
    constexpr double kSpacing = 0.1;
    BareHost host;
    GnomonInstanceDesc desc{.size = sizeof desc,
                            .mesh = host.add_mesh(geometry_of(roof_mesh({0, 0}, 1.01 * kSpacing))),
                            .world_from_object = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < kRows; ++column) {
            desc.world_from_object[12] = (column - (kRows - 1) / 2.0) * kSpacing;
            desc.world_from_object[14] = (row - (kRows - 1) / 2.0) * kSpacing;
            GnomonInstance instance{};
            host.tell(gnomon_create_instance, &desc, &instance);
        }
        if (row % 20 == 0) host.render();
    }
    expect_accurate(host.render(), plan_of({0, 0}, kRows * kSpacing), kLikeThePlan);
}

// The floor rises with the camera, through a roof 2 km up. Another far to the side gives the world a width.
TEST(Casters, AreNotRedrawnAsTheCameraTravelsAlongTheLight) {
    BareHost host;
    const double lifted[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2000, 0, 1};
    host.tell(gnomon_move_instance, host.add_instance(host.add_mesh(geometry_of(roof_mesh({1, 1}, 3)))), lifted);
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({1000, 0}, 3))));
    const Mask below = host.render();
    expect_accurate(below, plan_of({1, 1}, 3), kLikeThePlan);
    const double start = host.depth.view_from_world[14];
    for (const double height : {300.0, 900.0, 2004.9, 2005.1, 3000.0, -700.0}) {
        host.depth.view_from_world[14] = start + height;
        const Mask mask = host.render();
        if (height == 2004.9) // the outline differs, just under the roof
            EXPECT_LT(percent_differing(mask, below, 127), 1);
        else
            EXPECT_EQ(percent_differing(mask, height < 2005 ? below : Mask(kPlanSize, 255)), 0) << height;
        EXPECT_EQ(host.statistics().pages_drawn, 0U) << height;
    }
}

TEST(CoarsePages, AnswerForADepthBufferThatWasNotMarked) {
    BareHost host;
    const glm::dvec2 centre(60, -30);
    const GnomonMesh mesh = host.add_mesh(geometry_of(roof_mesh(centre, 24)));
    const GnomonDepthDesc elsewhere = host.view_of(centre, 48);
    for (const GnomonMobility mobility : {GNOMON_MOBILITY_STATIC, GNOMON_MOBILITY_DYNAMIC}) {
        const GnomonInstance instance = host.add_instance(mesh, mobility);
        expect_accurate(host.render(&elsewhere), plan_of(centre, 24, centre, 48),
                        {.wrong = 0.02, .blemished = 0.02, .lost = 0.1, .blur = 2});
        host.tell(gnomon_destroy_instance, instance);
        EXPECT_EQ(percent_differing(host.render(&elsewhere), Mask(kPlanSize, 255)), 0);
    }
}

// Dynamic casters are drawn only over marked pixels, so the rest of their pages must not be believed.
TEST(CoarsePages, TakeOverWhereADynamicPageIsIncomplete) {
    BareHost host;
    host.add_instance(host.add_mesh(geometry_of(roof_mesh({0, 0}, 20))), GNOMON_MOBILITY_DYNAMIC);
    const GnomonDepthDesc beside = host.view_of({4, 3}, 8);
    EXPECT_EQ(percent_differing(host.render(&beside), Mask(kPlanSize, 0)), 0);
}

} // namespace
} // namespace gnomon::tests
