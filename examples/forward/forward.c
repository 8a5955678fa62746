/* A forward renderer with MSAA, which shades in HLSL: a skinned box leans over the ground. Its clusters are built by
 * the first run and loaded by later ones. It writes forward.ppm, and checks the shadows in it against rays. */
#include "../minimal/common.h"

typedef struct {
    float clip_from_world[16];
    float centre[3];
    uint32_t camera_index;
    float half_size[3];
    uint32_t sun_index;
    float toward_sun[3];
    float lean;
} Draw;

static const VkSampleCountFlagBits kSamples = VK_SAMPLE_COUNT_4_BIT;
static const Box kBoxes[] = {{{0, -1, 0}, {8, 1, 8}, 0}, {{-1, 1.2F, -1}, {0.4F, 1.2F, 0.4F}, 4}};

/* A box's foot follows its first joint, and its top the second. */
static const uint8_t kJoints[8][4] = {{0}, {0}, {1}, {1}, {0}, {0}, {1}, {1}};
static const float kWeights[8][4] = {{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}};

static GnomonLight sun;
static GnomonCamera camera;

static GnomonClusters* load_or_build(const char* name) {
    static char bytes[4096];
    GnomonClusters* clusters;
    FILE* file = fopen(name, "rb");
    size_t count = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file) fclose(file);
    if (gnomon_load_clusters(bytes, count, &clusters, &error) == GNOMON_OK) return clusters;

    printf("building %s\n", name);
    const GnomonGeometryDesc geometry = {sizeof geometry, .vertex_count = 8, .positions = kCorners,
        .index_count = COUNT(kIndices), .indices = kIndices, .joints = kJoints, .weights = kWeights, .joint_count = 2,
        .joint_size = 1};
    GNOMON(gnomon_build_clusters(&geometry, &clusters, &error));
    count = sizeof bytes;
    GNOMON(gnomon_save_clusters(clusters, bytes, &count, &error));
    file = fopen(name, "wb");
    require(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0, "cannot save the clusters");
    return clusters;
}

static void describe_scene(void) {
    GnomonClusters* clusters = load_or_build("box.clusters");
    GnomonMesh mesh;
    GNOMON(gnomon_create_mesh(context, &(GnomonMeshDesc){sizeof(GnomonMeshDesc), .clusters = clusters}, &mesh, &error));
    gnomon_free_clusters(clusters);
    for (uint32_t i = 0; i < COUNT(kBoxes); ++i) {
        GnomonInstanceDesc desc = describe_box(&kBoxes[i], mesh);
        desc.first_joint = 2 * i;
        GNOMON(gnomon_create_instance(context, &desc, &(GnomonInstance){0}, &error));
    }
    const GnomonLightDesc light = {sizeof light, .direction = {-kTowardSun[0], -kTowardSun[1], -kTowardSun[2]}};
    GNOMON(gnomon_create_light(context, &light, &sun, &error));
    GNOMON(gnomon_create_camera(context, &camera, &error));
}

static GnomonFrameDesc pose_joints(void) {
    float matrices[2 * COUNT(kBoxes)][16] = {{0}};
    for (size_t i = 0; i < COUNT(matrices); ++i) {
        matrices[i][0] = matrices[i][5] = matrices[i][10] = matrices[i][15] = 1;
        matrices[i][12] = i % 2 == 1 ? kBoxes[i / 2].lean : 0;
    }
    return (GnomonFrameDesc){sizeof(GnomonFrameDesc), .joint_matrix_count = COUNT(matrices),
        .joint_matrices = create_buffer(0, sizeof matrices, matrices).address};
}

static void draw_boxes(VkCommandBuffer commands, uint32_t colors) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, create_pipeline(colors, kSamples));
    Draw draw = {.camera_index = gnomon_camera_index(camera), .sun_index = gnomon_light_index(sun)};
    for (int i = 0; i < 16; ++i) draw.clip_from_world[i] = (float)clip_from_world(i / 4, i % 4);
    memcpy(draw.toward_sun, kTowardSun, sizeof kTowardSun);
    for (const Box* box = kBoxes; box != kBoxes + COUNT(kBoxes); ++box) {
        memcpy(draw.centre, box->centre, sizeof draw.centre);
        memcpy(draw.half_size, box->half_size, sizeof draw.half_size);
        draw.lean = box->lean;
        vkCmdPushConstants(commands, layout, kStages, 0, sizeof draw, &draw);
        vkCmdDrawIndexed(commands, COUNT(kIndices), 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
}

int main(int argc, char** argv) {
    create_device_and_context(argc, argv);
    describe_scene();
    const VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const Image depth = create_image(
        VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, kSamples);
    const Image color = create_image(kColorFormat, drawn, kSamples);
    const Image picture = create_image(kColorFormat, drawn | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_SAMPLE_COUNT_1_BIT);
    VkDescriptorSetLayout set_layout;
    GNOMON(gnomon_get_set_layout(context, &set_layout, &error));
    create_layout(1, &set_layout, sizeof(Draw));

    VkCommandBuffer commands = begin_commands();
    begin_pass(commands, &depth, NULL, NULL);
    draw_boxes(commands, 0);
    barrier(commands, &depth, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);

    const GnomonFrameDesc frame = pose_joints();
    const GnomonDepthDesc seen = describe_depth(&depth, kSamples);
    const GnomonMarkDesc mark = {sizeof mark, .camera = camera, .depth = &seen};
    VkDescriptorSet set;
    GNOMON(gnomon_begin_frame(context, &frame, NULL, &error));
    GNOMON(gnomon_cmd_mark(context, commands, &mark, &error));
    GNOMON(gnomon_cmd_draw(context, commands, &error));
    GNOMON(gnomon_get_set(context, &set, &error));

    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
    begin_pass(commands, &depth, &color, &picture);
    draw_boxes(commands, 1);

    printf("forward.ppm: ");
    check_ground(finish(commands, &picture, "forward.ppm"), kBoxes, COUNT(kBoxes), NULL);
    destroy_all();
    return 0;
}
