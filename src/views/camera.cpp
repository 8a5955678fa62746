#include "views/camera.h"

#include "base/failure.h"

#include <cmath>

namespace gnomon {
namespace {

using glm::dmat4, glm::dvec3, glm::dvec4;

constexpr double kSharingNears = 8;
constexpr double kSharingPixels = 512;
constexpr double kSharingShare = 1.0 / 256;
constexpr double kMostEyeSkew = 0.01;

dmat4 invert(const double (&elements)[16], const char* name) {
    const dmat4 inverse = glm::inverse(glm::make_mat4(elements));
    for (int i = 0; i < 16; ++i)
        GNOMON_REQUIRE(std::abs(inverse[i / 4][i % 4]) < 1e30, "depth.%s cannot be inverted", name);
    return inverse;
}

bool near_is_zero(GnomonDepthOrder order, const dmat4& view_from_clip, bool perspective) {
    if (order != GNOMON_DEPTH_ORDER_AUTO) return order == GNOMON_DEPTH_ORDER_NEAR_IS_0;
    const dvec4 at_zero = view_from_clip[3];
    const dvec4 at_one = at_zero + view_from_clip[2];
    if (perspective) return at_zero.w > at_one.w;
    const dvec3 axis = view_from_clip[2];
    const double to_zero = glm::dot(dvec3(at_zero), axis);
    const double to_one = glm::dot(dvec3(at_one), axis);
    const bool zero_is_nearer = std::abs(to_zero) <= std::abs(to_one) * (1 + 1e-6);

    // The same matrix serves a camera that looks the other way with reversed depth. Most of a range lies ahead, as a
    // rule, and most cameras look along -Z; a range round the eye needs both clues to agree, or a very clear first one.
    const double behind = to_zero * to_one < 0 ? std::min(std::abs(to_zero), std::abs(to_one)) : 0;
    const double ahead = std::max(std::abs(to_zero), std::abs(to_one));
    const bool looks_along_minus_z = (axis.z < 0) == zero_is_nearer;
    GNOMON_REQUIRE(looks_along_minus_z || behind <= ahead / 128,
                   "depth.order is GNOMON_DEPTH_ORDER_AUTO, but the orthographic range of depth.clip_from_view "
                   "contains the eye, so either end could be the near one; say which");
    return zero_is_nearer;
}

// Undoes the viewport and the jitter, for the centres of pixels and for depths counted from `far_z`.
dmat4 ndc_from_pixel(const GnomonDepthDesc& desc, double far_z) {
    const VkViewport& viewport = desc.viewport;
    dmat4 matrix(1);
    matrix[0].x = 2.0 / viewport.width;
    matrix[1].y = 2.0 / viewport.height;
    matrix[2].z = 1.0 / (static_cast<double>(viewport.maxDepth) - viewport.minDepth);
    matrix[3] = {(0.5 - desc.jitter[0] - viewport.x) * matrix[0].x - 1,
                 (0.5 - desc.jitter[1] - viewport.y) * matrix[1].y - 1, far_z, 1};
    return matrix;
}

// 0 for a float format.
int unorm_bits(VkFormat format) {
    switch (format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_D16_UNORM_S8_UINT:
            return 16;
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D24_UNORM_S8_UINT:
            return 24;
        case VK_FORMAT_D32_SFLOAT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
        case VK_FORMAT_R32_SFLOAT:
            return 0;
        default:
            fail(GNOMON_BAD_ARGUMENT, "depth.format is %d, which is no depth format", static_cast<int>(format));
    }
}

// As in CameraRecord.
double least_w(const CameraModel& camera) {
    double longest_ray = 0;
    for (int i = 0; i < 4; ++i) {
        const dvec4 far = camera.corner(i, camera.far_depth);
        longest_ray = std::max(longest_ray, glm::length(dvec3(far) - camera.apex * far.w));
    }
    return camera.perspective ? 1 / longest_ray : 0;
}

} // namespace

double CameraModel::pixel_scale() const {
    return std::sqrt(glm::length(dvec3(offset_from_pixel[0])) * glm::length(dvec3(offset_from_pixel[1])));
}

dvec4 CameraModel::corner(int index, float depth) const {
    return offset_from_pixel * dvec4((index & 1) ? viewport.z + 0.5 : viewport.x - 0.5,
                                     (index & 2) ? viewport.w + 0.5 : viewport.y - 0.5, depth - far_depth, 1);
}

dvec3 CameraModel::axis() const {
    const dvec3 normal = glm::normalize(glm::cross(dvec3(offset_from_pixel[0]), dvec3(offset_from_pixel[1])));
    return mirrored ? normal : -normal;
}

double CameraModel::near_distance() const {
    const dvec4 near = corner(0, near_depth);
    return glm::dot(axis(), dvec3(near)) / near.w;
}

CameraModel CameraModel::with_eye(const dvec3& other) const {
    CameraModel moved = *this;
    moved.eye = other;
    moved.apex = apex + (eye - other);
    moved.offset_from_pixel = glm::translate(dmat4(1), eye - other) * offset_from_pixel;
    return moved;
}

// A level's window reaches a few times as far from the eye as its receivers are. None is nearer than the near plane,
// and few are within several times that. But reversed depth lets a host put that plane anywhere, so two eyes that are
// side by side may also be a small part of the scene apart.
double CameraModel::sharing_distance(const Bounds& casters) const {
    const double scene = casters.empty() ? 0 : glm::distance(dvec3(casters.low), dvec3(casters.high));
    return perspective ? std::max(kSharingNears * near_distance(), kSharingShare * scene)
                       : kSharingPixels * pixel_scale();
}

bool CameraModel::can_share_with(const CameraModel& follower, const Bounds& casters) const {
    const dvec3 apart = follower.eye - eye;
    const dvec3 right = glm::normalize(dvec3(offset_from_pixel[0]) + dvec3(follower.offset_from_pixel[0]));
    const bool are_side_by_side = glm::length(glm::cross(apart, right)) <= kMostEyeSkew * glm::length(apart);
    const auto is_alike = [](double a, double b) { return a <= b * kMostLensRatio && b <= a * kMostLensRatio; };
    // The width of an orthographic view is in its pixels' size, and its place in its eye.
    const auto middle = [](const CameraModel& camera) {
        const dvec4 sum = camera.corner(0, camera.near_depth) + camera.corner(3, camera.near_depth);
        return camera.perspective ? glm::normalize(dvec3(sum)) : camera.eye + dvec3(sum) / sum.w;
    };
    // The leader's receivers choose the levels. A cockpit's camera and the world's have other ones, and other near
    // planes.
    return perspective == follower.perspective &&
           (!perspective || is_alike(near_distance(), follower.near_distance())) &&
           is_alike(pixel_scale(), follower.pixel_scale()) &&
           is_alike(pixel_scale() * least_w(*this), follower.pixel_scale() * least_w(follower)) &&
           (perspective || glm::distance(axis(), follower.axis()) < 1e-3) &&
           glm::distance(middle(*this), middle(follower)) <= kSharingPixels * pixel_scale() &&
           glm::length(apart) <= sharing_distance(are_side_by_side ? casters : Bounds{});
}

DepthBuffer CameraModel::depth_buffer(const glm::dmat3& rotation) const {
    return {.point_from_pixel = dmat4(rotation) * offset_from_pixel,
            .viewport = viewport,
            .far_depth = far_depth,
            .depth_step = depth_step,
            .pixel_scale = static_cast<float>(pixel_scale()),
            .flags = mirrored ? kDepthsMirrored : 0};
}

CameraRecord CameraModel::record() const {
    const dmat4 rows = glm::transpose(glm::inverse(offset_from_pixel));
    const SplitPosition position = split(eye);
    return {.eye_high = vec4(position.high, 0),
            .eye_low = vec4(position.low, 0),
            .apex = vec4(apex, 0),
            .rows = {rows[0], rows[1], rows[3]},
            .axis = vec4(axis(), 0),
            .viewport = viewport,
            .pixel_scale = static_cast<float>(pixel_scale()),
            .least_w = static_cast<float>(least_w(*this))};
}

CameraModel model_camera(const GnomonDepthDesc& desc) {
    const dmat4 world_from_view = invert(desc.view_from_world, "view_from_world");
    const dmat4 view_from_clip = invert(desc.clip_from_view, "clip_from_view");
    const bool perspective = desc.clip_from_view[3] != 0 || desc.clip_from_view[7] != 0 || desc.clip_from_view[11] != 0;
    GNOMON_REQUIRE(perspective ? view_from_clip[2].w != 0 : desc.clip_from_view[15] > 0,
                   "depth.clip_from_view is neither a perspective nor an orthographic projection");
    const bool forward = near_is_zero(desc.order, view_from_clip, perspective);

    const dvec3 eye_in_view = perspective ? dvec3(view_from_clip[2]) / view_from_clip[2].w : dvec3(0);
    dmat4 offset_from_view = world_from_view;
    offset_from_view[3] = world_from_view * dvec4(-eye_in_view, 0) + dvec4(0, 0, 0, 1);

    const VkViewport& viewport = desc.viewport;
    const float top = std::min(viewport.y, viewport.y + viewport.height);
    const int bits = unorm_bits(desc.format);
    CameraModel camera{
        .eye = world_from_view * dvec4(eye_in_view, 1),
        .offset_from_pixel = offset_from_view * view_from_clip * ndc_from_pixel(desc, forward ? 1 : 0),
        .viewport = {viewport.x, top, viewport.x + viewport.width - 1, top + std::abs(viewport.height) - 1},
        .near_depth = forward ? viewport.minDepth : viewport.maxDepth,
        .far_depth = forward ? viewport.maxDepth : viewport.minDepth,
        .depth_step = bits != 0 ? std::ldexp(1.0F, -bits) : 0,
        .perspective = perspective};
    // The determinant is the volume of steps right, down and deeper, at any point in front of the camera.
    camera.mirrored = (glm::determinant(camera.offset_from_pixel) > 0) == (camera.far_depth > camera.near_depth);
    return camera;
}

void describe_normals(DepthBuffer& depths, const GnomonDepthDesc& depth, const GnomonResolveDesc& desc) {
    constexpr uint32_t kEncodings[] = {0, kDepthsUnsignedNormals, kDepthsOctahedralNormals,
                                       kDepthsOctahedralNormals | kDepthsUnsignedNormals};
    if (!desc.normals) return;
    depths.flags |= kDepthsHaveNormals | kEncodings[desc.normal_encoding];
    if (!(desc.flags & GNOMON_RESOLVE_VIEW_NORMALS)) return;
    const glm::dmat3 world_from_view = glm::transpose(glm::dmat3(glm::make_mat4(depth.view_from_world)));
    const double scale = std::cbrt(glm::determinant(world_from_view));
    const glm::dquat turn = glm::normalize(glm::quat_cast(world_from_view / scale));
    depths.normal_turn = vec4(turn.x, turn.y, turn.z, turn.w);
    depths.flags |= kDepthsTurnedNormals | (scale < 0 ? kDepthsNegatedNormals : 0);
}

} // namespace gnomon
