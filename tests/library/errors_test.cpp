// A caller's mistake gets a result code and a sentence that names it, and changes nothing.
#include "mistakes.h"

#include <cmath>

extern "C" GnomonResult build_a_triangle_from_c();

namespace gnomon::tests {
namespace {

TEST(Header, IsUsableFromC) {
    EXPECT_EQ(build_a_triangle_from_c(), GNOMON_OK);
}

TEST(Errors, InAContextsDescription) {
    GnomonContext* context = nullptr;
    const auto create = [&](const GnomonContextDesc* desc) { return attempt(gnomon_create_context, desc, &context); };
    static constexpr GnomonAllocator kEmpty{};
    expect_refused(small_context_desc(), create,
                   {{"frames_in_flight", [](auto& d) { d.frames_in_flight = 0; }},
                    {"frames_in_flight", [](auto& d) { d.frames_in_flight = 1000; }, GNOMON_LIMIT_EXCEEDED},
                    {"get_instance_proc_addr", [](auto& d) { d.get_instance_proc_addr = nullptr; }},
                    {"physical_device", [](auto& d) { d.physical_device = nullptr; }},
                    {"enabled_features", [](auto& d) { d.enabled_features = nullptr; }},
                    {"allocator", [](auto& d) { d.allocator = &kEmpty; }},
                    {"pool_pages", [](auto& d) { d.pool_pages = GNOMON_MIN_POOL_PAGES - 1; }},
                    {"pool_pages", [](auto& d) { d.pool_pages = GNOMON_MAX_POOL_PAGES + 1; }, GNOMON_LIMIT_EXCEEDED},
                    {"work_capacity", [](auto& d) { d.work_capacity = 63; }}});

    GnomonContextDesc desc = small_context_desc();
    GnomonFeatures features = *desc.enabled_features;
    features.vulkan12.bufferDeviceAddress = VK_FALSE;
    desc.enabled_features = &features;
    expect(create(&desc), GNOMON_MISSING_FEATURE, "bufferDeviceAddress");
    EXPECT_EQ(gnomon_create_context(&desc, &context, nullptr), GNOMON_MISSING_FEATURE);
    EXPECT_EQ(context, nullptr);
    expect(attempt(gnomon_discard_frame, context), GNOMON_BAD_ARGUMENT, "context");
    gnomon_destroy_context(context);
}

VKAPI_ATTR void VKAPI_CALL features_without_int64(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
    vkGetPhysicalDeviceFeatures2(physical, features);
    features->features.shaderInt64 = VK_FALSE;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL lesser_driver(VkInstance instance, const char* name) {
    return std::string_view(name) == "vkGetPhysicalDeviceFeatures2"
               ? reinterpret_cast<PFN_vkVoidFunction>(features_without_int64)
               : vkGetInstanceProcAddr(instance, name);
}

TEST(Errors, TheQueryNamesWhatADeviceLacks) {
    const GnomonContextDesc desc = small_context_desc();
    GnomonFeatures features{.size = sizeof features};
    expect(attempt(gnomon_query_features, lesser_driver, desc.instance, desc.physical_device, &features),
           GNOMON_MISSING_FEATURE, "shaderInt64");
    EXPECT_FALSE(features.vulkan12.bufferDeviceAddress);
}

TEST(Errors, InGeometry) {
    static constexpr float kNotFinite[12] = {0, 0, 0, 1, NAN};
    const Mesh roof = roof_mesh({0, 0}, 1);
    GnomonClusters* clusters = nullptr;
    expect_refused(
        geometry_of(roof),
        [&](const GnomonGeometryDesc* desc) { return attempt(gnomon_build_clusters, desc, &clusters); },
        {{"flags", [](auto& d) { d.flags = 1U << 30; }},
         {"positions", [](auto& d) { d.positions = nullptr; }},
         {"positions[1]", [](auto& d) { d.positions = kNotFinite; }},
         {"uvs[2]", [](auto& d) { d.uvs = kNotFinite; }},
         {"alphas[0]", [](auto& d) { d.alphas = kNotFinite + 4; }},
         {"alpha_stride", [](auto& d) { d.alpha_stride = 1; }},
         {"indices", [](auto& d) { d.indices = nullptr; }},
         {"indices[", [](auto& d) { d.vertex_count = 3; }},
         {"index_count", [](auto& d) { d.index_count = 4; }},
         {"index_count", [](auto& d) { d.index_count = 3 * GNOMON_MAX_MESH_TRIANGLES + 3; }, GNOMON_LIMIT_EXCEEDED},
         {"index_size", [](auto& d) { d.index_size = 1; }},
         {"position_stride", [](auto& d) { d.position_stride = 8; }}});
    EXPECT_EQ(clusters, nullptr);
}

TEST_F(Mistakes, InDescriptions) {
    GnomonAlphaMask mask{};
    expect_refused(mask_desc,
                   [&](const GnomonAlphaMaskDesc* desc) { return ask(gnomon_create_alpha_mask, desc, &mask); },
                   {{"width", [](auto& d) { d.width = 0; }},
                    {"height", [](auto& d) { d.height = GNOMON_MAX_IMAGE_SIDE + 1; }, GNOMON_LIMIT_EXCEEDED},
                    {"alpha", [](auto& d) { d.alpha = nullptr; }},
                    {"filter", [](auto& d) { set_unknown(d.filter); }},
                    {"wrap_v", [](auto& d) { set_unknown(d.wrap_v); }}});

    host.tell(gnomon_create_alpha_mask, &mask_desc, &mask);
    GnomonGeometryDesc without_uvs = geometry_of(roof);
    without_uvs.uvs = nullptr;
    GnomonMesh made{};
    expect_refused(
        GnomonMeshDesc{.size = sizeof(GnomonMeshDesc), .clusters = host.build(without_uvs), .alpha_mask = mask},
        [&](const GnomonMeshDesc* desc) { return ask(gnomon_create_mesh, desc, &made); },
        {{"uvs", [](auto&) {}}, {"clusters", [](auto& d) { d.clusters = nullptr; }}, {"alpha_cutoff", [](auto& d) {
                                                                                          d.alpha_cutoff = NAN;
                                                                                      }}});

    const GnomonInstanceDesc hidden{.size = sizeof hidden, .flags = GNOMON_INSTANCE_HIDDEN, .mesh = mesh};
    expect_refused(hidden, [&](const GnomonInstanceDesc* desc) { return ask(gnomon_update_instance, instance, desc); },
                   {{"mesh", [](auto& d) { d.mesh = {}; }},
                    {"flags", [](auto& d) { d.flags |= 1U << 30; }},
                    {"mobility", [](auto& d) { set_unknown(d.mobility); }},
                    {"world_from_object[5]", [](auto& d) { d.world_from_object[5] = NAN; }},
                    {"world_from_object", [](auto& d) { d.world_from_object[3] = 1; }}});
    const double infinite[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, INFINITY, 0, 0, 1};
    expect(ask(gnomon_move_instance, instance, infinite), GNOMON_BAD_ARGUMENT, "world_from_object[12]");
    expect(ask(gnomon_move_instance, instance, nullptr), GNOMON_BAD_ARGUMENT, "world_from_object");
    expect(ask(gnomon_create_instance, &hidden, nullptr), GNOMON_BAD_ARGUMENT, "instance");
    expect(ask(gnomon_deform_instance, instance, 64U, 0U), GNOMON_BAD_ARGUMENT, "GNOMON_GEOMETRY_DEFORMS");
    expect(ask(gnomon_deform_instance, instance, 66U, 0U), GNOMON_BAD_ARGUMENT, "positions");
    expect(ask(gnomon_deform_instance, instance, 64U, 8U), GNOMON_BAD_ARGUMENT, "stride");

    const auto update = [&](const GnomonLightDesc* desc) { return ask(gnomon_update_light, host.light, desc); };
    expect_refused(host.sun, update,
                   {{"direction", [](auto& d) { d.direction[1] = 0; }},
                    {"direction[0]", [](auto& d) { d.direction[0] = NAN; }},
                    {"position[2]", [](auto& d) { d.position[2] = INFINITY; }},
                    {"type", [](auto& d) { set_unknown(d.type); }},
                    {"technique", [](auto& d) { set_unknown(d.technique); }},
                    {"resolution_bias", [](auto& d) { d.resolution_bias = 9; }}});
}

TEST_F(Mistakes, WithHandles) {
    GnomonAlphaMask mask{};
    host.tell(gnomon_create_alpha_mask, &mask_desc, &mask);
    const GnomonMesh masked = host.add_mesh(geometry_of(roof_mesh({-2, -2}, 1)), mask);
    const GnomonInstance passing = host.add_instance(masked);
    expect(ask(gnomon_destroy_alpha_mask, mask), GNOMON_WRONG_ORDER, "meshes");
    expect(ask(gnomon_destroy_mesh, masked), GNOMON_WRONG_ORDER, "instances");
    host.tell(gnomon_destroy_instance, passing);
    host.tell(gnomon_destroy_mesh, masked);
    host.tell(gnomon_destroy_alpha_mask, mask);

    // Newcomers take the places of those that went.
    const GnomonLight light = host.light;
    const GnomonCamera camera = host.camera;
    host.tell(gnomon_destroy_light, light);
    host.tell(gnomon_destroy_camera, camera);
    host.tell(gnomon_create_light, &host.sun, &host.light);
    host.tell(gnomon_create_camera, &host.camera);
    host.add_instance(host.add_mesh(geometry_of(roof)));

    const GnomonInstanceDesc of_stale_mesh{.size = sizeof of_stale_mesh, .mesh = masked};
    expect(ask(gnomon_update_instance, instance, &of_stale_mesh), GNOMON_STALE_HANDLE, "mesh");
    expect(ask(gnomon_destroy_instance, passing), GNOMON_STALE_HANDLE, "instance");
    expect(ask(gnomon_deform_instance, passing, 0U, 0U), GNOMON_STALE_HANDLE, "instance");
    expect(ask(gnomon_destroy_mesh, masked), GNOMON_STALE_HANDLE, "mesh");
    expect(ask(gnomon_destroy_alpha_mask, mask), GNOMON_STALE_HANDLE, "mask");
    expect(ask(gnomon_update_light, light, &host.sun), GNOMON_STALE_HANDLE, "light");
    expect(ask(gnomon_destroy_camera, camera), GNOMON_STALE_HANDLE, "camera");
    expect(ask(gnomon_destroy_light, GnomonLight{~uint64_t{0}}), GNOMON_STALE_HANDLE, "light");
    expect(ask(gnomon_destroy_instance, GnomonInstance{}), GNOMON_BAD_ARGUMENT, "instance");

    // A device with small buffers has a lower limit than the header's.
    std::vector<GnomonCamera> cameras;
    GnomonCamera next{};
    while (ask(gnomon_create_camera, &next).result == GNOMON_OK) {
        cameras.push_back(next);
        ASSERT_LT(cameras.size(), size_t{GNOMON_MAX_SUN_MAPS});
    }
    EXPECT_GT(cameras.size(), size_t{GNOMON_MAX_SUN_MAPS / 2});
    GnomonLight second_sun{};
    expect(ask(gnomon_create_camera, &next), GNOMON_LIMIT_EXCEEDED, "cameras");
    expect(ask(gnomon_create_light, &host.sun, &second_sun), GNOMON_LIMIT_EXCEEDED, "suns");
    for (const GnomonCamera extra : cameras) host.tell(gnomon_destroy_camera, extra);
}

TEST_F(Mistakes, InAFrame) {
    const Owned<VkCommandBuffer> owner = device().command_buffer();
    VkCommandBuffer commands = owner.get();
    begin(commands);
    VkImageView view = host.mask_view();
    const GnomonMarkDesc mark{.size = sizeof mark, .camera = host.camera, .depth = &host.depth};
    const GnomonResolveDesc resolve{
        .size = sizeof resolve, .light_count = 1, .camera = host.camera, .lights = &host.light, .masks = &view};
    const auto try_mark = [&](const GnomonMarkDesc* desc) { return ask(gnomon_cmd_mark, commands, desc); };
    const auto try_resolve = [&](const GnomonResolveDesc* desc) { return ask(gnomon_cmd_resolve, commands, desc); };
    const auto try_depth = [&](const GnomonDepthDesc* depth) {
        const GnomonMarkDesc desc{.size = sizeof desc, .camera = host.camera, .depth = depth};
        return try_mark(&desc);
    };

    GnomonCamera idle{}, late{};
    host.tell(gnomon_create_camera, &idle);
    const GnomonFrameDesc unknown_flag{.size = sizeof unknown_flag, .flags = 1U << 30};
    expect(ask(gnomon_begin_frame, &unknown_flag, nullptr), GNOMON_BAD_ARGUMENT, "flags");
    uint64_t number = 0;
    host.tell(gnomon_begin_frame, nullptr, &number);
    expect(ask(gnomon_begin_frame, nullptr, nullptr), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    expect(try_resolve(&resolve), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    expect(ask(gnomon_cmd_mark, nullptr, &mark), GNOMON_BAD_ARGUMENT, "commands");
    expect_refused(mark, try_mark,
                   {{"stride", [](auto& d) { d.stride = 3; }}, {"camera", [](auto& d) { d.camera = {}; }}});
    expect_refused(host.depth, try_depth,
                   {{"view_from_world[13]", [](auto& d) { d.view_from_world[13] = NAN; }},
                    {"view_from_world", [](auto& d) { d.view_from_world[0] = 0; }},
                    {"clip_from_view[0]", [](auto& d) { d.clip_from_view[0] = NAN; }},
                    {"clip_from_view", [](auto& d) { d.clip_from_view[10] = 0; }},
                    {"jitter", [](auto& d) { d.jitter[1] = NAN; }},
                    {"viewport", [](auto& d) { d.viewport.width = 0; }},
                    {"viewport", [](auto& d) { d.viewport.x = 0.5; }},
                    {"viewport", [](auto& d) { d.viewport.height = -1; }},
                    {"viewport", [](auto& d) { d.viewport.minDepth = d.viewport.maxDepth = 1; }},
                    {"order", [](auto& d) { set_unknown(d.order); }},
                    {"format", [](auto& d) { d.format = VK_FORMAT_R8_UNORM; }},
                    {"depth.samples", [](auto& d) { d.samples = 3; }},
                    {"depth.samples", [](auto& d) { d.samples = 16; }}});
    host.tell(gnomon_create_camera, &late);
    const GnomonMarkDesc mark_late{.size = sizeof mark_late, .camera = late, .depth = &host.depth};
    expect(try_mark(&mark_late), GNOMON_WRONG_ORDER, "camera");

    host.tell(gnomon_cmd_mark, commands, &mark);
    expect(try_mark(&mark), GNOMON_WRONG_ORDER, "already");
    host.tell(gnomon_cmd_draw, commands);
    expect(ask(gnomon_cmd_draw, commands), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    expect(try_mark(&mark), GNOMON_WRONG_ORDER, "gnomon_cmd_draw");
    expect_refused(resolve, try_resolve,
                   {{"lights", [](auto& d) { d.lights = nullptr; }},
                    {"masks", [](auto& d) { d.masks = nullptr; }},
                    {"flags", [](auto& d) { d.flags = 4; }},
                    {"normal_encoding", [](auto& d) { set_unknown(d.normal_encoding); }}});
    GnomonResolveDesc unmarked = resolve;
    unmarked.camera = idle;
    expect(try_resolve(&unmarked), GNOMON_WRONG_ORDER, "not marked");

    GnomonStatistics statistics{.size = sizeof statistics};
    expect(ask(gnomon_get_statistics, number, &statistics), GNOMON_NOT_READY, "frame_number");
    expect(ask(gnomon_get_statistics, number + 1, &statistics), GNOMON_BAD_ARGUMENT, "frame_number");
    host.tell(gnomon_discard_frame);
    expect(ask(gnomon_discard_frame), GNOMON_WRONG_ORDER, "no frame");
    expect(ask(gnomon_cmd_draw, commands), GNOMON_WRONG_ORDER, "gnomon_begin_frame");
    host.render();
    EXPECT_EQ(host.frame_number, number);
}

} // namespace
} // namespace gnomon::tests
