// Takes the place of tracer.cpp in a build without Embree.
#include "reference/tracer.h"

#include <stdexcept>

namespace gnomon::tools {
namespace {

[[noreturn]] void refuse() {
    throw std::runtime_error("this gnomon cannot trace rays: it was built with GNOMON_WITH_EMBREE off");
}

} // namespace

Truth Tracer::trace(const Camera&, glm::uvec2, const Light&, bool) const {
    refuse();
}

Image<std::optional<glm::dvec3>> Tracer::seen_points(const Camera&, glm::uvec2) const {
    refuse();
}

std::vector<float> Tracer::visibility_at(std::span<const glm::dvec3>, const Light&) const {
    refuse();
}

} // namespace gnomon::tools
