/* What any Vulkan host has already, for the examples to share: a device, images, pipelines, a camera and some boxes. */
#ifndef COMMON_H
#define COMMON_H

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
    float lean; /* how far its top is moved along X, in half sizes */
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
    VkDeviceAddress address;
    void* bytes;
} Buffer;

static const float kCorners[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1, 1, -1, 1, 1, 1, 1, 1};
static const uint32_t kIndices[] = {
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
static const float kTowardSun[3] = {-2, 3, -2};

/* Column by column. The eye looks at the origin through an infinite projection, with depth reversed and Y flipped. */
static const float kEye[3] = {0, 6, 8};
static const double kViewFromWorld[16] = {1, 0, 0, 0, 0, 0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, -10, 1};
static const double kClipFromView[16] = {3.0 * kHeight / kWidth, 0, 0, 0, 0, -3, 0, 0, 0, 0, 0, -1, 0, 0, 0.1, 0};
static const VkViewport kViewport = {0, 0, kWidth, kHeight, 0, 1};
static const VkRect2D kArea = {{0, 0}, {kWidth, kHeight}};
static const VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;
static const VkShaderStageFlags kStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static uint32_t family;
static VkCommandPool command_pool;
static VkPipelineLayout layout;
static GnomonError error;
static GnomonContext* context;

/* All that has been made, to be destroyed at the end. */
static Image images[3];
static Buffer buffers[4];
static VkPipeline pipelines[2];
static size_t image_count, buffer_count, pipeline_count;

static void require(int holds, const char* message) {
    if (holds) return;
    fprintf(stderr, "%s\n", message);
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

static void create_device_and_context(int argc, char** argv) {
    const int validate = argc > 1 && strcmp(argv[1], "--validate") == 0;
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

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (~offered.memoryTypes[type].propertyFlags & flags)) ++type;
    const VkMemoryAllocateFlagsInfo addressed = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size, type};
    VkDeviceMemory memory;
    VULKAN(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

static Image create_image(VkFormat format, VkImageUsageFlags usage, VkSampleCountFlagBits samples) {
    Image made = {.aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
        .format = format, .extent = {kWidth, kHeight, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = samples,
        .usage = usage};
    VULKAN(vkCreateImage(device, &info, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.image, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VULKAN(vkBindImageMemory(device, made.image, made.memory, 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made.image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = {made.aspect, 0, 1, 0, 1}};
    VULKAN(vkCreateImageView(device, &view, NULL, &made.view));
    return images[image_count++] = made;
}

static Buffer create_buffer(VkBufferUsageFlags usage, size_t size, const void* contents) {
    Buffer made;
    const VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VULKAN(vkCreateBuffer(device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    made.memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    VULKAN(vkMapMemory(device, made.memory, 0, size, 0, &made.bytes));
    if (contents) memcpy(made.bytes, contents, size);
    made.address = vkGetBufferDeviceAddress(
        device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, made.buffer});
    return buffers[buffer_count++] = made;
}

static void create_layout(uint32_t set_count, const VkDescriptorSetLayout* sets, uint32_t constant_bytes) {
    const VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, set_count, sets, 1,
        &(VkPushConstantRange){kStages, 0, constant_bytes}};
    VULKAN(vkCreatePipelineLayout(device, &info, NULL, &layout));
}

static VkPipelineShaderStageCreateInfo create_stage(VkShaderStageFlagBits stage, const uint32_t* code, size_t size) {
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    VkPipelineShaderStageCreateInfo made = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    VULKAN(vkCreateShaderModule(device, &info, NULL, &made.module));
    return made;
}

static const uint32_t kVertexCode[] = {
#include "box.vert.words"
};
static const uint32_t kFragmentCode[] = {
#include "box.frag.words"
};

/* With no colours, the pre-pass's. */
static VkPipeline create_pipeline(uint32_t colors, VkSampleCountFlagBits sample_count) {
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
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = sample_count};
    const VkPipelineDepthStencilStateCreateInfo test = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE, .depthWriteEnable = colors == 0, .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colors, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &formats, 0, 1 + colors,
        stages, &input, &assembly, NULL, &viewport, &raster, &samples, &test, &blend, .layout = layout};
    VkPipeline pipeline;
    VULKAN(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    for (size_t i = 0; i < COUNT(stages); ++i) vkDestroyShaderModule(device, stages[i].module, NULL);
    return pipelines[pipeline_count++] = pipeline;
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

static GnomonDepthDesc describe_depth(const Image* depth, VkSampleCountFlagBits samples) {
    GnomonDepthDesc desc = {sizeof desc, .viewport = kViewport, .view = depth->view, .samples = samples};
    memcpy(desc.view_from_world, kViewFromWorld, sizeof kViewFromWorld);
    memcpy(desc.clip_from_view, kClipFromView, sizeof kClipFromView);
    return desc;
}

static GnomonInstanceDesc describe_box(const Box* box, GnomonMesh mesh) {
    const float *s = box->half_size, *c = box->centre;
    return (GnomonInstanceDesc){sizeof(GnomonInstanceDesc), .mesh = mesh,
        .world_from_object = {s[0], 0, 0, 0, 0, s[1], 0, 0, 0, 0, s[2], 0, c[0], c[1], c[2], 1}};
}

/* Returns a command buffer that has a box's vertices and indices bound. */
static VkCommandBuffer begin_commands(void) {
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family};
    VULKAN(vkCreateCommandPool(device, &pool_info, NULL, &command_pool));
    const VkCommandBufferAllocateInfo one = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1};
    VkCommandBuffer commands;
    VULKAN(vkAllocateCommandBuffers(device, &one, &commands));
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkBeginCommandBuffer(commands, &begin));
    const Buffer vertices = create_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, sizeof kCorners, kCorners);
    const Buffer indices = create_buffer(VK_BUFFER_USAGE_INDEX_BUFFER_BIT, sizeof kIndices, kIndices);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices.buffer, 0, VK_INDEX_TYPE_UINT32);
    return commands;
}

/* With no colour, the pre-pass. Otherwise the depth is only read, and the colour may be resolved to another image. */
static void begin_pass(VkCommandBuffer commands, const Image* depth, const Image* color, const Image* resolved) {
    const Image* const targets[] = {color ? color : depth, resolved};
    for (size_t i = 0; i < 2 && targets[i]; ++i)
        barrier(commands, targets[i], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    const VkRenderingAttachmentInfo depths = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = depth->view,
        .imageLayout = color ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = color ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = color ? VK_ATTACHMENT_STORE_OP_NONE : VK_ATTACHMENT_STORE_OP_STORE};
    const VkRenderingAttachmentInfo picture = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL, targets[0]->view,
        VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, resolved ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_NONE,
        resolved ? resolved->view : VK_NULL_HANDLE, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, 0, kArea, 1, 0, color != NULL, &picture, &depths, NULL};
    vkCmdBeginRendering(commands, &info);
}

/* Runs the commands, writes the picture to a file, and returns its pixels. */
static const uint8_t* finish(VkCommandBuffer commands, const Image* picture, const char* name) {
    const Buffer pixels = create_buffer(VK_BUFFER_USAGE_TRANSFER_DST_BIT, (size_t)kWidth * kHeight * 4, NULL);
    barrier(commands, picture, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = {
        .imageSubresource = {picture->aspect, 0, 0, 1}, .imageExtent = {kWidth, kHeight, 1}};
    vkCmdCopyImageToBuffer(commands, picture->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &region);
    const VkMemoryBarrier to_cpu = {
        VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_cpu, 0, NULL, 0, NULL);
    VULKAN(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(device, family, 0, &queue);
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VULKAN(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    VULKAN(vkQueueWaitIdle(queue));

    const uint8_t* const rgba = pixels.bytes;
    FILE* file = fopen(name, "wb");
    require(file != NULL, "cannot create the picture's file");
    fprintf(file, "P6 %d %d 255\n", kWidth, kHeight);
    for (size_t i = 0; i < (size_t)kWidth * kHeight; ++i) fwrite(rgba + 4 * i, 3, 1, file);
    require(!ferror(file) && fclose(file) == 0, "cannot write the picture's file");
    return rgba;
}

static void in_box_space(const Box* box, const float* point, float* result) {
    for (int i = 0; i < 3; ++i) result[i] = (point[i] - box->centre[i]) / box->half_size[i];
    result[0] -= box->lean * (result[1] + 1) / 2;
}

/* Whether a segment misses all the boxes but the first, which is the ground. */
static int is_clear(const Box* boxes, size_t count, const float* from, const float* to) {
    for (const Box* box = boxes + 1; box != boxes + count; ++box) {
        float start[3], end[3], enter = 0, leave = 1;
        in_box_space(box, from, start);
        in_box_space(box, to, end);
        for (int i = 0; i < 3; ++i) {
            const float length = end[i] - start[i], reach = length < 0 ? -1 : 1;
            const float in = (-reach - start[i]) / length, out = (reach - start[i]) / length;
            if (in > enter) enter = in;
            if (out < leave) leave = out;
        }
        if (enter < leave) return 0;
    }
    return 1;
}

/* Only the sun adds blue, and only the lamp adds more red than blue. Points on a shadow's very edge may differ. */
static void check_ground(const uint8_t* picture, const Box* boxes, size_t count, const float* lamp) {
    int points = 0, wrong = 0;
    for (int i = 0; i < 100 * 100; ++i) {
        const int column = i % 100, row = i / 100;
        const float point[3] = {(float)column * 0.07F - 3.5F, 0, (float)row * 0.06F - 3};
        if (!is_clear(boxes, count, point, kEye)) continue;
        double clip[4];
        for (int j = 0; j < 4; ++j)
            clip[j] = clip_from_world(0, j) * point[0] + clip_from_world(2, j) * point[2] + clip_from_world(3, j);
        const size_t x = (size_t)((clip[0] / clip[3] + 1) / 2 * kWidth),
                     y = (size_t)((clip[1] / clip[3] + 1) / 2 * kHeight);
        const uint8_t* rgb = picture + 4 * (y * kWidth + x);
        const float far_sun[3] = {point[0] + 9 * kTowardSun[0], 9 * kTowardSun[1], point[2] + 9 * kTowardSun[2]};
        wrong += (rgb[2] > 94) != is_clear(boxes, count, point, far_sun) ||
                 (rgb[0] > rgb[2] + 20) != (lamp && is_clear(boxes, count, point, lamp));
        ++points;
    }
    printf("%d of %d points on the ground agree with rays\n", points - wrong, points);
    require(wrong * 100 < points, "the shadows are wrong");
}

static void destroy_all(void) {
    vkDestroyCommandPool(device, command_pool, NULL);
    while (pipeline_count != 0) vkDestroyPipeline(device, pipelines[--pipeline_count], NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    for (size_t i = 0; i < image_count; ++i) {
        vkDestroyImageView(device, images[i].view, NULL);
        vkDestroyImage(device, images[i].image, NULL);
        vkFreeMemory(device, images[i].memory, NULL);
    }
    for (size_t i = 0; i < buffer_count; ++i) {
        vkDestroyBuffer(device, buffers[i].buffer, NULL);
        vkFreeMemory(device, buffers[i].memory, NULL);
    }
    gnomon_destroy_context(context);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

#endif
