/* A whole Vulkan host for Gnomon: boxes under a sun and a lamp. It writes minimal.ppm, and checks the shadows in it
 * against rays. With --validate it runs under Vulkan's validation layer. docs/integration.md explains each step. */
#include <gnomon/gnomon.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define VULKAN(call) require((call) == VK_SUCCESS, #call)
#define GNOMON(call) require((call) == GNOMON_OK, error.message)

enum { kWidth = 640, kHeight = 400 };

typedef struct {
    float centre[3], half_size[3];
} Box;
typedef struct {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageAspectFlags aspect;
} Image;
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void* bytes;
} Buffer;
typedef struct {
    float clip_from_world[16];
    float centre[3];
    uint32_t camera_index;
    float half_size[3];
    uint32_t lamp_index;
    float toward_sun[4];
    float lamp[4];
} Draw;

static const Box kBoxes[] = {{{0, -1, 0}, {8, 1, 8}}, /* the ground */
    {{-2, 1, 0}, {0.3F, 1, 0.3F}}, {{0, 1, 0}, {0.3F, 1, 0.3F}}, {{-1, 2.2F, 0}, {1.6F, 0.2F, 0.5F}},
    {{2, 0.5F, 1.5F}, {0.5F, 0.5F, 0.5F}}};
static const float kCorners[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const uint32_t kIndices[] = {
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
static const float kTowardSun[3] = {-2, 3, -2};
static const float kLamp[3] = {3.5F, 3.5F, 3};

/* Column by column. The eye looks at the origin through an infinite projection, with depth reversed and Y flipped. */
static const float kEye[3] = {0, 6, 8};
static const double kViewFromWorld[16] = {1, 0, 0, 0, 0, 0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, -10, 1};
static const double kClipFromView[16] = {3.0 * kHeight / kWidth, 0, 0, 0, 0, -3, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0};
static const VkViewport kViewport = {0, 0, kWidth, kHeight, 0, 1};
static const VkRect2D kArea = {{0, 0}, {kWidth, kHeight}};
static const VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
static const VkShaderStageFlags kStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static const uint32_t kVertexCode[] = {
#include "box.vert.words"
};
static const uint32_t kFragmentCode[] = {
#include "box.frag.words"
};

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static uint32_t family;
static Image depth, mask, color;
static Buffer vertices, indices, pixels;
static VkDescriptorSetLayout mask_layout;
static VkDescriptorPool descriptors;
static VkDescriptorSet mask_set;
static VkPipelineLayout layout;
static VkPipeline depth_pipeline, color_pipeline;

static GnomonError error;
static GnomonContext* context;
static GnomonLight sun, lamp;
static GnomonCamera camera;

static void require(int holds, const char* message) {
    if (holds) return;
    fprintf(stderr, "minimal: %s\n", message);
    exit(1);
}

/* Of the device, or with none of the instance. */
static uint32_t has_extension(VkPhysicalDevice owner, const char* name) {
    static VkExtensionProperties offered[1024];
    uint32_t count = COUNT(offered);
    VULKAN(owner ? vkEnumerateDeviceExtensionProperties(owner, NULL, &count, offered)
                 : vkEnumerateInstanceExtensionProperties(NULL, &count, offered));
    while (count != 0 && strcmp(offered[count - 1].extensionName, name) != 0) --count;
    return count != 0;
}

static void create_device_and_context(int validate) {
    /* These two let in drivers that are built on another API, such as MoltenVK. */
    const char* const enumeration = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    const char* const subset = "VK_KHR_portability_subset";
    const uint32_t lists_all = has_extension(NULL, enumeration);
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &hazards, 0, NULL};
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, validate ? &checks : NULL,
        lists_all ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0, &application,
        .enabledLayerCount = validate ? 1 : 0, .ppEnabledLayerNames = &layer, .enabledExtensionCount = lists_all,
        .ppEnabledExtensionNames = &enumeration};
    VULKAN(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &physical_device) >= 0 && count == 1, "no Vulkan device");

    VkQueueFamilyProperties families[16];
    count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    while (family < count && (~families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT))) ++family;
    require(family < count, "no queue can both draw and compute");

    GnomonFeatures features = {sizeof features,
        .vulkan12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features.vulkan13},
        .vulkan13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE}};
    GNOMON(gnomon_query_features(vkGetInstanceProcAddr, instance, physical_device, &features, &error));
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &priority};
    const VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features.vulkan12,
        .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
        .enabledExtensionCount = has_extension(physical_device, subset), .ppEnabledExtensionNames = &subset,
        .pEnabledFeatures = &features.vulkan10};
    VULKAN(vkCreateDevice(physical_device, &device_info, NULL, &device));

    const GnomonContextDesc desc = {sizeof desc, .frames_in_flight = 1, .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = instance, .physical_device = physical_device, .device = device, .enabled_features = &features};
    GNOMON(gnomon_create_context(&desc, &context, &error));
}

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
        const float *s = box->half_size, *c = box->centre;
        const GnomonInstanceDesc desc = {sizeof desc, .mesh = mesh,
            .world_from_object = {s[0], 0, 0, 0, 0, s[1], 0, 0, 0, 0, s[2], 0, c[0], c[1], c[2], 1}};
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

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (~offered.memoryTypes[type].propertyFlags & flags)) ++type;
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory memory;
    VULKAN(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static Image create_image(VkFormat format, VkImageAspectFlags aspect, VkImageUsageFlags usage) {
    Image made = {.aspect = aspect};
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
        .format = format, .extent = {kWidth, kHeight, 1}, .mipLevels = 1, .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT, .usage = usage};
    VULKAN(vkCreateImage(device, &info, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.image, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VULKAN(vkBindImageMemory(device, made.image, made.memory, 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = {aspect, 0, 1, 0, 1}};
    VULKAN(vkCreateImageView(device, &view, NULL, &made.view));
    return made;
}

static Buffer create_buffer(VkBufferUsageFlags usage, size_t size, const void* contents) {
    Buffer made;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VULKAN(vkCreateBuffer(device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    VULKAN(vkMapMemory(device, made.memory, 0, size, 0, &made.bytes));
    if (contents) memcpy(made.bytes, contents, size);
    return made;
}

static void create_resources(void) {
    depth = create_image(VK_FORMAT_D32_SFLOAT, VK_IMAGE_ASPECT_DEPTH_BIT,
        VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    mask = create_image(VK_FORMAT_R32_SFLOAT, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_USAGE_STORAGE_BIT);
    color = create_image(
        kColorFormat, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    vertices = create_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, sizeof kCorners, kCorners);
    indices = create_buffer(VK_BUFFER_USAGE_INDEX_BUFFER_BIT, sizeof kIndices, kIndices);
    pixels = create_buffer(VK_BUFFER_USAGE_TRANSFER_DST_BIT, (size_t)kWidth * kHeight * 4, NULL);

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
    const VkPipelineLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 2, sets, 1,
        &(VkPushConstantRange){kStages, 0, sizeof(Draw)}};
    VULKAN(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
}

static VkPipelineShaderStageCreateInfo create_stage(VkShaderStageFlagBits stage, const uint32_t* code, size_t size) {
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    VkPipelineShaderStageCreateInfo made = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    VULKAN(vkCreateShaderModule(device, &info, NULL, &made.module));
    return made;
}

/* With no colours, the pre-pass's. */
static VkPipeline create_pipeline(uint32_t colors) {
    const VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(VK_SHADER_STAGE_VERTEX_BIT, kVertexCode, sizeof kVertexCode),
        create_stage(VK_SHADER_STAGE_FRAGMENT_BIT, kFragmentCode, sizeof kFragmentCode)};
    const VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = colors, .pColorAttachmentFormats = &kColorFormat,
        .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    const VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL,
        0, 1, &(VkVertexInputBindingDescription){.stride = 12}, 1,
        &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT}};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1, &kViewport, 1, &kArea};
    const VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo test = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE, .depthWriteEnable = colors == 0, .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &formats, 0, 1 + colors,
        stages, &input, &assembly, NULL, &viewport, &raster, &samples, &test, &blend, .layout = layout};
    VkPipeline pipeline;
    VULKAN(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (size_t i = 0; i < COUNT(stages); ++i) vkDestroyShaderModule(device, stages[i].module, NULL);
    return pipeline;
}

/* It waits for everything, to stay short. docs/integration.md lists the stages that matter. */
static void barrier(VkCommandBuffer commands, const Image* image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier info = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, from, to, family, family, image->image,
        {image->aspect, 0, 1, 0, 1}};
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &info);
}

static double clip_from_world(int column, int row) {
    double sum = 0;
    for (int i = 0; i < 4; ++i) sum += kClipFromView[4 * i + row] * kViewFromWorld[4 * column + i];
    return sum;
}

static void draw_boxes(VkCommandBuffer commands, uint32_t colors) {
    const VkRenderingAttachmentInfo depths = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = depth.view,
        .imageLayout = colors ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = colors ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = colors ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingAttachmentInfo picture = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = color.view,
        .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, 0, kArea, 1, 0, colors, &picture, &depths, NULL};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, colors ? color_pipeline : depth_pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT32);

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
    barrier(commands, &depth, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    draw_boxes(commands, 0);
    barrier(commands, &depth, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);

    GNOMON(gnomon_begin_frame(context, NULL, NULL, &error));
    GnomonDepthDesc seen = {sizeof seen, .viewport = kViewport, .view = depth.view, .format = VK_FORMAT_D32_SFLOAT};
    memcpy(seen.view_from_world, kViewFromWorld, sizeof kViewFromWorld);
    memcpy(seen.clip_from_view, kClipFromView, sizeof kClipFromView);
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
    barrier(commands, &color, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    draw_boxes(commands, 1);

    barrier(commands, &color, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = {.imageSubresource = {color.aspect, 0, 0, 1}, .imageExtent = {kWidth, kHeight, 1}};
    vkCmdCopyImageToBuffer(commands, color.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &region);
    const VkMemoryBarrier to_cpu = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_cpu, 0, NULL, 0, NULL);
}

static void render(void) {
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    VkCommandPool pool;
    VULKAN(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo one = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    VkCommandBuffer commands;
    VULKAN(vkAllocateCommandBuffers(device, &one, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkBeginCommandBuffer(commands, &begin));
    record_frame(commands);
    VULKAN(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(device, family, 0, &queue);
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VULKAN(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    VULKAN(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, pool, NULL);
}

/* Whether a segment misses all the boxes that stand on the ground. */
static int is_clear(const float* from, const float* to) {
    for (const Box* box = kBoxes + 1; box != kBoxes + COUNT(kBoxes); ++box) {
        float enter = 0, leave = 1;
        for (int i = 0; i < 3; ++i) {
            const float length = to[i] - from[i], reach = length < 0 ? -box->half_size[i] : box->half_size[i];
            const float in = (box->centre[i] - reach - from[i]) / length,
                        out = (box->centre[i] + reach - from[i]) / length;
            if (in > enter) enter = in;
            if (out < leave) leave = out;
        }
        if (enter < leave) return 0;
    }
    return 1;
}

/* Only the sun adds blue, and only the lamp adds more red than blue. Points on a shadow's very edge may differ. */
static void check_ground(const uint8_t* picture) {
    int points = 0, wrong = 0;
    for (int i = 0; i < 100 * 100; ++i) {
        const int column = i % 100, row = i / 100;
        const float point[3] = {(float)column * 0.07F - 3.5F, 0, (float)row * 0.06F - 3};
        if (!is_clear(point, kEye)) continue;
        double clip[4];
        for (int j = 0; j < 4; ++j)
            clip[j] = clip_from_world(0, j) * point[0] + clip_from_world(2, j) * point[2] + clip_from_world(3, j);
        const size_t x = (size_t)((clip[0] / clip[3] + 1) / 2 * kWidth),
                     y = (size_t)((clip[1] / clip[3] + 1) / 2 * kHeight);
        const uint8_t* rgb = picture + 4 * (y * kWidth + x);
        const float far_sun[3] = {point[0] + 9 * kTowardSun[0], 9 * kTowardSun[1], point[2] + 9 * kTowardSun[2]};
        wrong += (rgb[2] > 94) != is_clear(point, far_sun) || (rgb[0] > rgb[2] + 20) != is_clear(point, kLamp);
        ++points;
    }
    printf("minimal.ppm: %d of %d points on the ground agree with rays\n", points - wrong, points);
    require(wrong * 100 < points, "the shadows are wrong");
}

static void write_picture(const uint8_t* picture) {
    FILE* file = fopen("minimal.ppm", "wb");
    require(file != NULL, "cannot create minimal.ppm");
    fprintf(file, "P6 %d %d 255\n", kWidth, kHeight);
    for (size_t i = 0; i < (size_t)kWidth * kHeight; ++i) fwrite(picture + 4 * i, 3, 1, file);
    require(!ferror(file) && fclose(file) == 0, "cannot write minimal.ppm");
}

static void destroy_all(void) {
    vkDestroyPipeline(device, depth_pipeline, NULL);
    vkDestroyPipeline(device, color_pipeline, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorPool(device, descriptors, NULL);
    vkDestroyDescriptorSetLayout(device, mask_layout, NULL);
    const Image images[] = {depth, mask, color};
    for (size_t i = 0; i < COUNT(images); ++i) {
        vkDestroyImageView(device, images[i].view, NULL);
        vkDestroyImage(device, images[i].image, NULL);
        vkFreeMemory(device, images[i].memory, NULL);
    }
    const Buffer buffers[] = {vertices, indices, pixels};
    for (size_t i = 0; i < COUNT(buffers); ++i) {
        vkDestroyBuffer(device, buffers[i].buffer, NULL);
        vkFreeMemory(device, buffers[i].memory, NULL);
    }
    gnomon_destroy_context(context);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(int argc, char** argv) {
    create_device_and_context(argc > 1 && strcmp(argv[1], "--validate") == 0);
    describe_scene();
    create_resources();
    depth_pipeline = create_pipeline(0);
    color_pipeline = create_pipeline(1);
    render();
    write_picture(pixels.bytes);
    check_ground(pixels.bytes);
    destroy_all();
    return 0;
}
