/* A whole Vulkan host for Gnomon: boxes under a sun and a lamp. It writes minimal.ppm, and checks the shadows in it
 * against rays. With --validate it runs under Vulkan's validation layer. docs/integration.md explains each step. */
#include "common.h"

typedef struct {
    float clip_from_world[16];
    float centre[3];
    uint32_t camera_index;
    float half_size[3];
    uint32_t lamp_index;
    float toward_sun[4];
    float lamp[4];
} Draw;

static const Box kBoxes[] = {{{0, -1, 0}, {8, 1, 8}, 0}, /* the ground */
    {{-2, 1, 0}, {0.3F, 1, 0.3F}, 0}, {{0, 1, 0}, {0.3F, 1, 0.3F}, 0}, {{-1, 2.2F, 0}, {1.6F, 0.2F, 0.5F}, 0},
    {{2, 0.5F, 1.5F}, {0.5F, 0.5F, 0.5F}, 0}};
static const float kLamp[3] = {3.5F, 3.5F, 3};

static Image depth, mask, color;
static VkDescriptorSetLayout mask_layout;
static VkDescriptorPool descriptors;
static VkDescriptorSet mask_set;
static GnomonLight sun, lamp;
static GnomonCamera camera;

static void describe_scene(void) {
    const GnomonGeometryDesc geometry = {sizeof geometry, .vertex_count = COUNT(kCorners) / 3, .positions = kCorners,
        .index_count = COUNT(kIndices), .indices = kIndices};
    GnomonClusters* clusters;
    GNOMON(gnomon_build_clusters(&geometry, &clusters, &error));
    const GnomonMeshDesc mesh_desc = {sizeof mesh_desc, .clusters = clusters};
    GnomonMesh mesh;
    GNOMON(gnomon_create_mesh(context, &mesh_desc, &mesh, &error));
    gnomon_free_clusters(clusters);

    for (const Box* box = kBoxes; box != kBoxes + COUNT(kBoxes); ++box) {
        const GnomonInstanceDesc desc = describe_box(box, mesh);
        GnomonInstance caster;
        GNOMON(gnomon_create_instance(context, &desc, &caster, &error));
    }

    const GnomonLightDesc sun_desc = {sizeof sun_desc, .direction = {-kTowardSun[0], -kTowardSun[1], -kTowardSun[2]}};
    const GnomonLightDesc lamp_desc = {
        sizeof lamp_desc, GNOMON_LIGHT_POINT, .position = {kLamp[0], kLamp[1], kLamp[2]}};
    GNOMON(gnomon_create_light(context, &sun_desc, &sun, &error));
    GNOMON(gnomon_create_light(context, &lamp_desc, &lamp, &error));
    GNOMON(gnomon_create_camera(context, &camera, &error));
}

static void create_resources(void) {
    const VkSampleCountFlagBits one_sample = VK_SAMPLE_COUNT_1_BIT;
    depth = create_image(
        VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, one_sample);
    mask = create_image(VK_FORMAT_R32_SFLOAT, VK_IMAGE_USAGE_STORAGE_BIT, one_sample);
    color =
        create_image(kColorFormat, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, one_sample);

    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1, .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, kStages, NULL}};
    VULKAN(vkCreateDescriptorSetLayout(device, &set_info, NULL, &mask_layout));
    const VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
        .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VULKAN(vkCreateDescriptorPool(device, &pool_info, NULL, &descriptors));
    const VkDescriptorSetAllocateInfo one = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, descriptors, 1, &mask_layout};
    VULKAN(vkAllocateDescriptorSets(device, &one, &mask_set));
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = mask_set,
        .descriptorCount = 1, .descriptorType = type,
        .pImageInfo = &(VkDescriptorImageInfo){VK_NULL_HANDLE, mask.view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    VkDescriptorSetLayout sets[2] = {mask_layout};
    GNOMON(gnomon_get_set_layout(context, &sets[1], &error));
    create_layout(2, sets, sizeof(Draw));
}

static void draw_boxes(VkCommandBuffer commands, const Image* target) {
    begin_pass(commands, &depth, target, NULL);
    vkCmdBindPipeline(
        commands, VK_PIPELINE_BIND_POINT_GRAPHICS, create_pipeline(target != NULL, VK_SAMPLE_COUNT_1_BIT));
    Draw draw = {.camera_index = gnomon_camera_index(camera), .lamp_index = gnomon_light_index(lamp)};
    for (int i = 0; i < 16; ++i) draw.clip_from_world[i] = (float)clip_from_world(i / 4, i % 4);
    memcpy(draw.toward_sun, kTowardSun, sizeof kTowardSun);
    memcpy(draw.lamp, kLamp, sizeof kLamp);
    for (const Box* box = kBoxes; box != kBoxes + COUNT(kBoxes); ++box) {
        memcpy(draw.centre, box->centre, sizeof draw.centre);
        memcpy(draw.half_size, box->half_size, sizeof draw.half_size);
        vkCmdPushConstants(commands, layout, kStages, 0, sizeof draw, &draw);
        vkCmdDrawIndexed(commands, COUNT(kIndices), 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
}

static void record_frame(VkCommandBuffer commands) {
    draw_boxes(commands, NULL);
    barrier(commands, &depth, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);

    GNOMON(gnomon_begin_frame(context, NULL, NULL, &error));
    const GnomonDepthDesc seen = describe_depth(&depth, VK_SAMPLE_COUNT_1_BIT);
    const GnomonMarkDesc mark = {sizeof mark, .camera = camera, .depth = &seen};
    GNOMON(gnomon_cmd_mark(context, commands, &mark, &error));
    GNOMON(gnomon_cmd_draw(context, commands, &error));

    barrier(commands, &mask, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    const GnomonResolveDesc resolve = {
        sizeof resolve, .camera = camera, .light_count = 1, .lights = &sun, .masks = &mask.view};
    GNOMON(gnomon_cmd_resolve(context, commands, &resolve, &error));
    barrier(commands, &mask, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);

    VkDescriptorSet sets[2] = {mask_set};
    GNOMON(gnomon_get_set(context, &sets[1], &error));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets, 0, NULL);
    draw_boxes(commands, &color);
}

int main(int argc, char** argv) {
    create_device_and_context(argc, argv);
    describe_scene();
    create_resources();
    VkCommandBuffer commands = begin_commands();
    record_frame(commands);
    printf("minimal.ppm: ");
    check_ground(finish(commands, &color, "minimal.ppm"), kBoxes, COUNT(kBoxes), kLamp);
    vkDestroyDescriptorPool(device, descriptors, NULL);
    vkDestroyDescriptorSetLayout(device, mask_layout, NULL);
    destroy_all();
    return 0;
}
