#include "lod/splat_cover.h"

#include "lod/first_alike.h"
#include "lod/spread.h"

#include <algorithm>
#include <cmath>

namespace gnomon::lod {
namespace {

constexpr uint32_t kSides = 8;
// A shadow is measured by about so many texels from each side, which leaves a percent of noise. Fewer parts than that
// are drawn several times, with the texels shifted.
constexpr size_t kMeasuredTexels = 4096;
constexpr size_t kMostRepeats = 16;
// Of the foliage's area. A splat then covers at most 2 x 2 texels.
constexpr float kMostShare = 2;

// An orthographic view. The sides lie along a spiral that covers a hemisphere evenly.
class Probe {
public:
    Probe(uint32_t number, glm::vec3 origin, double texel) : origin_(origin), shift_(spread_point(number)) {
        const auto side = static_cast<float>(number % kSides);
        const float height = (side + 0.5F) / kSides;
        const glm::vec3 x(std::cos(2.4F * side), std::sin(2.4F * side), 0);
        toward_ = {std::sqrt(1 - height * height) * glm::vec2(-x.y, x.x), height};
        axes_ = glm::mat2x3(x, glm::cross(toward_, x)) / static_cast<float>(texel);
    }

    glm::vec2 project(glm::vec3 point) const { return glm::clamp((point - origin_) * axes_ + shift_, -1e6F, 1e6F); }
    float facing(glm::vec3 normal) const { return std::abs(glm::dot(normal, toward_)); }

    void draw(glm::vec2 texel, float value) {
        texels_.push_back(std::bit_cast<std::array<uint32_t, 2>>(texel + 0.0F));
        values_.push_back(value);
    }

    // The least that was drawn at each texel.
    void append_least(std::vector<float>& least) {
        const std::vector<uint32_t> first = first_alike(texels_.size(), [&](uint32_t i) { return texels_[i]; });
        for (size_t i = 0; i < first.size(); ++i) values_[first[i]] = std::min(values_[first[i]], values_[i]);
        for (size_t i = 0; i < first.size(); ++i) {
            if (first[i] == i) least.push_back(values_[i]);
        }
    }

private:
    glm::vec3 origin_;
    glm::vec2 shift_;
    glm::vec3 toward_{0};
    glm::mat2x3 axes_{0};
    std::vector<std::array<uint32_t, 2>> texels_;
    std::vector<float> values_;
};

uint32_t probes_for(size_t parts) {
    return kSides * static_cast<uint32_t>(std::clamp<size_t>(kMeasuredTexels / parts, 1, kMostRepeats));
}

// The least and the greatest x at which a triangle with a corner at the origin meets a row.
glm::vec2 span_of_row(const glm::mat2& sides, float y) {
    const glm::vec2 corners[] = {{0, 0}, sides[0], sides[1], {0, 0}};
    glm::vec2 span(4e6F, -4e6F);
    for (int i = 0; i < 3; ++i) {
        const glm::vec2 from = corners[i], to = corners[i + 1];
        if (from.y == to.y || (from.y - y) * (to.y - y) > 0) continue;
        const float x = glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y));
        span = {std::min(span.x, x), std::max(span.y, x)};
    }
    return span;
}

void draw_triangle(Probe& probe, const Vertex& a, const Vertex& b, const Vertex& c, const Cutout* cutout) {
    const glm::vec2 first = probe.project(a.position);
    const glm::mat2 sides(probe.project(b.position) - first, probe.project(c.position) - first);
    const glm::vec2 low = glm::ceil(first + glm::min(glm::min(sides[0], sides[1]), 0.0F));
    const glm::vec2 high = first + glm::max(glm::max(sides[0], sides[1]), 0.0F);
    if (low.x > high.x || low.y > high.y || glm::determinant(sides) == 0) return;
    const glm::mat2 inverse = glm::inverse(sides);
    const glm::ivec2 last(high - low);
    for (glm::ivec2 step(0); step.y <= last.y; ++step.y) {
        // A sliver's box can be vast, so each row is tried only between its edges.
        const glm::vec2 span = span_of_row(sides, low.y + static_cast<float>(step.y) - first.y) + (first.x - low.x);
        for (step.x = std::max(static_cast<int>(span.x), 0); step.x <= std::min(static_cast<int>(span.y) + 1, last.x);
             ++step.x) {
            const glm::vec2 weights = inverse * (low + glm::vec2(step) - first);
            if (!(weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1)) continue;
            const glm::vec3 uvt = a.uvt * (1 - weights.x - weights.y) + b.uvt * weights.x + c.uvt * weights.y;
            if (!cutout || cutout->is_solid(uvt, uvt.z)) probe.draw(low + glm::vec2(step), 0);
        }
    }
}

// At each texel that it can reach, the share of its area that it needs to. Face on, the whole of that is two texels.
void draw_splat(Probe& probe, const Splat& splat) {
    const glm::vec2 place = probe.project(splat.vertex.position);
    const float texels = 2 * probe.facing(splat.normal);
    for (int corner = 0; corner < 4; ++corner) {
        const glm::vec2 texel = glm::floor(place) + glm::vec2(corner & 1, corner >> 1);
        const float side = 2 * std::max(std::abs(texel.x - place.x), std::abs(texel.y - place.y));
        if (side * side < kMostShare * texels) probe.draw(texel, side * side / texels);
    }
}

} // namespace

SplatCover::SplatCover(const Triangles& foliage, const Cutout* cutout, double area) : area_(area) {
    const size_t triangles = foliage.indices.size() / 3;
    const double texel_area = area / static_cast<double>(2 * std::min(triangles, kMeasuredTexels));
    const uint32_t probes = probes_for(triangles);
    const auto at = [&](size_t corner) -> const Vertex& { return foliage.vertices[foliage.indices[corner]]; };
    std::vector<float> covered;
    for (uint32_t number = 0; number < probes; ++number) {
        Probe probe(number, at(0).position, std::sqrt(texel_area));
        for (size_t i = 0; i < foliage.indices.size(); i += 3)
            draw_triangle(probe, at(i), at(i + 1), at(i + 2), cutout);
        probe.append_least(covered);
    }
    shadow_ = texel_area * static_cast<double>(covered.size()) / probes;
}

double SplatCover::area_for(std::span<const Splat> splats) const {
    const double texel_area = area_ / static_cast<double>(2 * splats.size());
    const uint32_t probes = probes_for(splats.size());
    std::vector<float> shares;
    for (uint32_t number = 0; number < probes; ++number) {
        Probe probe(number, splats[0].vertex.position, std::sqrt(texel_area));
        for (const Splat& splat : splats) draw_splat(probe, splat);
        probe.append_least(shares);
    }
    const auto wanted = static_cast<size_t>(shadow_ * probes / texel_area);
    if (wanted >= shares.size()) return area_ * kMostShare;
    std::ranges::nth_element(shares, shares.begin() + static_cast<ptrdiff_t>(wanted));
    return area_ * shares[wanted];
}

} // namespace gnomon::lod
