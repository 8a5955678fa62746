// Memory follows what exists now, and a call that fails or a frame that is discarded leaves nothing behind.
#include "faults.h"
#include "mistakes.h"
#include "properties.h"
#include "scene/shapes.h"

#include <algorithm>

namespace gnomon::tests {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;
constexpr GnomonLightDesc kOverheadLamp{
    .size = sizeof kOverheadLamp, .type = GNOMON_LIGHT_POINT, .position = {0, 12, 0}};

// Two frames are in flight, and its shaders do nothing unless it is asked for real ones.
class CountingHost {
    Faults faults_;

public:
    explicit CountingHost(Faults::Shaders shaders = Faults::Shaders::empty)
        : faults_{shaders},
          host(desc(), [this](const Call& call) { EXPECT_EQ(faults_.watch(call, nullptr), GNOMON_OK); }) {}

    Ledger& ledger() { return faults_.ledger; }
    GnomonResult watch(const Call& call) { return faults_.watch(call, nullptr); }

    // Once the frames in flight have let go.
    uint64_t settled_bytes() {
        for (int frame = 0; frame < 4; ++frame) host.render();
        return host.statistics().gpu_bytes;
    }

    template <typename Handle, typename Create, typename... Desc>
    std::vector<Handle> create(size_t count, Create function, Desc... desc) {
        std::vector<Handle> handles(count);
        for (Handle& handle : handles) host.tell(function, desc..., &handle);
        return handles;
    }

    template <typename Handle, typename Destroy>
    void destroy(const std::vector<Handle>& handles, Destroy function) {
        for (const Handle handle : handles) host.tell(function, handle);
    }

    // With no camera marked.
    void record_frame(bool submits) {
        const auto record = [&](VkCommandBuffer commands) {
            host.tell(gnomon_begin_frame, &host.frame, &host.frame_number);
            host.tell(gnomon_cmd_draw, commands);
        };
        if (submits) return device().run(record);
        const Owned<VkCommandBuffer> commands = device().command_buffer();
        begin(commands.get());
        record(commands.get());
        host.tell(gnomon_discard_frame);
    }

    BareHost host;
    const GnomonMesh roof = host.add_mesh(geometry_of(roof_mesh({1, 1}, 3)));

private:
    static GnomonContextDesc desc() {
        GnomonContextDesc desc = Faults::context_desc(true);
        desc.frames_in_flight = 2;
        return desc;
    }
};

TEST(Memory, FollowsTheLightsWhicheverSurvives) {
    CountingHost counted;
    BareHost& host = counted.host;
    host.tell(gnomon_update_light, host.light, &kOverheadLamp);
    const uint64_t before = counted.settled_bytes();

    auto lamps = counted.create<GnomonLight>(GNOMON_MAX_LIGHTS - 1, gnomon_create_light, &kOverheadLamp);
    host.render();
    std::swap(host.light, lamps.back());
    counted.destroy(lamps, gnomon_destroy_light);
    EXPECT_EQ(gnomon_light_index(host.light), GNOMON_MAX_LIGHTS - 1U);
    EXPECT_LT(counted.settled_bytes(), before + kMebibyte);
    EXPECT_EQ(gnomon_light_index(counted.create<GnomonLight>(1, gnomon_create_light, &kOverheadLamp)[0]), 0U);
}

TEST(Memory, FollowsTheInstancesWhicheverSurvives) {
    CountingHost counted;
    const uint64_t before = counted.settled_bytes();
    const GnomonInstanceDesc desc{.size = sizeof desc, .mesh = counted.roof};
    for (const bool seen : {false, true}) {
        auto crowd = counted.create<GnomonInstance>(40000, gnomon_create_instance, &desc);
        if (seen) counted.host.render();
        crowd.pop_back();
        counted.destroy(crowd, gnomon_destroy_instance);
        EXPECT_LT(counted.settled_bytes(), before + kMebibyte) << seen;
    }
}

TEST(Memory, FollowsTheCamerasWhicheverSurvives) {
    for (const bool local : {false, true}) {
        CountingHost counted;
        BareHost& host = counted.host;
        if (local) host.tell(gnomon_update_light, host.light, &kOverheadLamp);
        const uint64_t before = counted.settled_bytes();

        auto cameras = counted.create<GnomonCamera>(local ? 9 : 4, gnomon_create_camera);
        for (GnomonCamera& camera : cameras) {
            host.render();
            std::swap(host.camera, camera);
        }
        counted.destroy(cameras, gnomon_destroy_camera);
        // The cameras' zooms took 4 MiB of base maps, and a table that shrinks keeps room to grow.
        EXPECT_LE(counted.settled_bytes(), before + (local ? kMebibyte : 0)) << local;
    }
}

TEST(Memory, ThePoolGoesWithTheLastVirtualLightAndReturnsWithTheNext) {
    CountingHost counted(Faults::Shaders::real);
    BareHost& host = counted.host;
    host.add_instance(counted.roof);
    const Mask expected = host.render();
    const uint64_t with_pool = host.statistics().gpu_bytes;

    host.tell(gnomon_destroy_light, host.light);
    for (int frame = 0; frame < 2; ++frame) counted.record_frame(true);
    EXPECT_LT(host.statistics().gpu_bytes, with_pool - 16 * kMebibyte);
    host.tell(gnomon_create_light, &host.sun, &host.light);
    EXPECT_EQ(percent_differing(host.render(), expected), 0);
}

TEST(Memory, WorkListsShrinkWhenTheirCastersGoButNotWhenTheyAreCached) {
    GnomonContextDesc desc = small_context_desc();
    desc.work_capacity = GNOMON_MIN_WORK_CAPACITY;
    BareHost host(desc);
    const GnomonMesh mesh = host.add_mesh(geometry_of(roof_mesh({0, 0}, 0.1F)));
    const auto bytes_after_frames = [&] {
        for (int frame = 0; frame < 3; ++frame) host.render();
        return host.statistics().gpu_bytes;
    };
    // They make room in every table but the lists.
    const GnomonInstanceDesc hidden{.size = sizeof hidden, .flags = GNOMON_INSTANCE_HIDDEN, .mesh = mesh};
    std::vector<GnomonInstance> crowd(40);
    for (GnomonInstance& instance : crowd) host.tell(gnomon_create_instance, &hidden, &instance);
    const uint64_t before = bytes_after_frames();

    const GnomonInstanceDesc shown{.size = sizeof shown, .mesh = mesh};
    for (const GnomonInstance instance : crowd) host.tell(gnomon_update_instance, instance, &shown);
    EXPECT_GT(bytes_after_frames(), before);
    EXPECT_EQ(host.statistics().pages_drawn, 0U);
    for (const GnomonInstance instance : crowd) host.tell(gnomon_destroy_instance, instance);
    EXPECT_EQ(bytes_after_frames(), before);
}

TEST(Memory, DiscardedFramesFreeWhatSubmittedOnesWould) {
    CountingHost counted;
    BareHost& host = counted.host;
    const GnomonMeshDesc desc{.size = sizeof desc, .clusters = host.build(geometry_of(roof_mesh({0, 0}, 2, 20)))};
    const auto churn = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            counted.destroy(counted.create<GnomonMesh>(1, gnomon_create_mesh, &desc), gnomon_destroy_mesh);
            const auto meshes = counted.create<GnomonMesh>(1, gnomon_create_mesh, &desc);
            const auto lamps = counted.create<GnomonLight>(frame % 2, gnomon_create_light, &kOverheadLamp);
            counted.record_frame(false);
            counted.destroy(meshes, gnomon_destroy_mesh);
            counted.destroy(lamps, gnomon_destroy_light);
        }
        return counted.ledger();
    };
    host.render();
    const uint64_t geometry = host.statistics().geometry_bytes;
    const Ledger early = churn(4), late = churn(12);
    EXPECT_EQ(late.cpu_blocks, early.cpu_blocks);
    EXPECT_EQ(late.gpu_blocks, early.gpu_blocks);
    host.render();
    EXPECT_EQ(host.statistics().geometry_bytes, geometry);
}

TEST(Memory, TheHeapFillsItsHolesAndJoinsThem) {
    CountingHost counted;
    BareHost& host = counted.host;
    std::vector<GnomonMeshDesc> descs;
    for (const uint32_t cells : {1, 3, 8, 20})
        descs.push_back({.size = sizeof descs[0], .clusters = host.build(geometry_of(roof_mesh({0, 0}, 2, cells)))});
    const uint64_t empty = counted.settled_bytes();

    Dice dice(1);
    std::vector<GnomonMesh> meshes(1200);
    const auto make = [&](size_t i) { host.tell(gnomon_create_mesh, &descs[i % descs.size()], &meshes[i]); };
    for (size_t i = 0; i < meshes.size(); ++i) make(i);
    const uint64_t full = counted.settled_bytes();
    ASSERT_GT(full, empty);
    std::vector<size_t> holes;
    for (size_t i = 0; i < meshes.size(); ++i) {
        if (dice.below(2) == 0) continue;
        host.tell(gnomon_destroy_mesh, meshes[i]);
        holes.push_back(i);
    }
    counted.settled_bytes();
    std::for_each(holes.rbegin(), holes.rend(), make);
    EXPECT_EQ(counted.settled_bytes(), full);
    counted.destroy(meshes, gnomon_destroy_mesh);
    EXPECT_EQ(counted.settled_bytes(), empty);
}

TEST(Memory, ASceneThatHalvesAndDoublesAllocatesNothing) {
    CountingHost counted;
    const GnomonInstanceDesc desc{.size = sizeof desc, .mesh = counted.roof};
    counted.create<GnomonInstance>(8000, gnomon_create_instance, &desc);
    counted.create<GnomonLight>(40, gnomon_create_light, &kOverheadLamp);
    const auto fluctuate = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const auto crowd = counted.create<GnomonInstance>(8000, gnomon_create_instance, &desc);
            const auto lamps = counted.create<GnomonLight>(40, gnomon_create_light, &kOverheadLamp);
            counted.host.render();
            counted.destroy(crowd, gnomon_destroy_instance);
            counted.destroy(lamps, gnomon_destroy_light);
            for (int frame = 0; frame < 2; ++frame) counted.host.render();
        }
        return counted.ledger().allocations;
    };
    const int64_t warm = fluctuate(2);
    EXPECT_EQ(fluctuate(2), warm);
}

TEST(Memory, AFrameThatFailsToBeginLeavesTheLastOneAsItWas) {
    CountingHost counted(Faults::Shaders::real);
    BareHost& host = counted.host;
    host.add_instance(counted.roof);
    const Owned<VkCommandBuffer> commands = device().command_buffer();
    begin(commands.get());
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
    const GnomonResolveDesc resolve{.size = sizeof resolve, .camera = host.camera};
    host.tell(gnomon_begin_frame, &host.frame, &host.frame_number);
    host.tell(gnomon_cmd_mark, commands.get(), &mark);
    host.tell(gnomon_cmd_draw, commands.get());
    VkDescriptorSet set = VK_NULL_HANDLE, again = VK_NULL_HANDLE;
    host.tell(gnomon_get_set, &set);

    // Another camera needs other tables.
    counted.create<GnomonCamera>(1, gnomon_create_camera);
    for (int spared = 0; spared < 4; ++spared) {
        counted.ledger().failing = counted.ledger().allocations + spared;
        ASSERT_EQ(counted.watch([&](GnomonError* error) {
            return gnomon_begin_frame(host.context, &host.frame, nullptr, error);
        }),
                  GNOMON_OUT_OF_MEMORY);
        host.tell(gnomon_get_set, &again);
        EXPECT_EQ(again, set);
        host.tell(gnomon_cmd_resolve, commands.get(), &resolve);
    }

    // The roof was to be uploaded by that frame.
    host.tell(gnomon_discard_frame);
    EXPECT_NEAR(percent_differing(host.render(), Mask(glm::uvec2(BareHost::kSide), 255), 127), 100.0 * 9 / 64, 0.5);
    EXPECT_EQ(host.frame_number, 1U);
}

TEST_F(Mistakes, WithTheHandlesOfAnotherContext) {
    const auto expect_foreign = [&](auto destroy, auto handle) {
        expect(ask(destroy, handle), GNOMON_STALE_HANDLE, "this context");
    };
    GnomonAlphaMask mask{};
    host.tell(gnomon_create_alpha_mask, &mask_desc, &mask);

    // The second is likely to be where the first was.
    GnomonLight former{};
    for (int round = 0; round < 2; ++round) {
        BareHost other;
        other.tell(gnomon_create_alpha_mask, &mask_desc, &mask);
        const GnomonMesh other_mesh = other.add_mesh(geometry_of(roof));
        expect_foreign(gnomon_destroy_alpha_mask, mask);
        expect_foreign(gnomon_destroy_mesh, other_mesh);
        expect_foreign(gnomon_destroy_instance, other.add_instance(other_mesh));
        expect_foreign(gnomon_destroy_light, other.light);
        expect_foreign(gnomon_destroy_camera, other.camera);
        EXPECT_EQ(gnomon_light_index(other.light), 0U);
        EXPECT_EQ(gnomon_camera_index(other.camera), 0U);
        EXPECT_NE(std::exchange(former, other.light).id, other.light.id);
    }
}

// The floor is halfway through every range.
TEST_F(Mistakes, WithAnOrthographicRangeRoundTheEye) {
    const Owned<VkCommandBuffer> commands = device().command_buffer();
    begin(commands.get());
    const GnomonDepthDesc usual = host.depth;
    const auto view = [&](double near, double far, bool reversed, double forward) {
        GnomonDepthDesc depth = usual;
        depth.view_from_world[6] = -forward;
        depth.view_from_world[14] = forward * (near + far) / 2;
        depth.clip_from_view[10] = (reversed ? -forward : forward) / (far - near);
        depth.clip_from_view[14] = (reversed ? far : -near) / (far - near);
        return depth;
    };
    // Each matrix is that of two cameras. The usual one keeps working, and a range that is mostly ahead of the other.
    struct Range {
        double near, far, forward;
        bool reversed, is_clear;
    };
    for (const Range range : {Range{-100, 100, -1, false, true},
                              {-100, 100, -1, true, false},
                              {-100, 100, 1, false, false},
                              {-100, 50, -1, false, false},
                              {-100, 50, -1, true, false},
                              {-100, 10, -1, false, false},
                              {-50, 100, -1, false, true},
                              {-50, 100, -1, true, true},
                              {-0.5, 100, 1, false, true},
                              {-0.5, 100, 1, true, true}}) {
        const bool reversed = range.reversed;
        SCOPED_TRACE(testing::Message() << range.near << " to " << range.far << " along " << range.forward
                                        << (reversed ? ", reversed" : ""));
        host.depth = view(range.near, range.far, reversed, range.forward);
        if (!range.is_clear) {
            const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
            host.tell(gnomon_begin_frame, nullptr, nullptr);
            expect(ask(gnomon_cmd_mark, commands.get(), &mark), GNOMON_BAD_ARGUMENT, "order");
            host.tell(gnomon_discard_frame);
            host.depth.order = reversed ? GNOMON_DEPTH_ORDER_NEAR_IS_1 : GNOMON_DEPTH_ORDER_NEAR_IS_0;
        }
        EXPECT_EQ(percent_differing(host.render(), first, 127), 0);
    }
    host.depth = usual;
}

} // namespace
} // namespace gnomon::tests
