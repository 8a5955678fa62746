// A caster's level of detail allows for all that its matrix can stretch.
#include "bare_host.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <glm/gtc/type_ptr.hpp>

namespace gnomon::tests {
namespace {

// The shear stretches along a diagonal, by far more than the length of any of its rows or columns.
TEST(Shear, OpensNoHoleInARoofUnderALocalLight) {
    BareHost host;
    host.sun.type = GNOMON_LIGHT_POINT;
    host.depth = host.view_of({0, 0}, 60);
    const glm::dmat4 world_from_object(glm::dmat3(1, 0.9, 0.9, 0.9, 1, 0.9, 0.9, 0.9, 1));
    Mesh roof = grid_mesh({-30, 5, -30}, {60, 0, 0}, {0, 0, 60}, {64, 64});
    for (glm::vec3& position : roof.positions) {
        position.y += 0.2F * glm::sin(1.5F * position.x) * glm::cos(position.z) + 0.2F * (position.x + position.z) + 10;
        position = glm::inverse(world_from_object) * glm::dvec4(position, 1);
    }
    host.tell(gnomon_move_instance, host.add_instance(host.add_mesh(geometry_of(roof))),
              glm::value_ptr(world_from_object));
    for (const double height : {16.0, 22.0}) {
        host.sun.position[1] = height;
        host.tell(gnomon_update_light, host.light, &host.sun);
        EXPECT_EQ(percent_differing(host.render(), Mask(glm::uvec2(BareHost::kSide), 0)), 0) << height;
    }
}

} // namespace
} // namespace gnomon::tests
