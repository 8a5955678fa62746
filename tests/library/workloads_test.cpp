// Getting a context ready for its frames: pipelines, estimates of memory, the pool's size and the device's limits.
#include "faults.h"
#include "internals.h"
#include "lesser_device.h"
#include "mistakes.h"

#include <atomic>
#include <future>

namespace gnomon::tests {
namespace {

std::atomic<int> pipelines_made = 0;

VKAPI_ATTR VkResult VKAPI_CALL make_empty_module(VkDevice device, const VkShaderModuleCreateInfo* given,
                                                 const VkAllocationCallbacks* callbacks, VkShaderModule* module) {
    ++pipelines_made;
    return create_empty_shader(device, given, callbacks, module);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function_counting(VkDevice device, const char* name) {
    return std::string_view(name) == "vkCreateShaderModule" ? reinterpret_cast<PFN_vkVoidFunction>(make_empty_module)
                                                            : vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL function_counting(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetDeviceProcAddr"
               ? reinterpret_cast<PFN_vkVoidFunction>(device_function_counting)
               : vkGetInstanceProcAddr(instance, name);
}

GnomonContextDesc counting_context_desc() {
    GnomonContextDesc desc = small_context_desc();
    desc.get_instance_proc_addr = function_counting;
    return desc;
}

constexpr GnomonCascadeDesc kSmallCascades{.size = sizeof kSmallCascades, .count = 2, .resolution = 256};

std::vector<GnomonLightDesc> every_kind_of_light() {
    std::vector<GnomonLightDesc> lights;
    for (const float size : {0.F, 0.05F}) {
        for (const GnomonTechnique technique :
             {GNOMON_TECHNIQUE_VIRTUAL, GNOMON_TECHNIQUE_CASCADES, GNOMON_TECHNIQUE_VARIANCE}) {
            lights.push_back({.size = sizeof(GnomonLightDesc),
                              .direction = {0, -1, 0},
                              .technique = technique,
                              .angular_diameter = size,
                              .cascades = &kSmallCascades});
        }
        lights.push_back({.size = sizeof(GnomonLightDesc), .type = GNOMON_LIGHT_POINT, .radius = size});
    }
    return lights;
}

GnomonWorkloadDesc workload_of(std::span<const GnomonLightDesc> lights, uint32_t samples = 1) {
    return {.size = sizeof(GnomonWorkloadDesc),
            .light_count = static_cast<uint32_t>(lights.size()),
            .lights = lights.data(),
            .samples = samples,
            .width = 1920,
            .height = 1080};
}

// Records every call that a frame can have, for each camera and each light, and submits none.
uint64_t rehearse_frame(BareHost& host, std::span<const GnomonCamera> cameras, std::span<const GnomonLight> lights) {
    const Owned<VkCommandBuffer> buffer = device().command_buffer();
    VkCommandBuffer commands = buffer.get();
    const std::vector masks(lights.size(), host.mask_view());
    begin(commands);
    host.tell(gnomon_begin_frame, &host.frame, &host.frame_number);
    for (const GnomonCamera camera : cameras) {
        const GnomonMarkDesc mark{.size = sizeof mark, .camera = camera, .depth = &host.depth};
        host.tell(gnomon_cmd_mark, commands, &mark);
    }
    const GnomonPointsDesc points{.size = sizeof points, .count = 1, .camera = cameras[0], .positions = 256};
    host.tell(gnomon_cmd_mark_points, commands, &points);
    host.tell(gnomon_cmd_draw, commands);
    host.tell(gnomon_cmd_resolve_points, commands, &points, lights[0], VkDeviceAddress{256});
    for (const GnomonCamera camera : cameras.first(host.depth.view ? cameras.size() : 0)) {
        const GnomonResolveDesc resolve{.size = sizeof resolve,
                                        .light_count = static_cast<uint32_t>(lights.size()),
                                        .camera = camera,
                                        .lights = lights.data(),
                                        .masks = masks.data(),
                                        .normals = host.depth.view,
                                        .normal_encoding = host.normal_encoding,
                                        .local_mask = masks[0]};
        host.tell(gnomon_cmd_resolve, commands, &resolve);
        const GnomonDebugDesc debug{.size = sizeof debug, .camera = camera, .light = lights[0], .picture = masks[0]};
        host.tell(gnomon_cmd_debug, commands, &debug);
    }
    const uint64_t bytes = bytes_held(host.context);
    host.tell(gnomon_discard_frame);
    return bytes;
}

TEST(Workloads, OnceItsPipelinesAreMadeNoCallMakesAny) {
    const std::vector<GnomonLightDesc> kinds = every_kind_of_light();
    const std::vector<float> alphas(4, 1);
    const Mesh roof = roof_mesh({0, 0}, 2);
    for (size_t first = 0; first < kinds.size(); ++first) {
        BareHost host(counting_context_desc());
        const GnomonLightDesc pair[] = {kinds[first], kinds[(first + kinds.size() / 2) % kinds.size()]};
        const GnomonWorkloadDesc workload = workload_of(pair, 4);
        host.tell(gnomon_create_pipelines, &workload);
        const int made = pipelines_made;

        std::vector lights{host.light};
        const auto use_every_depth = [&] {
            const GnomonDepthDesc whole = host.depth;
            for (const uint32_t samples : {1, 4, 0}) {
                host.depth.samples = samples;
                if (samples == 0) host.depth.view = VK_NULL_HANDLE;
                rehearse_frame(host, {&host.camera, 1}, lights);
            }
            host.depth = whole;
        };
        host.tell(gnomon_update_light, host.light, &pair[0]);
        use_every_depth();
        host.tell(gnomon_create_light, &pair[1], &lights.emplace_back());
        GnomonGeometryDesc geometry = geometry_of(roof, GNOMON_GEOMETRY_DEFORMS);
        const GnomonInstance deformed = host.add_instance(host.add_mesh(geometry));
        host.tell(gnomon_deform_instance, deformed, VkDeviceAddress{256}, 0U);
        use_every_depth();
        host.normal_encoding = GNOMON_NORMALS_OCTAHEDRAL;
        geometry.alphas = alphas.data();
        host.add_instance(host.add_mesh(geometry));
        use_every_depth();
        host.tell(gnomon_destroy_instance, deformed);
        use_every_depth();
        EXPECT_EQ(pipelines_made, made) << first;
    }
}

TEST(Workloads, ThreadsShareThePipelinesOutWhileFramesGoOn) {
    const std::vector<GnomonLightDesc> kinds = every_kind_of_light();
    const GnomonWorkloadDesc workload = workload_of(kinds);
    const auto count_made = [&](size_t threads) {
        BareHost host(counting_context_desc());
        const int before = pipelines_made;
        std::vector<std::future<void>> jobs(threads);
        for (std::future<void>& job : jobs)
            job = std::async(std::launch::async, [&] { host.tell(gnomon_create_pipelines, &workload); });
        rehearse_frame(host, {&host.camera, 1}, {&host.light, 1});
        for (std::future<void>& job : jobs) job.get();
        return pipelines_made - before;
    };
    const int alone = count_made(1);
    EXPECT_GT(alone, 100);
    EXPECT_EQ(count_made(6), alone);
}

TEST(Workloads, TheEstimateOfMemoryIsWhatAFrameHolds) {
    const std::vector<GnomonLightDesc> kinds = every_kind_of_light();
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
        const std::vector lights(kinds[kind].type == GNOMON_LIGHT_SUN ? 1 : 300, kinds[kind]);
        GnomonWorkloadDesc workload = workload_of(lights, kind % 3 == 0 ? 4 : 1);
        workload.camera_count = 1 + kind % 2;
        workload.instance_count = kind == 0 ? 20000 : 0;
        const GnomonContextDesc desc = counting_context_desc();
        uint64_t estimate = 0;
        call(gnomon_estimate_memory, &desc, &workload, &estimate);

        BareHost host(desc);
        host.depth.samples = workload.samples;
        host.depth.viewport = {0, 0, 1920, 1080};
        std::vector handles(lights.size(), host.light);
        std::vector cameras(workload.camera_count, host.camera);
        host.tell(gnomon_update_light, host.light, lights.data());
        for (GnomonLight& light : std::span(handles).subspan(1)) host.tell(gnomon_create_light, lights.data(), &light);
        for (GnomonCamera& camera : std::span(cameras).subspan(1)) host.tell(gnomon_create_camera, &camera);
        const uint64_t without_mesh = bytes_held(host.context);
        const GnomonMesh mesh =
            workload.instance_count != 0 ? host.add_mesh(geometry_of(roof_mesh({0, 0}, 1))) : GnomonMesh{};
        const uint64_t mesh_bytes = bytes_held(host.context) - without_mesh;
        for (uint32_t i = 0; i < workload.instance_count; ++i) host.add_instance(mesh);
        const auto held = static_cast<double>(rehearse_frame(host, cameras, handles) - mesh_bytes);
        EXPECT_NEAR(static_cast<double>(estimate) / held, 1, 0.03) << kind;
    }
}

TEST(Workloads, AnEstimateAllocatesNothingAndMeetsTheErrorsThatAContextWould) {
    LesserDevice lesser;
    GnomonContextDesc desc = LesserDevice::context_desc();
    const GnomonWorkloadDesc workload = workload_of({});
    const GnomonLightDesc sun{.size = sizeof sun, .direction = {0, -1, 0}};
    const GnomonWorkloadDesc sunny = workload_of({&sun, 1});
    uint64_t bytes = 0;
    lesser.gpu.taken_by_others = lesser.gpu.size;
    call(gnomon_estimate_memory, &desc, &sunny, &bytes);
    EXPECT_GT(bytes, lesser.gpu.size / 2);
    desc.pool_pages = 8192;
    expect(attempt(gnomon_estimate_memory, &desc, &sunny, &bytes), GNOMON_OUT_OF_MEMORY, "pool_pages");
    call(gnomon_estimate_memory, &desc, &workload, &bytes);
    EXPECT_LT(bytes, 32 * kMebibyte);
}

TEST_F(Mistakes, InWorkloads) {
    const GnomonContextDesc desc = small_context_desc();
    const GnomonLightDesc nowhere{.size = sizeof nowhere};
    uint64_t bytes = 0;
    const auto estimate = [&](const GnomonWorkloadDesc* workload) {
        return attempt(gnomon_estimate_memory, &desc, workload, &bytes);
    };
    expect_refused(workload_of({&host.sun, 1}), estimate,
                   {{"lights", [](auto& d) { d.lights = nullptr; }},
                    {"omissions", [](auto& d) { d.omissions = 1 << 20; }},
                    {"samples", [](auto& d) { d.samples = 5; }},
                    {"width", [](auto& d) { d.width = 0; }},
                    {"camera_count", [](auto& d) { d.camera_count = 65; }, GNOMON_LIMIT_EXCEEDED}});
    const GnomonWorkloadDesc unlit = workload_of({&nowhere, 1});
    expect(ask(gnomon_create_pipelines, &unlit), GNOMON_BAD_ARGUMENT, "direction");
    expect(ask(gnomon_resize_pool, 1U), GNOMON_BAD_ARGUMENT, "pool_pages");
    expect(ask(gnomon_resize_pool, 1U << 20), GNOMON_LIMIT_EXCEEDED, "pool_pages");
    expect(ask(gnomon_get_limits, static_cast<GnomonLimits*>(nullptr)), GNOMON_BAD_ARGUMENT, "limits");
    const GnomonPointsDesc points{.size = sizeof points, .count = 1, .camera = host.camera, .positions = 256};
    const auto resolve = [&](GnomonLight light, VkDeviceAddress address) {
        return ask(gnomon_cmd_resolve_points, VkCommandBuffer{}, &points, light, address);
    };
    expect(resolve(host.light, 0), GNOMON_BAD_ARGUMENT, "visibilities");
    expect(resolve(host.light, 258), GNOMON_BAD_ARGUMENT, "visibilities");
    expect(resolve({host.light.id + 1}, 256), GNOMON_STALE_HANDLE, "light");
}

TEST(Workloads, TheLimitsAreTheMostThatIsAccepted) {
    for (const uint32_t pool_pages : {16, 4096}) {
        GnomonContextDesc desc = counting_context_desc();
        desc.pool_pages = pool_pages;
        BareHost host(desc);
        GnomonLimits limits{.size = sizeof limits};
        host.tell(gnomon_get_limits, &limits);
        EXPECT_EQ(limits.pool_pages, pool_pages);
        GnomonCamera camera{};
        for (uint32_t i = 1; i < limits.max_virtual_sun_maps; ++i) host.tell(gnomon_create_camera, &camera);
        expect(attempt(gnomon_create_camera, host.context, &camera), GNOMON_LIMIT_EXCEEDED, "cameras");
        if (pool_pages != 16) expect(attempt(gnomon_resize_pool, host.context, 16U), GNOMON_LIMIT_EXCEEDED, "at least");

        host.tell(gnomon_resize_pool, limits.max_pool_pages);
        expect(attempt(gnomon_resize_pool, host.context, limits.max_pool_pages + 1), GNOMON_LIMIT_EXCEEDED,
               "pool_pages");
        GnomonWorkloadDesc workload = workload_of({&host.sun, 1});
        uint64_t bytes = 0;
        desc.pool_pages = limits.max_pool_pages;
        workload.instance_count = limits.max_instances;
        EXPECT_EQ(gnomon_estimate_memory(&desc, &workload, &bytes, nullptr), GNOMON_OK);
        ++workload.instance_count;
        expect(attempt(gnomon_estimate_memory, &desc, &workload, &bytes), GNOMON_LIMIT_EXCEEDED, "instance_count");
    }
}

TEST(Pool, CanBeResizedWithFramesInFlight) {
    const auto fresh = [](uint32_t pages) { return Rig(yard(), {.pool_pages = pages}).render(); };
    Rig rig(yard(), {.frames_in_flight = 3, .pool_pages = 256});
    const uint32_t sizes[] = {256, 16, 512, 16, 256, 256};
    std::vector<FrameResult> results;
    for (const uint32_t pages : sizes) {
        call(gnomon_resize_pool, rig.renderer.context(), pages);
        if (std::optional<FrameResult> result = rig.renderer.submit(rig.frame)) results.push_back(*result);
    }
    std::ranges::move(rig.renderer.finish(), std::back_inserter(results));
    ASSERT_EQ(results.size(), std::size(sizes));
    for (size_t i = 0; i < results.size(); ++i) {
        EXPECT_EQ(results[i].statistics.pool_pages_used + results[i].statistics.pool_pages_free, sizes[i]);
        EXPECT_EQ(percent_differing(results[i].shots[0].masks[0], fresh(sizes[i])), 0) << i;
    }
    EXPECT_GT(results[1].statistics.pages_degraded, 0U);
    EXPECT_EQ(results.back().statistics.pages_drawn, 0U);

    const uint64_t roomy = results.back().statistics.gpu_bytes;
    call(gnomon_resize_pool, rig.renderer.context(), 16U);
    for (int frame = 0; frame < 4; ++frame) rig.render();
    EXPECT_LT(rig.statistics().gpu_bytes, roomy - 240 * uint64_t{65536});
}

} // namespace
} // namespace gnomon::tests
