// Takes the place of tracer.cpp in a build without Embree.
#include "reference/tracer.h"

#include <stdexcept>

namespace gnomon::tools {

Truth Tracer::trace(const Camera&, glm::uvec2, const Light&) const {
    throw std::runtime_error("this gnomon cannot trace rays: it was built with GNOMON_WITH_EMBREE off");
}

} // namespace gnomon::tools
