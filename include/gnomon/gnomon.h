/* Gnomon: shadows for Vulkan renderers. This header is the whole API.
 *
 * A frame is:
 *
 *     your depth pre-pass, if you have one
 *     gnomon_begin_frame
 *     gnomon_cmd_mark       for each camera; then gnomon_cmd_mark_points, if you like
 *     gnomon_cmd_draw       once
 *     gnomon_cmd_resolve    for each camera
 *     your lighting, multiplied by the masks or by what gnomon.glsl says of any point
 *
 * All that is said here of gnomon.glsl holds for gnomon.hlsli too.
 *
 * Structs   Zero them, set `size` to their sizeof, and fill in what you need: zero is the default of every field
 *           that has one. They need to live only as long as the call. Any other `size` is refused, since it means that
 *           the header and the library are of different versions.
 * Errors    A call that fails changes nothing. It returns a code and, unless `error` is NULL, writes a sentence there.
 * Handles   The zero handle is "none". One that was destroyed, or is another context's, is refused.
 * Matrices  16 doubles, column by column, as in GLSL. No up axis, handedness or unit is assumed.
 * Threads   Use a context from one thread at a time. Calls that take no context, and gnomon_create_pipelines, are
 *           thread-safe.
 * Vulkan    Gnomon only records: it never submits, waits or transitions an image of yours. Record outside a render
 *           pass, and submit everything in the order of recording to one queue that can draw and compute (with
 *           GNOMON_RASTER_COMPUTE, computing is enough). The gnomon_cmd_ calls replace the bound pipelines, descriptor
 *           sets and push constants, and gnomon_cmd_draw the viewport and the scissor too. */
#ifndef GNOMON_H
#define GNOMON_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#define GNOMON_VERSION_MAJOR 0
#define GNOMON_VERSION_MINOR 2
#define GNOMON_VERSION_PATCH 0

/* Later versions may raise these limits, and never lower them. */
#define GNOMON_MAX_FRAMES_IN_FLIGHT 8
#define GNOMON_MIN_POOL_PAGES 16
#define GNOMON_MAX_POOL_PAGES 16383
#define GNOMON_MIN_WORK_CAPACITY 64
#define GNOMON_MAX_WORK_CAPACITY 4000000
#define GNOMON_MAX_CAMERAS 64
#define GNOMON_MAX_LIGHTS 4096
#define GNOMON_MAX_SUN_MAPS 64 /* suns, and cameras times suns; each pair with virtual maps needs 4 pool pages */
#define GNOMON_MAX_CASCADES 8  /* of one light; and 256 over all lights and cameras */
#define GNOMON_MAX_INSTANCES 4000000
#define GNOMON_MAX_MESH_TRIANGLES 64000000
#define GNOMON_MAX_JOINTS 65536     /* of one mesh */
#define GNOMON_MAX_IMAGE_SIDE 16384 /* viewports and alpha masks */

/* Only the build of the shared library defines GNOMON_EXPORTS. You need define nothing, however you link. */
#if !defined(GNOMON_EXPORTS)
#define GNOMON_API
#elif defined(_WIN32)
#define GNOMON_API __declspec(dllexport)
#else
#define GNOMON_API __attribute__((visibility("default")))
#endif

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
    GNOMON_NOT_READY = 8, /* the GPU has not finished the frame that was asked about */
    GNOMON_BAD_DATA = 9,  /* saved clusters that are damaged, are not Gnomon's, or are of a later version */
    GNOMON_RESULT_MAX_ENUM = 0x7fffffff
} GnomonResult;

typedef struct GnomonError {
    char message[256]; /* one line, which names the field at fault */
} GnomonError;

typedef struct GnomonContext GnomonContext;
typedef struct GnomonCutout GnomonCutout;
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

/* Switches on, in `features`, what Gnomon needs of this device, and what its hardware rasteriser needs if the device
 * has that; the rest stays as it is. Fails with GNOMON_MISSING_FEATURE, naming it, if the device cannot run Gnomon. The
 * instance must ask for Vulkan 1.3 or later. */
GNOMON_API GnomonResult gnomon_query_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                              VkPhysicalDevice physical_device, GnomonFeatures* features,
                                              GnomonError* error);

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
    /* Optional, copied. By default vkAllocateMemory, from the CPU's memory once the GPU's own is full. */
    const GnomonAllocator* allocator;
    /* Pages of 128 x 128 texels (64 KiB) that all virtual maps share; the limits are above. 0 is 4096, or half of
     * the device's largest heap if that is less. Too few only blur shadows. They are allocated by the first frame that
     * needs them, and freed when no light does. */
    uint32_t pool_pages;
    /* Entries that the list of clusters to draw starts with, which the other work lists follow; 0 is 524288, about
     * 24 MiB in all, and the limits are above. A frame that needs more is still right, but slower, and the lists have
     * grown frames_in_flight frames later: see GnomonStatistics.work_overflows. They shrink again when most casters or
     * lights have gone. */
    uint32_t work_capacity;
} GnomonContextDesc;

GNOMON_API GnomonResult gnomon_create_context(const GnomonContextDesc* desc, GnomonContext** context,
                                              GnomonError* error);

/* Destroys everything in the context. The GPU must have finished all its frames. NULL is allowed. */
GNOMON_API void gnomon_destroy_context(GnomonContext* context);

/* Replaces pool_pages from the next gnomon_begin_frame, which fails if there is no memory for it. That frame redraws
 * every page, and the old pool is held until the frames in flight have finished. */
GNOMON_API GnomonResult gnomon_resize_pool(GnomonContext* context, uint32_t pool_pages, GnomonError* error);

/* Those of the limits above that a device or a small pool can lower. */
typedef struct GnomonLimits {
    uint32_t size;
    uint32_t pool_pages; /* as it was last set */
    uint32_t max_pool_pages;
    uint32_t max_virtual_sun_maps; /* cameras times the suns that have virtual maps */
    uint32_t max_instances;
    uint32_t max_cascade_resolution; /* for the default count, with one sun and one camera */
} GnomonLimits;

GNOMON_API GnomonResult gnomon_get_limits(GnomonContext* context, GnomonLimits* limits, GnomonError* error);

typedef enum GnomonWrap {
    GNOMON_WRAP_REPEAT = 0,
    GNOMON_WRAP_MIRROR = 1,
    GNOMON_WRAP_CLAMP = 2,
    GNOMON_WRAP_MAX_ENUM = 0x7fffffff
} GnomonWrap;

typedef enum GnomonFilter {
    GNOMON_FILTER_LINEAR = 0,
    GNOMON_FILTER_NEAREST = 1,
    GNOMON_FILTER_MAX_ENUM = 0x7fffffff
} GnomonFilter;

/* An 8-bit alpha texture in CPU memory, which is copied. Row 0 is at v = 0. */
typedef struct GnomonAlphaMaskDesc {
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t texel_stride; /* bytes; 0 is 1. For RGBA, pass 4 and the address of the first texel's alpha. */
    const uint8_t* alpha;
    size_t row_stride; /* bytes; 0 is width * texel_stride */
    GnomonWrap wrap_u;
    GnomonWrap wrap_v;
    GnomonFilter filter;
    /* The alpha_cutoff that it is fastest with, (0, 1]; 0 is 0.5. Meshes with another are still right. */
    float cutoff;
    /* Optional, for gnomon_create_alpha_mask, which then ignores the other fields and only copies this. */
    const GnomonCutout* cutout;
} GnomonAlphaMaskDesc;

/* Does the slow part of making an alpha mask. It needs no GPU and no context, so run it on your loading threads. Pass
 * the cutout to gnomon_build_clusters too, from any number of threads. */
GNOMON_API GnomonResult gnomon_build_cutout(const GnomonAlphaMaskDesc* desc, GnomonCutout** cutout, GnomonError* error);

/* NULL is allowed. Masks and clusters made from the cutout live on. */
GNOMON_API void gnomon_free_cutout(GnomonCutout* cutout);

GNOMON_API GnomonResult gnomon_create_alpha_mask(GnomonContext* context, const GnomonAlphaMaskDesc* desc,
                                                 GnomonAlphaMask* mask, GnomonError* error);

/* Destroy its meshes first. */
GNOMON_API GnomonResult gnomon_destroy_alpha_mask(GnomonContext* context, GnomonAlphaMask mask, GnomonError* error);

typedef enum GnomonGeometryFlagBits {
    /* Instances may take their positions from your GPU buffers: see gnomon_deform_instance. If joints alone move the
     * mesh, give those instead: they need no buffer for each instance, and far ones are drawn more simply. */
    GNOMON_GEOMETRY_DEFORMS = 1,
    /* A triangle casts a shadow only while its front faces the light's centre. That is the side from which it runs
     * counter-clockwise in object space, as in glTF, however its instance is mirrored. Far foliage stays triangles. */
    GNOMON_GEOMETRY_ONE_SIDED = 2
} GnomonGeometryFlagBits;

/* A triangle list in CPU memory. By default, triangles cast shadows from both sides. */
typedef struct GnomonGeometryDesc {
    uint32_t size;
    uint32_t flags; /* GnomonGeometryFlagBits */
    uint32_t vertex_count;
    uint32_t index_count;     /* 0 when `indices` is NULL */
    const void* positions;    /* three finite floats a vertex; of a skinned or deforming mesh, its rest pose */
    const void* uvs;          /* two finite floats a vertex; needed only with an alpha mask */
    const void* indices;      /* NULL: every three vertices are a triangle */
    uint32_t position_stride; /* bytes; 0 is 12 */
    uint32_t uv_stride;       /* bytes; 0 is 8 */
    uint32_t index_size;      /* bytes, 2 or 4; 0 is 4 */
    uint32_t alpha_stride;    /* bytes; 0 is 4 */
    /* Optional: a finite float a vertex, clamped to [0, 1]. It multiplies the alpha mask, or is tested alone. */
    const void* alphas;
    /* Optional, and needs `uvs`: what its meshes will be cut by. Cards then lose their clear margins, and far foliage
     * becomes splats, which with `uvs` it otherwise does not. Those meshes must have that mask and its cutoff. */
    const GnomonCutout* cutout;
    /* Optional, but not with GNOMON_GEOMETRY_DEFORMS: four joints a vertex, and four weights as floats, which are
     * scaled to sum to 1. See GnomonFrameDesc.joint_matrices. */
    const void* joints;
    const void* weights;
    uint32_t joint_count;   /* each joint that has a weight is under it */
    uint32_t joint_size;    /* bytes, 1 or 2; 0 is 2 */
    uint32_t joint_stride;  /* bytes; 0 is 4 * joint_size */
    uint32_t weight_stride; /* bytes; 0 is 16 */
} GnomonGeometryDesc;

/* Welds the triangles, closing T-junctions and seams a few millionths of the mesh wide (up to 1/8192 of it if most
 * triangles share no corner), and cuts them into clusters. This is the slow part of making a mesh; it needs no GPU and
 * no context, so run it on your loading threads. Nothing in `desc` is kept. */
GNOMON_API GnomonResult gnomon_build_clusters(const GnomonGeometryDesc* desc, GnomonClusters** clusters,
                                              GnomonError* error);

/* Writes the clusters to `bytes`, which has room for *byte_count, and sets that to how many they take; with `bytes`
 * NULL it does only the latter. Any later version loads them, on any platform. */
GNOMON_API GnomonResult gnomon_save_clusters(const GnomonClusters* clusters, void* bytes, size_t* byte_count,
                                             GnomonError* error);

/* Far faster than building, and safe with any bytes, which need no alignment and are not kept. Clusters that were built
 * with a cutout still need an alpha mask made from the same texture and cutoff. */
GNOMON_API GnomonResult gnomon_load_clusters(const void* bytes, size_t byte_count, GnomonClusters** clusters,
                                             GnomonError* error);

/* NULL is allowed. Meshes made from the clusters live on. */
GNOMON_API void gnomon_free_clusters(GnomonClusters* clusters);

typedef struct GnomonMeshDesc {
    uint32_t size;
    /* The surface exists where alpha is at least this, (0, 1]. 0 is that of the geometry's cutout, or else 0.5. */
    float alpha_cutoff;
    const GnomonClusters* clusters;
    GnomonAlphaMask alpha_mask; /* none: opaque, but for the geometry's alphas */
} GnomonMeshDesc;

/* Meshes, instances and lights can be created, changed and destroyed at any time, with frames in flight too. Changes
 * take effect at the next gnomon_begin_frame. */
GNOMON_API GnomonResult gnomon_create_mesh(GnomonContext* context, const GnomonMeshDesc* desc, GnomonMesh* mesh,
                                           GnomonError* error);

/* Destroy its instances first. */
GNOMON_API GnomonResult gnomon_destroy_mesh(GnomonContext* context, GnomonMesh mesh, GnomonError* error);

/* Which layer of the cache a caster is drawn in. It affects speed, and not the shadow. Motion by joints is no change
 * here: unless it is DYNAMIC, a skinned caster keeps its cached pose wherever a sun's texels are twice as wide as its
 * sway, is dynamic elsewhere, and is cached in its exact pose once its joints have been still for 8 frames. */
typedef enum GnomonMobility {
    /* Dynamic from its first change until it has been still for 8 frames; longer if it keeps starting again. */
    GNOMON_MOBILITY_AUTO = 0,
    /* Cached. Any change redraws all static casters in the pages that it touches. */
    GNOMON_MOBILITY_STATIC = 1,
    /* Drawn in every frame, apart from the static casters. Switching to AUTO leaves it there until it is still. */
    GNOMON_MOBILITY_DYNAMIC = 2,
    GNOMON_MOBILITY_MAX_ENUM = 0x7fffffff
} GnomonMobility;

typedef enum GnomonInstanceFlagBits {
    GNOMON_INSTANCE_HIDDEN = 1,
    /* It is placed by world_from_object times one of GnomonFrameDesc.transforms, so moving it costs the CPU nothing.
     * Those are floats: far from the world's origin, let world_from_object carry it most of the way. */
    GNOMON_INSTANCE_GPU_TRANSFORM = 2
} GnomonInstanceFlagBits;

typedef struct GnomonInstanceDesc {
    uint32_t size;
    uint32_t flags; /* GnomonInstanceFlagBits */
    GnomonMesh mesh;
    double world_from_object[16]; /* affine; all zeros is the identity */
    GnomonMobility mobility;
    uint32_t caster_groups; /* a bit for each group that it is in; 0 is 1. See GnomonLightDesc.caster_groups. */
    uint32_t first_joint;   /* of a skinned mesh: where its joint_count matrices start among each frame's */
    uint32_t transform;     /* with GNOMON_INSTANCE_GPU_TRANSFORM: which of each frame's; instances may share one */
} GnomonInstanceDesc;

GNOMON_API GnomonResult gnomon_create_instance(GnomonContext* context, const GnomonInstanceDesc* desc,
                                               GnomonInstance* instance, GnomonError* error);

/* Replaces the description; one that is the same costs nothing. Another mesh starts in its rest pose. */
GNOMON_API GnomonResult gnomon_update_instance(GnomonContext* context, GnomonInstance instance,
                                               const GnomonInstanceDesc* desc, GnomonError* error);

/* Replaces only world_from_object. */
GNOMON_API GnomonResult gnomon_move_instance(GnomonContext* context, GnomonInstance instance,
                                             const double world_from_object[16], GnomonError* error);

/* Says that the instance has new object-space positions: three floats for each vertex of its geometry, in the same
 * order, `stride` bytes apart (0 is 12), with address and stride multiples of 4. Call it before gnomon_begin_frame in
 * every frame in which they change. The geometry must have GNOMON_GEOMETRY_DEFORMS. Any later gnomon_cmd_draw may read
 * them in a compute shader, so make your writes visible to that, and keep them valid until you pass others or
 * destroy the instance, and that frame has finished. Address 0 returns to the rest pose. Triangles with a position
 * that is not finite cast no shadow. */
GNOMON_API GnomonResult gnomon_deform_instance(GnomonContext* context, GnomonInstance instance,
                                               VkDeviceAddress positions, uint32_t stride, GnomonError* error);

GNOMON_API GnomonResult gnomon_destroy_instance(GnomonContext* context, GnomonInstance instance, GnomonError* error);

typedef enum GnomonLightType {
    GNOMON_LIGHT_SUN = 0,
    GNOMON_LIGHT_POINT = 1, /* all from here on are "local": each keeps 31 KiB of its own beside the pool */
    GNOMON_LIGHT_SPOT = 2,
    /* A panel that shines from one side. Its visibility is the share of its area that is seen. It may lie flush with a
     * ceiling or a wall. It ignores `direction` and `radius`. */
    GNOMON_LIGHT_RECT = 3,
    GNOMON_LIGHT_TUBE = 4, /* shines all round; it ignores `direction` and `edge_v` */
    GNOMON_LIGHT_TYPE_MAX_ENUM = 0x7fffffff
} GnomonLightType;

/* How a sun's shadows are made. Local lights have virtual maps whatever they ask for. */
typedef enum GnomonTechnique {
    GNOMON_TECHNIQUE_VIRTUAL = 0,
    GNOMON_TECHNIQUE_CASCADES = 1,
    GNOMON_TECHNIQUE_VARIANCE = 2, /* cascades, turned into moments that are blurred and mip-mapped */
    GNOMON_TECHNIQUE_MAX_ENUM = 0x7fffffff
} GnomonTechnique;

/* What a cascade is fitted round. All but the last keep their texels still as the camera moves and turns. */
typedef enum GnomonFit {
    GNOMON_FIT_SPHERE = 0,  /* the smallest sphere round its slice of the view */
    GNOMON_FIT_BOX = 1,     /* a square as wide as the slice's longest diagonal, centred on the slice's outline */
    GNOMON_FIT_CENTRED = 2, /* a sphere round the camera: wasteful, but its borders stay still too */
    GNOMON_FIT_TIGHT = 3,   /* the slice's outline as the light sees it: the sharpest, and it shimmers */
    GNOMON_FIT_MAX_ENUM = 0x7fffffff
} GnomonFit;

/* Where one cascade ends and the next begins. For an orthographic camera, all but the manual ones are uniform. */
typedef enum GnomonSplits {
    GNOMON_SPLITS_MIXED = 0, /* between the next two, by `split_mix` */
    GNOMON_SPLITS_UNIFORM = 1,
    GNOMON_SPLITS_LOGARITHMIC = 2,
    GNOMON_SPLITS_MANUAL = 3,
    GNOMON_SPLITS_DEPTH = 4, /* logarithmic, between the nearest and the furthest pixel; texels change size with them */
    GNOMON_SPLITS_MAX_ENUM = 0x7fffffff
} GnomonSplits;

typedef enum GnomonCascadeFlagBits {
    GNOMON_CASCADES_NO_BLEND = 1,      /* switch from one to the next at once */
    GNOMON_CASCADES_PLAIN_MOMENTS = 2, /* variance of the depth itself, not of its exponential: more light bleeds */
    GNOMON_CASCADES_NO_BLEED_CLAMP = 4
} GnomonCascadeFlagBits;

/* Distances are in world units: along the camera's axis, or straight from it with GNOMON_FIT_CENTRED. */
typedef struct GnomonCascadeDesc {
    uint32_t size;
    uint32_t flags;      /* GnomonCascadeFlagBits */
    uint32_t count;      /* [1, GNOMON_MAX_CASCADES]; 0 is 4 */
    uint32_t resolution; /* texels along a side of each, [64, GNOMON_MAX_IMAGE_SIDE]; 0 is 4096 */
    GnomonFit fit;
    GnomonSplits splits;
    float split_mix; /* the logarithmic share of mixed splits, (0, 1]; 0 is 0.9 */
    /* Where shadows end; they fade over its last tenth. 0 is past the furthest caster and the furthest pixel that it
     * may shade, or the far plane; mixed and logarithmic splits then come nearer if the depth buffer shows the first
     * cascade far too long. What the depth buffer has moved stays there as the camera turns. */
    float distance;
    float manual_splits[GNOMON_MAX_CASCADES - 1]; /* where each but the last ends; ascending */
    float blend; /* the share of each cascade over which it gives way to the next, (0, 0.5]; 0 is 0.2 */
    /* Variance maps only. The blur's width is in texels of the first cascade, [0, 64], and as wide in the world in the
     * others; it reads up to 49 moments in place of 8. A lit fraction under the clamp, (0, 0.9], counts as bleeding
     * light and goes dark; 0 is 0.25. */
    float blur;
    float bleed_clamp;
} GnomonCascadeDesc;

typedef struct GnomonLightDesc {
    uint32_t size;
    GnomonLightType type;
    double direction[3]; /* the way a sun's light travels, or a spot's axis; any length but zero */
    /* Where a local light's centre is. A sun needs none; but if you shift your world's origin, shift this too, and its
     * shadows keep their exact shape. */
    double position[3];
    GnomonTechnique technique;
    uint32_t caster_groups; /* instances in any of these groups cast its shadows; 0 is all */
    /* For virtual maps, each +1 doubles the width of texels and quarters their number, [-4, 8]. At 0 a texel is a
     * little smaller than a pixel; next to a wide local light, up to three pixels. */
    float resolution_bias;
    /* The angle that a sun subtends, in radians, [0, 0.2]. Ours is about 0.0093; 0 gives hard shadows. Variance maps
     * ignore it. Changing it can redraw all of the light's pages, and so can changing `radius` or an edge. */
    float angular_diameter;
    /* Of a point light, a spot or a tube, in world units. 0 gives hard shadows, but makes a tube a line, whose shadows
     * are still soft. */
    float radius;
    /* How far a local light reaches from `position`; 0 is no limit. Pixels beyond it cost nothing, so give one if you
     * have many. */
    float range;
    float half_angle;                  /* of a spot's cone, in radians, (0, pi]; 0 is pi / 4 */
    const GnomonCascadeDesc* cascades; /* copied; NULL is all defaults */
    /* A rectangle's two whole edges, in world units; it shines toward edge_u x edge_v. They must not be zero or
     * parallel, and make a parallelogram if they are not at right angles. A tube's edge_u runs from one end to the
     * other, and must not be zero. */
    double edge_u[3];
    double edge_v[3];
} GnomonLightDesc;

GNOMON_API GnomonResult gnomon_create_light(GnomonContext* context, const GnomonLightDesc* desc, GnomonLight* light,
                                            GnomonError* error);

/* Another type, direction, position, range, cone or set of groups redraws the light's pages; the same ones cost
 * nothing. */
GNOMON_API GnomonResult gnomon_update_light(GnomonContext* context, GnomonLight light, const GnomonLightDesc* desc,
                                            GnomonError* error);

GNOMON_API GnomonResult gnomon_destroy_light(GnomonContext* context, GnomonLight light, GnomonError* error);

/* A camera is the name under which pages are cached from frame to frame; its matrices and size come with each
 * gnomon_cmd_mark and may change freely. A frame can leave a camera out. Create it before gnomon_begin_frame. */
GNOMON_API GnomonResult gnomon_create_camera(GnomonContext* context, GnomonCamera* camera, GnomonError* error);
GNOMON_API GnomonResult gnomon_destroy_camera(GnomonContext* context, GnomonCamera camera, GnomonError* error);

/* The numbers by which gnomon.glsl knows them, under GNOMON_MAX_LIGHTS and GNOMON_MAX_CAMERAS. A number stays the same
 * while its owner lives, and is then used again, lowest first, so it suits your own array of lights too. */
GNOMON_API uint32_t gnomon_light_index(GnomonLight light);
GNOMON_API uint32_t gnomon_camera_index(GnomonCamera camera);

typedef enum GnomonFrameFlagBits {
    GNOMON_FRAME_NO_CACHE = 1, /* forget every page first */
    GNOMON_FRAME_TIMED = 2,    /* measure each pass for GnomonStatistics; the queue must support timestamps */
    GNOMON_FRAME_NOISY = 4,    /* for hosts with TAA: soft shadows take few rays, and other ones in each frame */
    /* Each of joint_matrices and transforms is its three rows, 48 bytes, as in VkTransformMatrixKHR. */
    GNOMON_FRAME_JOINT_ROWS = 64,
    /* The rest are for measuring. */
    GNOMON_FRAME_COUNT_TEXELS = 8, /* fill GnomonStatistics.texels_drawn, which slows the frame */
    GNOMON_FRAME_NO_LOD = 16,      /* draw every caster at full detail; pages that are cached stay as they are */
    GNOMON_FRAME_NO_OCCLUSION = 32 /* draw casters that others hide from the light */
} GnomonFrameFlagBits;

/* What draws the casters. All give the same shadows. The last two need the features that gnomon_query_features adds
 * for them, and with cascades they take twice the memory. */
typedef enum GnomonRaster {
    GNOMON_RASTER_AUTO = 0, /* compute, on every device */
    GNOMON_RASTER_COMPUTE = 1,
    GNOMON_RASTER_HARDWARE = 2, /* but for far foliage, and clusters that pass close by a local light */
    GNOMON_RASTER_MIXED = 3,    /* compute shaders for small triangles, the hardware for large ones */
    GNOMON_RASTER_MAX_ENUM = 0x7fffffff
} GnomonRaster;

/* How casters reach the several cascades. The first is the fastest; the others exist to be measured. */
typedef enum GnomonLayering {
    GNOMON_LAYERING_ONE_PASS = 0,
    GNOMON_LAYERING_PASS_EACH = 1,
    /* Where the hardware draws, a geometry shader picks the layer. You must enable the feature geometryShader. */
    GNOMON_LAYERING_GEOMETRY_SHADER = 2,
    GNOMON_LAYERING_MAX_ENUM = 0x7fffffff
} GnomonLayering;

typedef struct GnomonFrameDesc {
    uint32_t size;
    uint32_t flags; /* GnomonFrameFlagBits */
    /* Draw at most about this many pages, and lower the resolution until later frames have caught up; 0 is no limit.
     * The few pages that any resolution needs are drawn even if they exceed it. Under 128 for each sun and camera, the
     * coarse pages are fewer and coarser. */
    uint32_t page_budget;
    GnomonRaster raster;
    GnomonLayering layering;
    /* Required while any instance is skinned: the matrices of all their joints, each 16 floats, column by column, at a
     * multiple of 16. They are affine, and go from a mesh's rest pose to its instance's object space. Gnomon finds for
     * itself which have changed, so you may pass another buffer in each frame. Make your writes visible to the shaders
     * of gnomon_cmd_draw, and keep the buffer valid and unchanged until the frame has finished. An instance with a
     * matrix that is not finite casts no shadow. */
    uint32_t joint_matrix_count;
    VkDeviceAddress joint_matrices;
    /* Required while any instance has GNOMON_INSTANCE_GPU_TRANSFORM. They are laid out, kept and watched for changes
     * as joint_matrices are, but gnomon_cmd_mark reads them too. They may put an instance anywhere; it casts no shadow
     * while its product has a number that is not finite, or is over 1e15 in size. What follows from the scene's
     * extent, such as a GnomonMarkDesc.distance of 0, learns where they are frames_in_flight frames late. */
    uint32_t transform_count;
    VkDeviceAddress transforms;
} GnomonFrameDesc;

typedef enum GnomonOmissionBits {
    GNOMON_OMIT_POSES = 1, /* skinned and deformed casters */
    GNOMON_OMIT_VERTEX_ALPHA = 2,
    GNOMON_OMIT_SUN_MASKS = 4,         /* GnomonResolveDesc.masks for suns */
    GNOMON_OMIT_LOCAL_LIGHT_MASKS = 8, /* and for local lights */
    GNOMON_OMIT_POINTS = 16,           /* gnomon_cmd_resolve_points */
    GNOMON_OMIT_NORMAL_DECODING = 32,  /* octahedral and view-space normals */
    GNOMON_OMIT_DEBUG_VIEWS = 64
} GnomonOmissionBits;

/* What frames will be like, for the next two calls. */
typedef struct GnomonWorkloadDesc {
    uint32_t size;
    uint32_t light_count;
    /* Like yours in type, technique, cascades and whether they have a size. For pipelines, one of each kind will do. */
    const GnomonLightDesc* lights;
    const GnomonFrameDesc* frame; /* for its raster, layering and flags; may be NULL */
    uint32_t omissions;           /* GnomonOmissionBits: what you will never use */
    uint32_t samples;             /* of your depth buffers; 0 is 1 */
    /* The rest are only for memory. */
    uint32_t camera_count; /* 0 is 1 */
    uint32_t width;        /* of each camera's viewport; with MSAA, of the image that they share */
    uint32_t height;
    uint32_t instance_count;
} GnomonWorkloadDesc;

/* Makes every pipeline that such frames can need, with any of those lights, so that no later call compiles one. Call it
 * on your loading threads: any number may at once, even while another thread uses the context. Those that are given the
 * same workload share it out, and each returns when all is made. */
GNOMON_API GnomonResult gnomon_create_pipelines(GnomonContext* context, const GnomonWorkloadDesc* workload,
                                                GnomonError* error);

/* The GPU memory that a context would hold after such a frame, or the error that it would meet; none is allocated.
 * Meshes come on top, each as large as its saved clusters. So do alpha masks, work lists that grow, and what
 * is kept for instances that are skinned, deform or have GNOMON_INSTANCE_GPU_TRANSFORM. */
GNOMON_API GnomonResult gnomon_estimate_memory(const GnomonContextDesc* desc, const GnomonWorkloadDesc* workload,
                                               uint64_t* bytes, GnomonError* error);

/* Starts a frame; `desc` and `frame_number` may be NULL. Frames count from 1. By calling it for frame N you promise
 * that the GPU has finished frame N - frames_in_flight. The first frame to use a technique, a kind of light or a
 * rasteriser allocates its memory, and makes any pipelines that are still missing. */
GNOMON_API GnomonResult gnomon_begin_frame(GnomonContext* context, const GnomonFrameDesc* desc, uint64_t* frame_number,
                                           GnomonError* error);

/* Says that nothing recorded since the last gnomon_begin_frame will be submitted. The next frame takes the same number
 * and redraws every page. No mesh, instance or light is lost. */
GNOMON_API GnomonResult gnomon_discard_frame(GnomonContext* context, GnomonError* error);

typedef enum GnomonDepthOrder {
    /* Follows from the matrix. An orthographic one is taken to have its near plane closer to the eye than its far. If
     * its range reaches well behind the eye, the camera must also look along -Z, or you are asked to say which. */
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
    /* A 2D view of the depth aspect, or of an R32_SFLOAT copy, made visible to sampled reads in compute shaders. For
     * gnomon_cmd_mark it may be VK_NULL_HANDLE: see GnomonMarkDesc.distance. */
    VkImageView view;
    VkImageLayout layout; /* 0 is VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL */
    VkFormat format;      /* that it was drawn in, whose precision sets the bias; 0 is VK_FORMAT_D32_SFLOAT */
    uint32_t samples;     /* of each pixel: 1, 2, 4 or 8, at Vulkan's standard places; 0 is 1 */
} GnomonDepthDesc;

typedef struct GnomonMarkDesc {
    uint32_t size;
    /* 1 (or 0) looks at every pixel. 2 looks at one of each 2 x 2, and things a pixel wide may get blurred shadows. */
    uint32_t stride;
    GnomonCamera camera;
    const GnomonDepthDesc* depth;
    /* Only for a depth with no view. Virtual maps then request pages for all of the frustum out to this distance along
     * the camera's axis, in world units, and further points get coarse ones. 0 is well past the furthest caster, or the
     * far plane. That takes several times the pages. What is nearer than an 8192nd of it is no sharper than there, so
     * give one in a vast scene. */
    float distance;
} GnomonMarkDesc;

/* Requests, of every light, the pages that the camera's pixels will look up, and fits its cascades. At most once a
 * frame for each camera. Resolving reads the depth buffer again, so leave it as it is until then.
 *
 * Unless a sun has cascades, a camera shares the pages of one marked before it that has nearly the same view, as in
 * stereo: a like lens and near plane, its middle within 512 pixels, and its eye within 8 times the near plane's
 * distance or, if it is straight to the side, a 256th of the casters' extent. */
GNOMON_API GnomonResult gnomon_cmd_mark(GnomonContext* context, VkCommandBuffer commands, const GnomonMarkDesc* desc,
                                        GnomonError* error);

typedef struct GnomonPointsDesc {
    uint32_t size;
    uint32_t count;      /* at most 4,000,000 */
    GnomonCamera camera; /* already marked in this frame */
    /* Three floats a point, in world units from `origin`, made visible to reads in compute shaders. The address is a
     * multiple of 4. Points that are not finite, or over 1e17 away, are skipped. */
    VkDeviceAddress positions;
    double origin[3];
    uint32_t stride; /* bytes, a multiple of 4; 0 is 12 */
    /* 0 asks for the sharpness that a pixel there would get; each +1 halves it, [0, 16]. Fog does well with 3. */
    float resolution_bias;
} GnomonPointsDesc;

/* Requests pages for points that the depth buffer does not show: glass, particles, cells of fog. gnomon.glsl answers
 * for any point without this, but perhaps from coarse pages. */
GNOMON_API GnomonResult gnomon_cmd_mark_points(GnomonContext* context, VkCommandBuffer commands,
                                               const GnomonPointsDesc* desc, GnomonError* error);

/* Uploads what changed, and draws the cascades and the requested pages that are not cached. Exactly once a frame, after
 * the marks. It ends with a barrier that lets any later shader use gnomon.glsl. */
GNOMON_API GnomonResult gnomon_cmd_draw(GnomonContext* context, VkCommandBuffer commands, GnomonError* error);

typedef enum GnomonNormalEncoding {
    GNOMON_NORMALS_SIGNED = 0,   /* xyz is the normal */
    GNOMON_NORMALS_UNSIGNED = 1, /* xyz is normal * 0.5 + 0.5 */
    /* xy, from -1 to 1, is the normal's over |x| + |y| + |z|, folded over the diagonals where z is negative. */
    GNOMON_NORMALS_OCTAHEDRAL = 2,
    GNOMON_NORMALS_OCTAHEDRAL_UNSIGNED = 3, /* that * 0.5 + 0.5 */
    GNOMON_NORMALS_MAX_ENUM = 0x7fffffff
} GnomonNormalEncoding;

typedef enum GnomonResolveFlagBits {
    GNOMON_RESOLVE_VIEW_NORMALS = 1, /* `normals` are in the view space of the depth's view_from_world */
    /* A surface that faces away from a light gets the shadow on its other side, and not 0: for light through leaves.
     * Your shading must then darken the backs of opaque ones, as a cosine does. */
    GNOMON_RESOLVE_TWO_SIDED = 2
} GnomonResolveFlagBits;

typedef struct GnomonResolveDesc {
    uint32_t size;
    uint32_t light_count;
    GnomonCamera camera; /* marked in this frame */
    /* NULL: the one that was marked, if that had a view. Any other (a layer of glass, say) gets the finest pages that
     * happen to be there, and at worst the coarse ones, which reach the far plane. */
    const GnomonDepthDesc* depth;
    const GnomonLight* lights;
    /* For each light, a 2D storage image view of a UNORM or float format, in VK_IMAGE_LAYOUT_GENERAL. A compute shader
     * writes the viewport's pixels: 1 is lit or sky, 0 is shadowed, facing away, or out of the light's reach. For a
     * multisampled depth it is a 2D array view, with a layer for each sample. Where a pixel shows one plane, all its
     * samples get the value at its centre, and elsewhere each gets its own. */
    const VkImageView* masks;
    /* Optional: shading normals, best without normal maps, readable like the depth but single-sampled. With them,
     * coarse meshes that are shaded as if smooth do not show their facets at the edge of their own shadow, and leaves
     * too small to show a plane are dark where they face away. */
    VkImageView normals;
    VkImageLayout normals_layout; /* 0 is VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL */
    GnomonNormalEncoding normal_encoding;
    /* Optional, and only if `depth` is NULL: an R32G32B32A32_UINT storage view in VK_IMAGE_LAYOUT_GENERAL. It gets
     * the shadows of all local lights, packed; read it with gnomon_local_lights() in gnomon.glsl. With no
     * local lights it is not written. If any has a size, compute shaders read it back before they finish. It
     * has one layer: at a multisampled depth's edges, gnomon_local_lights() looks the shadows up instead. */
    VkImageView local_mask;
    uint32_t flags; /* GnomonResolveFlagBits */
} GnomonResolveDesc;

/* Writes the masks. The barriers before and after the writes are yours. */
GNOMON_API GnomonResult gnomon_cmd_resolve(GnomonContext* context, VkCommandBuffer commands,
                                           const GnomonResolveDesc* desc, GnomonError* error);

/* After gnomon_cmd_draw, writes a float for each point to `visibilities`, a multiple of 4: what gnomon_visibility()
 * says of it with no normal. A compute shader does that, and the barriers are yours. */
GNOMON_API GnomonResult gnomon_cmd_resolve_points(GnomonContext* context, VkCommandBuffer commands,
                                                  const GnomonPointsDesc* desc, GnomonLight light,
                                                  VkDeviceAddress visibilities, GnomonError* error);

/* The layout of the descriptor set that gnomon.glsl reads, for your pipeline layouts. It is visible to every stage,
 * holds at most 12 storage buffers and 4 sampled images, and belongs to the context. */
GNOMON_API GnomonResult gnomon_get_set_layout(GnomonContext* context, VkDescriptorSetLayout* layout,
                                              GnomonError* error);

/* That set, for the frame last begun; ask again in every frame. Use it between this frame's gnomon_cmd_draw and the
 * next frame's first command. Shaders that use it must be compiled with this very version's gnomon.glsl. */
GNOMON_API GnomonResult gnomon_get_set(GnomonContext* context, VkDescriptorSet* set, GnomonError* error);

typedef enum GnomonDebugView {
    GNOMON_DEBUG_MASK = 0,
    GNOMON_DEBUG_LEVELS = 1, /* a colour for each clipmap level, mip or cascade */
    GNOMON_DEBUG_PAGES = 2,  /* a colour for each page; in cascades, for each square of as many texels */
    /* Green: cached. Yellow: only dynamic casters were drawn. Red: everything was. */
    GNOMON_DEBUG_CACHE = 3,
    GNOMON_DEBUG_MAPS = 4, /* the mask, with the pool or the cascades as an inset */
    /* How often each texel was drawn to: blue is once, red 16 times or more. It needs GNOMON_FRAME_COUNT_TEXELS, in
     * this frame and in the one that drew the page. */
    GNOMON_DEBUG_OVERDRAW = 5,
    /* A chequer in world space. If it swims as the camera moves, the matrices are not those of the depth buffer. */
    GNOMON_DEBUG_POSITIONS = 6,
    /* The outlines of the camera's frustum and of each level or cascade; give a `depth` from elsewhere to see them. */
    GNOMON_DEBUG_BOUNDS = 7,
    GNOMON_DEBUG_MAX_ENUM = 0x7fffffff
} GnomonDebugView;

typedef struct GnomonDebugDesc {
    uint32_t size;
    GnomonDebugView view;
    GnomonCamera camera; /* marked in this frame */
    GnomonLight light;
    const GnomonDepthDesc* depth; /* NULL: the one that was marked */
    VkImageView picture;          /* a 2D RGBA storage view of a UNORM or float format, in VK_IMAGE_LAYOUT_GENERAL */
} GnomonDebugDesc;

/* After gnomon_cmd_draw, paints the viewport's pixels in colours that are ready to display. The barriers are yours. */
GNOMON_API GnomonResult gnomon_cmd_debug(GnomonContext* context, VkCommandBuffer commands, const GnomonDebugDesc* desc,
                                         GnomonError* error);

#define GNOMON_MAX_PASSES 96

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
    float resolution_bias;     /* that degrading added, in the units of GnomonLightDesc.resolution_bias */
    uint32_t work_overflows;   /* entries that did not fit in a work list; their casters were drawn more slowly */
    uint64_t clusters_drawn;   /* each counts once for every view that it was drawn in */
    uint64_t triangles_drawn;  /* in those clusters; no count includes those more slowly drawn */
    uint64_t splats_drawn;     /* the points that stand for far foliage in them */
    uint64_t texels_drawn;     /* covered by triangles, overdraw included; not those of depth attachments */
    uint64_t gpu_bytes;        /* that the context holds now */
    uint64_t geometry_bytes;   /* the part of gpu_bytes that meshes fill */
    uint64_t alpha_mask_bytes; /* and alpha masks, at about 1.3 bytes a texel */
    uint32_t pass_count;       /* 0 without GNOMON_FRAME_TIMED */
    GnomonRaster raster;       /* that drew the frame; never GNOMON_RASTER_AUTO */
    GnomonPassTime passes[GNOMON_MAX_PASSES]; /* summed over cameras and lights */
} GnomonStatistics;

/* Describes one of the last frames_in_flight frames, which the GPU must have finished. It never waits: a good moment
 * is between the wait for your frame's fence and gnomon_begin_frame. */
GNOMON_API GnomonResult gnomon_get_statistics(GnomonContext* context, uint64_t frame_number,
                                              GnomonStatistics* statistics, GnomonError* error);

#ifdef __cplusplus
}
#endif

#endif
