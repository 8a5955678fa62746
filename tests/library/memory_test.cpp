// The library survives any allocation failing, leaks nothing, and allocates nothing in a steady frame.
#include "faults.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

struct OutOfMemory {};

void expect_no_leak(const Ledger& ledger) {
    EXPECT_EQ(ledger.cpu_blocks, 0);
    EXPECT_EQ(ledger.driver_blocks, 0);
    EXPECT_EQ(ledger.gpu_blocks, 0);
}

void expect_out_of_memory(GnomonResult result, const GnomonError& error) {
    EXPECT_EQ(result, GNOMON_OUT_OF_MEMORY);
    EXPECT_NE(std::string_view(error.message).find("memory"), std::string_view::npos) << error.message;
}

// The vertices of a roof that has moved, on the GPU.
Buffer moved_roof() {
    return {device(), std::as_bytes(std::span<const glm::vec3>(roof_mesh({2, 2}, 2, 3).positions))};
}

// The floor is no caster, so the automatic distance would end above it.
constexpr GnomonCascadeDesc kTinyCascades{
    .size = sizeof kTinyCascades, .count = 2, .resolution = 128, .distance = 110, .blur = 2};

// Makes every kind of call that can allocate. Returns each frame's mask.
std::vector<Mask> use_everything(BareHost& host, const Buffer& deformed, GnomonRaster cascade_raster) {
    const uint8_t alpha[] = {255, 0, 0, 255};
    const GnomonAlphaMaskDesc mask_desc{.size = sizeof mask_desc, .width = 2, .height = 2, .alpha = alpha};
    GnomonAlphaMask mask{};
    host.tell(gnomon_create_alpha_mask, &mask_desc, &mask);
    const GnomonMesh holed = host.add_mesh(geometry_of(roof_mesh({-2, -2}, 3)), mask);
    const GnomonMesh deforming = host.add_mesh(geometry_of(roof_mesh({2, -2}, 2, 3), GNOMON_GEOMETRY_DEFORMS));
    const GnomonInstance first = host.add_instance(holed), second = host.add_instance(deforming);
    std::vector<Mask> masks{host.render()};

    host.tell(gnomon_deform_instance, second, deformed.address(), 0U);
    const GnomonInstance third = host.add_instance(deforming), fourth = host.add_instance(holed);
    GnomonCamera another{};
    host.tell(gnomon_create_camera, &another);
    masks.push_back(host.render());

    const GnomonInstanceDesc rested{.size = sizeof rested, .mesh = holed};
    host.tell(gnomon_update_instance, second, &rested);
    for (const GnomonInstance instance : {first, second, fourth}) host.tell(gnomon_destroy_instance, instance);
    host.tell(gnomon_destroy_mesh, holed);
    host.tell(gnomon_destroy_alpha_mask, mask);
    host.tell(gnomon_destroy_camera, another);
    host.tell(gnomon_deform_instance, third, deformed.address(), 0U);
    masks.push_back(host.render());

    host.sun.cascades = &kTinyCascades;
    host.sun.position[1] = 12;
    for (const GnomonTechnique technique :
         {GNOMON_TECHNIQUE_CASCADES, GNOMON_TECHNIQUE_VARIANCE, GNOMON_TECHNIQUE_VIRTUAL}) {
        const bool local = technique == GNOMON_TECHNIQUE_VIRTUAL;
        host.sun.technique = technique;
        host.sun.type = local ? GNOMON_LIGHT_POINT : GNOMON_LIGHT_SUN;
        host.frame.raster = local ? GNOMON_RASTER_COMPUTE : cascade_raster;
        host.tell(gnomon_update_light, host.light, &host.sun);
        masks.push_back(host.render());
    }

    host.tell(gnomon_destroy_instance, third);
    host.tell(gnomon_destroy_mesh, deforming);
    masks.push_back(host.render());
    return masks;
}

TEST(Memory, AfterAnyAllocationFailsTheContextDestroysCleanly) {
    const Buffer deformed = moved_roof();
    bool completed = false;
    int64_t failing = 0;
    for (; !completed && !HasFailure(); ++failing) {
        SCOPED_TRACE(failing);
        Faults faults{Faults::Shaders::empty, {.failing = failing}};
        GnomonContextDesc desc = Faults::context_desc(false);
        desc.pool_pages = GNOMON_MIN_POOL_PAGES;
        desc.work_capacity = 64;
        try {
            BareHost host(desc, [&](const Call& call) {
                GnomonError error{};
                const GnomonResult result = faults.watch(call, &error);
                if (result == GNOMON_OK) return;
                expect_out_of_memory(result, error);
                throw OutOfMemory();
            });
            use_everything(host, deformed, GNOMON_RASTER_COMPUTE);
            completed = faults.ledger.allocations <= failing;
        } catch (const OutOfMemory&) {
            EXPECT_GT(faults.ledger.allocations, failing);
        }
        expect_no_leak(faults.ledger);
    }
    EXPECT_GT(failing, 100);
}

TEST(Memory, ACallThatRanOutOfMemoryCanBeMadeAgain) {
    const Buffer deformed = moved_roof();
    std::vector<Mask> expected;
    {
        BareHost host;
        expected = use_everything(host, deformed, GNOMON_RASTER_MIXED);
    }
    for (size_t i = 1; i < expected.size(); ++i) ASSERT_NE(expected[i], expected[i - 1]);

    Faults faults{Faults::Shaders::real};
    bool starving = false;
    int failures = 0;
    {
        BareHost host(Faults::context_desc(true), [&](const Call& call) {
            for (int64_t spared = 0;; ++spared) {
                ASSERT_LT(spared, 1000);
                faults.ledger.failing = starving ? faults.ledger.allocations + spared : -1;
                GnomonError error{};
                const GnomonResult result = faults.watch(call, &error);
                if (result == GNOMON_OK) return;
                expect_out_of_memory(result, error);
                ++failures;
            }
        });
        starving = true;
        EXPECT_TRUE(use_everything(host, deformed, GNOMON_RASTER_MIXED) == expected);
        EXPECT_GT(faults.ledger.gpu_blocks, 0);
        EXPECT_GT(faults.ledger.driver_blocks, 0);
    }
    EXPECT_GT(failures, 20);
    expect_no_leak(faults.ledger);
}

TEST(Memory, ASteadyFrameAllocatesNothingAndChurnDoesNotGrow) {
    const Buffer deformed = moved_roof();
    Faults faults{Faults::Shaders::empty};
    BareHost host(Faults::context_desc(true),
                  [&](const Call& call) { EXPECT_EQ(faults.watch(call, nullptr), GNOMON_OK); });
    const GnomonMesh mesh = host.add_mesh(geometry_of(roof_mesh({0, 0}, 2, 3), GNOMON_GEOMETRY_DEFORMS));
    const GnomonInstance mover = host.add_instance(mesh), waver = host.add_instance(mesh);
    GnomonLightDesc others[] = {host.sun, host.sun, host.sun, host.sun};
    others[0].technique = GNOMON_TECHNIQUE_CASCADES;
    others[1].technique = GNOMON_TECHNIQUE_VARIANCE;
    others[2].type = GNOMON_LIGHT_POINT;
    others[3].type = GNOMON_LIGHT_SPOT;
    GnomonLight lights[std::size(others)]{};
    for (size_t i = 0; i < std::size(others); ++i) {
        others[i].cascades = &kTinyCascades;
        host.tell(gnomon_create_light, &others[i], &lights[i]);
    }
    const auto animate = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            const double world_from_object[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1 * frame, 0, 0, 1};
            if (frame % 16 < 4) host.tell(gnomon_move_instance, mover, world_from_object);
            host.tell(gnomon_deform_instance, waver, deformed.address(), 0U);
            host.sun.direction[0] += 0.001;
            host.tell(gnomon_update_light, host.light, &host.sun);
            for (size_t i = 0; i < std::size(others); ++i) {
                others[i].position[0] += 0.1;
                host.tell(gnomon_update_light, lights[i], &others[i]);
            }
            host.render();
        }
    };
    animate(3);
    const int64_t warm = faults.ledger.allocations;
    animate(40);
    EXPECT_EQ(faults.ledger.allocations, warm);

    const GnomonMeshDesc desc{.size = sizeof desc, .clusters = host.build(geometry_of(roof_mesh({0, 0}, 2, 40)))};
    const auto churn = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            GnomonMesh passing{};
            host.tell(gnomon_create_mesh, &desc, &passing);
            const GnomonInstance instance = host.add_instance(passing);
            host.render();
            host.tell(gnomon_destroy_instance, instance);
            host.tell(gnomon_destroy_mesh, passing);
        }
        return faults.ledger;
    };
    const Ledger early = churn(4), late = churn(60);
    EXPECT_EQ(late.cpu_blocks, early.cpu_blocks);
    EXPECT_EQ(late.gpu_blocks, early.gpu_blocks);
}

} // namespace
} // namespace gnomon::tests
