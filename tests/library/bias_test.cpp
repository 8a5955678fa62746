// The depth bias and the terminator bias are as large as they must be, and no larger.
#include "bare_host.h"
#include "scene/shapes.h"

#include <gtest/gtest.h>

namespace gnomon::tests {
namespace {

// The terminator bias ignores casters within a facet's length, which it judges by how fast the shading normals turn.
// Some GPUs round equal normals a hair apart, and that must not pass for a vast sphere. The floor is lit nearly edge-on
// from behind a wall, and its normals lean toward the light, as at a terminator.
TEST(TerminatorBias, NormalsThatDifferOnlyByRoundingAreFlat) {
    BareHost host;
    host.add_instance(host.add_mesh(geometry_of(grid_mesh({5.5, -1, -10}, {0, 2, 0}, {0, 0, 20}))));
    host.sun.direction[0] = -1;
    host.sun.direction[1] = -0.035;
    host.sun.resolution_bias = -3; // at so low an angle a texel covers metres of the floor
    host.tell(gnomon_update_light, host.light, &host.sun);
    for (const float rounding : {0.F, 0x1p-24F, 0x1p-21F}) {
        Image<glm::vec4> normals(glm::uvec2{BareHost::kSide});
        for (uint32_t y = 0; y < normals.size.y; ++y)
            for (uint32_t x = 0; x < normals.size.x; ++x)
                normals.at(x, y) = {0.28F + rounding * static_cast<float>((x + y) % 3), 0.96F, 0, 0};
        host.set_normals(normals);
        EXPECT_EQ(percent_differing(host.render(), Mask(normals.size, 0)), 0) << rounding;
    }
}

} // namespace
} // namespace gnomon::tests
