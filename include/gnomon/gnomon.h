/* Gnomon: shadows for Vulkan renderers. This header is the whole API.
 *
 * A frame is:
 *
 *     your depth pre-pass
 *     gnomon_begin_frame
 *     gnomon_cmd_mark       for each camera
 *     gnomon_cmd_draw       once
 *     gnomon_cmd_resolve    for each camera
 *     your lighting, multiplied by the masks
 *
 * Structs   Zero them, set `size` to their sizeof, and fill in what you need: zero is the default of every field.
 * Errors    A call that fails changes nothing. It returns a code and, unless `error` is NULL, writes a sentence there.
 * Handles   The zero handle is "none". A handle that was destroyed is recognised and refused.
 * Matrices  16 doubles, column by column, as in GLSL. No up axis, handedness or unit is assumed.
 * Threads   Use a context from one thread at a time. Calls that take no context are thread-safe.
 * Vulkan    Gnomon only records: it never submits, waits or transitions an image of yours. Record outside a render
 *           pass, and submit everything in the order of recording to one queue that can compute. The gnomon_cmd_ calls
 *           replace the bound compute pipeline, compute descriptor sets and push constants. */
#ifndef GNOMON_H
#define GNOMON_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#define GNOMON_VERSION_MAJOR 0
#define GNOMON_VERSION_MINOR 1
#define GNOMON_VERSION_PATCH 0

/* Later versions may raise these limits, and never lower them. */
#define GNOMON_MAX_FRAMES_IN_FLIGHT 8
#define GNOMON_MIN_POOL_PAGES 16
#define GNOMON_MAX_POOL_PAGES 16383
#define GNOMON_MAX_CLIPMAPS 64 /* cameras times suns; each pair also needs 4 pool pages */
#define GNOMON_MAX_INSTANCES 4000000
#define GNOMON_MAX_MESH_TRIANGLES 64000000
#define GNOMON_MAX_IMAGE_SIDE 16384 /* viewports and alpha masks */

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GnomonResult {
    GNOMON_OK = 0,
    GNOMON_BAD_ARGUMENT = 1,
    GNOMON_STALE_HANDLE = 2,
    GNOMON_WRONG_ORDER = 3,     /* the call is out of place in the frame, or what it destroys is in use */
    GNOMON_MISSING_FEATURE = 4, /* the device lacks something, or it was not enabled */
    GNOMON_LIMIT_EXCEEDED = 5,
    GNOMON_OUT_OF_MEMORY = 6, /* on the CPU or the GPU */
    GNOMON_VULKAN_FAILED = 7,
    GNOMON_NOT_READY = 8,
    GNOMON_RESULT_MAX_ENUM = 0x7fffffff
} GnomonResult;

typedef struct GnomonError {
    char message[256]; /* one line, which names the field at fault */
} GnomonError;

typedef struct GnomonContext GnomonContext;
typedef struct GnomonClusters GnomonClusters;

/* clang-format off */
typedef struct GnomonAlphaMask { uint64_t id; } GnomonAlphaMask;
typedef struct GnomonMesh      { uint64_t id; } GnomonMesh;
typedef struct GnomonInstance  { uint64_t id; } GnomonInstance;
typedef struct GnomonLight     { uint64_t id; } GnomonLight;
typedef struct GnomonCamera    { uint64_t id; } GnomonCamera;
/* clang-format on */

/* Device features. Gnomon reads and writes only their VkBool32 members, so you can chain these very structs into
 * VkDeviceCreateInfo. */
typedef struct GnomonFeatures {
    uint32_t size;
    VkPhysicalDeviceFeatures vulkan10;
    VkPhysicalDeviceVulkan11Features vulkan11;
    VkPhysicalDeviceVulkan12Features vulkan12;
    VkPhysicalDeviceVulkan13Features vulkan13;
} GnomonFeatures;

/* Switches on, in `features`, what Gnomon wants of this device, and leaves the rest as it is. Fails with
 * GNOMON_MISSING_FEATURE, naming it, if the device cannot run Gnomon. The instance must ask for Vulkan 1.3 or later. */
GnomonResult gnomon_query_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                   VkPhysicalDevice physical_device, GnomonFeatures* features, GnomonError* error);

typedef struct GnomonAllocation {
    VkDeviceMemory memory; /* allocated with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT */
    VkDeviceSize offset;
    void* mapped; /* the byte at `offset`, mapped until it is freed; needed only for host-visible requests */
    void* user;   /* yours: a VmaAllocation, say */
} GnomonAllocation;

/* Your allocator of device memory. Gnomon asks for a few dozen large blocks. */
typedef struct GnomonAllocator {
    void* user;
    VkResult (*allocate)(void* user, const VkMemoryRequirements* requirements, VkMemoryPropertyFlags properties,
                         GnomonAllocation* allocation);
    void (*free)(void* user, const GnomonAllocation* allocation);
} GnomonAllocator;

typedef struct GnomonContextDesc {
    uint32_t size;
    /* How many frames you let the GPU lag, [1, GNOMON_MAX_FRAMES_IN_FLIGHT]; required. See gnomon_begin_frame. */
    uint32_t frames_in_flight;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    const GnomonFeatures* enabled_features;      /* what `device` was created with */
    VkPipelineCache pipeline_cache;              /* optional */
    const VkAllocationCallbacks* host_allocator; /* optional, copied; passed to every Vulkan call that takes one */
    const GnomonAllocator* allocator;            /* optional, copied; by default vkAllocateMemory */
    /* Pages of 128 x 128 texels (64 KiB) that all lights and cameras share; 0 is 4096. Too few only blur shadows. */
    uint32_t pool_pages;
    /* Entries in the list of clusters to draw, [64, 4000000], which the other work lists follow; 0 is 1048576, about
     * 36 MiB in all. A frame that needs more is still right, but slower: see GnomonStatistics.work_overflows. */
    uint32_t work_capacity;
} GnomonContextDesc;

GnomonResult gnomon_create_context(const GnomonContextDesc* desc, GnomonContext** context, GnomonError* error);

/* Destroys everything in the context. The GPU must have finished all its frames. NULL is allowed. */
void gnomon_destroy_context(GnomonContext* context);

typedef enum GnomonGeometryFlagBits {
    /* Instances may take their positions from your GPU buffers: see gnomon_deform_instance. */
    GNOMON_GEOMETRY_DEFORMS = 1
} GnomonGeometryFlagBits;

/* A triangle list in CPU memory. Triangles cast shadows from both sides. */
typedef struct GnomonGeometryDesc {
    uint32_t size;
    uint32_t flags; /* GnomonGeometryFlagBits */
    uint32_t vertex_count;
    uint32_t index_count;     /* 0 when `indices` is NULL */
    const void* positions;    /* three finite floats a vertex; of a deforming mesh, its rest pose */
    const void* uvs;          /* two finite floats a vertex; needed only with an alpha mask */
    const void* indices;      /* NULL: every three vertices are a triangle */
    uint32_t position_stride; /* bytes; 0 is 12 */
    uint32_t uv_stride;       /* bytes; 0 is 8 */
    uint32_t index_size;      /* bytes, 2 or 4; 0 is 4 */
    uint32_t reserved;
} GnomonGeometryDesc;

/* Welds the triangles and cuts them into clusters. This is the slow part of making a mesh; it needs no GPU and no
 * context, so run it on your loading threads. Nothing in `desc` is kept. */
GnomonResult gnomon_build_clusters(const GnomonGeometryDesc* desc, GnomonClusters** clusters, GnomonError* error);

/* NULL is allowed. Meshes made from the clusters live on. */
void gnomon_free_clusters(GnomonClusters* clusters);

typedef enum GnomonWrap {
    GNOMON_WRAP_REPEAT = 0,
    GNOMON_WRAP_MIRROR = 1,
    GNOMON_WRAP_CLAMP = 2,
    GNOMON_WRAP_MAX_ENUM = 0x7fffffff
} GnomonWrap;

/* An 8-bit alpha texture in CPU memory, which is copied. It is sampled bilinearly; row 0 is at v = 0. */
typedef struct GnomonAlphaMaskDesc {
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t texel_stride; /* bytes; 0 is 1. For RGBA, pass 4 and the address of the first texel's alpha. */
    const uint8_t* alpha;
    size_t row_stride; /* bytes; 0 is width * texel_stride */
    GnomonWrap wrap_u;
    GnomonWrap wrap_v;
} GnomonAlphaMaskDesc;

GnomonResult gnomon_create_alpha_mask(GnomonContext* context, const GnomonAlphaMaskDesc* desc, GnomonAlphaMask* mask,
                                      GnomonError* error);

/* Destroy its meshes first. */
GnomonResult gnomon_destroy_alpha_mask(GnomonContext* context, GnomonAlphaMask mask, GnomonError* error);

typedef struct GnomonMeshDesc {
    uint32_t size;
    float alpha_cutoff; /* the surface exists where alpha is at least this, (0, 1]; 0 is 0.5 */
    const GnomonClusters* clusters;
    GnomonAlphaMask alpha_mask; /* none: opaque */
} GnomonMeshDesc;

/* Meshes, instances and lights can be created, changed and destroyed at any time, with frames in flight too. Changes
 * take effect at the next gnomon_begin_frame. */
GnomonResult gnomon_create_mesh(GnomonContext* context, const GnomonMeshDesc* desc, GnomonMesh* mesh,
                                GnomonError* error);

/* Destroy its instances first. */
GnomonResult gnomon_destroy_mesh(GnomonContext* context, GnomonMesh mesh, GnomonError* error);

/* Which layer of the cache a caster is drawn in. It affects speed, never the shadow. */
typedef enum GnomonMobility {
    /* Dynamic from its first change until it has been still for 8 frames; longer if it keeps starting again. */
    GNOMON_MOBILITY_AUTO = 0,
    /* Cached. Any change redraws all static casters in the pages that it touches. */
    GNOMON_MOBILITY_STATIC = 1,
    /* Drawn in every frame, apart from the static casters. Switching to AUTO leaves it there until it is still. */
    GNOMON_MOBILITY_DYNAMIC = 2,
    GNOMON_MOBILITY_MAX_ENUM = 0x7fffffff
} GnomonMobility;

typedef enum GnomonInstanceFlagBits { GNOMON_INSTANCE_HIDDEN = 1 } GnomonInstanceFlagBits;

typedef struct GnomonInstanceDesc {
    uint32_t size;
    uint32_t flags; /* GnomonInstanceFlagBits */
    GnomonMesh mesh;
    double world_from_object[16]; /* affine; all zeros is the identity */
    GnomonMobility mobility;
    uint32_t caster_groups; /* a bit for each group that it is in; 0 is 1. See GnomonLightDesc.caster_groups. */
} GnomonInstanceDesc;

GnomonResult gnomon_create_instance(GnomonContext* context, const GnomonInstanceDesc* desc, GnomonInstance* instance,
                                    GnomonError* error);

/* Replaces the description; one that is the same costs nothing. Another mesh starts in its rest pose. */
GnomonResult gnomon_update_instance(GnomonContext* context, GnomonInstance instance, const GnomonInstanceDesc* desc,
                                    GnomonError* error);

/* Replaces only world_from_object. */
GnomonResult gnomon_move_instance(GnomonContext* context, GnomonInstance instance, const double world_from_object[16],
                                  GnomonError* error);

/* Says that the instance has new object-space positions: three floats for each vertex of its geometry, in the same
 * order, `stride` bytes apart (0 is 12), with address and stride multiples of 4. Call it in every frame in which they
 * change. Any later gnomon_cmd_draw may read them in a compute shader, so keep them valid until you pass others or
 * destroy the instance, and that frame has finished. Address 0 returns to the rest pose. Triangles with a position
 * that is not finite cast no shadow. */
GnomonResult gnomon_deform_instance(GnomonContext* context, GnomonInstance instance, VkDeviceAddress positions,
                                    uint32_t stride, GnomonError* error);

GnomonResult gnomon_destroy_instance(GnomonContext* context, GnomonInstance instance, GnomonError* error);

typedef enum GnomonLightType { GNOMON_LIGHT_SUN = 0, GNOMON_LIGHT_TYPE_MAX_ENUM = 0x7fffffff } GnomonLightType;

typedef enum GnomonTechnique { GNOMON_TECHNIQUE_VIRTUAL = 0, GNOMON_TECHNIQUE_MAX_ENUM = 0x7fffffff } GnomonTechnique;

typedef struct GnomonLightDesc {
    uint32_t size;
    GnomonLightType type;
    double direction[3]; /* the way the light travels; any length but zero */
    /* For a sun, the point that its grid of texels is pinned to and turns about. Anywhere will do; if you shift your
     * world's origin, shift this too and shadows keep their exact shape. */
    double position[3];
    GnomonTechnique technique;
    uint32_t caster_groups; /* instances in any of these groups cast its shadows; 0 is all */
    /* Each +1 doubles the width of its texels and quarters their number, [-4, 8]. At 0 a texel is just under a pixel.
     */
    float resolution_bias;
    uint32_t reserved;
} GnomonLightDesc;

GnomonResult gnomon_create_light(GnomonContext* context, const GnomonLightDesc* desc, GnomonLight* light,
                                 GnomonError* error);

/* Another direction, position or set of groups redraws the light's pages; the same ones cost nothing. */
GnomonResult gnomon_update_light(GnomonContext* context, GnomonLight light, const GnomonLightDesc* desc,
                                 GnomonError* error);

GnomonResult gnomon_destroy_light(GnomonContext* context, GnomonLight light, GnomonError* error);

/* A camera is the name under which pages are cached from frame to frame; its matrices and size come with each
 * gnomon_cmd_mark and may change freely. A frame can leave a camera out. Create it before gnomon_begin_frame. */
GnomonResult gnomon_create_camera(GnomonContext* context, GnomonCamera* camera, GnomonError* error);
GnomonResult gnomon_destroy_camera(GnomonContext* context, GnomonCamera camera, GnomonError* error);

typedef enum GnomonFrameFlagBits {
    GNOMON_FRAME_NO_CACHE = 1, /* forget every page first */
    GNOMON_FRAME_TIMED = 2     /* measure each pass for GnomonStatistics; the queue must support timestamps */
} GnomonFrameFlagBits;

typedef struct GnomonFrameDesc {
    uint32_t size;
    uint32_t flags; /* GnomonFrameFlagBits */
    /* Draw at most about this many pages, and lower the resolution until later frames have caught up; 0 is no limit.
     * The coarse pages and the lowest resolution are drawn even if they exceed it. */
    uint32_t page_budget;
} GnomonFrameDesc;

/* Starts a frame; `desc` and `frame_number` may be NULL. Frames count from 1. By calling it for frame N you promise
 * that the GPU has finished frame N - frames_in_flight. */
GnomonResult gnomon_begin_frame(GnomonContext* context, const GnomonFrameDesc* desc, uint64_t* frame_number,
                                GnomonError* error);

/* Says that nothing recorded since the last gnomon_begin_frame will be submitted. The next frame takes the same number
 * and redraws every page. No mesh, instance or light is lost. */
GnomonResult gnomon_discard_frame(GnomonContext* context, GnomonError* error);

typedef enum GnomonDepthOrder {
    /* Follows from the matrix. An orthographic one is taken to have its near plane closer to the eye than its far. */
    GNOMON_DEPTH_ORDER_AUTO = 0,
    GNOMON_DEPTH_ORDER_NEAR_IS_0 = 1,
    GNOMON_DEPTH_ORDER_NEAR_IS_1 = 2,
    GNOMON_DEPTH_ORDER_MAX_ENUM = 0x7fffffff
} GnomonDepthOrder;

/* A depth buffer and how it was drawn. Pixels at the far end of the depth range are sky. */
typedef struct GnomonDepthDesc {
    uint32_t size;
    GnomonDepthOrder order;
    double view_from_world[16];
    /* To Vulkan's clip space, without jitter: perspective or orthographic, reversed, infinite, off-centre, flipped. */
    double clip_from_view[16];
    float jitter[2]; /* how far the picture was shifted right and down, in pixels */
    /* As you gave it to Vulkan, in whole pixels; the height may be negative. Two zero depths are 0 and 1. */
    VkViewport viewport;
    /* A single-sampled 2D view of the depth aspect, or of an R32_SFLOAT copy, made visible to sampled reads in compute
     * shaders. */
    VkImageView view;
    VkImageLayout layout; /* 0 is VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL */
    VkFormat format;      /* that it was drawn in, whose precision sets the bias; 0 is VK_FORMAT_D32_SFLOAT */
} GnomonDepthDesc;

typedef struct GnomonMarkDesc {
    uint32_t size;
    /* 1 (or 0) looks at every pixel. 2 looks at one of each 2 x 2, and things a pixel wide may get blurred shadows. */
    uint32_t stride;
    GnomonCamera camera;
    const GnomonDepthDesc* depth;
} GnomonMarkDesc;

/* Requests, of every light, the pages that the camera's pixels will look up. At most once a frame for each camera. */
GnomonResult gnomon_cmd_mark(GnomonContext* context, VkCommandBuffer commands, const GnomonMarkDesc* desc,
                             GnomonError* error);

/* Uploads what changed and draws the requested pages that are not cached. Exactly once a frame, after the marks. */
GnomonResult gnomon_cmd_draw(GnomonContext* context, VkCommandBuffer commands, GnomonError* error);

typedef enum GnomonNormalEncoding {
    GNOMON_NORMALS_SIGNED = 0,   /* xyz is the normal */
    GNOMON_NORMALS_UNSIGNED = 1, /* xyz is normal * 0.5 + 0.5 */
    GNOMON_NORMALS_MAX_ENUM = 0x7fffffff
} GnomonNormalEncoding;

typedef struct GnomonResolveDesc {
    uint32_t size;
    uint32_t light_count;
    GnomonCamera camera; /* marked in this frame */
    /* NULL: the one that was marked. Any other (a layer of glass, say) gets the finest pages that happen to be there,
     * and at worst the coarse ones, which reach the far plane. */
    const GnomonDepthDesc* depth;
    const GnomonLight* lights;
    /* For each light, a 2D storage image view of a UNORM or float format, in VK_IMAGE_LAYOUT_GENERAL. A compute shader
     * writes the viewport's pixels: 1 is lit or sky, 0 is shadowed or facing away from the light. */
    const VkImageView* masks;
    /* Optional: world-space shading normals, best without normal maps, readable like the depth. With them, coarse
     * meshes that are shaded as if smooth do not show their facets at the edge of their own shadow. */
    VkImageView normals;
    VkImageLayout normals_layout; /* 0 is VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL */
    GnomonNormalEncoding normal_encoding;
} GnomonResolveDesc;

/* Writes the masks. The barriers before and after the writes are yours. */
GnomonResult gnomon_cmd_resolve(GnomonContext* context, VkCommandBuffer commands, const GnomonResolveDesc* desc,
                                GnomonError* error);

#define GNOMON_MAX_PASSES 64

typedef struct GnomonPassTime {
    const char* name; /* static, and the name of the pass's shader; which passes exist may change between versions */
    double milliseconds;
} GnomonPassTime;

typedef struct GnomonStatistics {
    uint32_t size;
    uint32_t pages_requested;    /* at full resolution, coarse pages included */
    uint32_t pages_drawn;        /* in either layer */
    uint32_t pages_cached;       /* in use in this frame, with nothing drawn in them */
    uint32_t pages_degraded;     /* requested, but left to coarser pages for want of room or of budget */
    uint32_t static_pages_drawn; /* those of pages_drawn in which the static casters were drawn again */
    uint32_t pool_pages_used;    /* holding depths, in use in this frame or not */
    uint32_t pool_pages_free;
    float resolution_bias;    /* that degrading added, in the units of GnomonLightDesc.resolution_bias */
    uint32_t work_overflows;  /* entries that did not fit in a work list; if any, the slow path drew the frame */
    uint64_t clusters_drawn;  /* each counts once for every view that it was drawn in */
    uint64_t triangles_drawn; /* in those clusters; neither count includes the slow path's */
    uint64_t gpu_bytes;       /* that the context holds now */
    uint64_t geometry_bytes;  /* the part of gpu_bytes that meshes and alpha masks fill */
    uint32_t pass_count;      /* 0 without GNOMON_FRAME_TIMED */
    uint32_t reserved;
    GnomonPassTime passes[GNOMON_MAX_PASSES]; /* summed over cameras and lights */
} GnomonStatistics;

/* Describes one of the last frames_in_flight frames, which the GPU must have finished. It never waits: a good moment
 * is between the wait for your frame's fence and gnomon_begin_frame. */
GnomonResult gnomon_get_statistics(GnomonContext* context, uint64_t frame_number, GnomonStatistics* statistics,
                                   GnomonError* error);

#ifdef __cplusplus
}
#endif

#endif
