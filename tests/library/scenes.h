// The tests' scenes, in metres with Y up. In each, instance 0 is the ground.
#pragma once

#include "scene/pose.h"

namespace gnomon::tests {

using namespace tools;

constexpr glm::uvec2 kSize(160, 120);

struct Setting {
    Scene scene;
    Camera camera;
    Light light;
};

// A level square round the origin.
Scene ground(float side);

Light sun_toward(glm::dvec3 toward);

Light point_light(glm::dvec3 position, double radius = 0, double range = 0);
Light spot_light(glm::dvec3 position, glm::dvec3 target, double half_angle_degrees);

// An azimuth of 0 is +X, and 90 is +Z.
glm::dvec3 direction_at(double elevation_degrees, double azimuth_degrees);

// One of each kind of caster, a few metres round the origin. A morph weight of 1 carries the flag 2 m along X.
enum Yard : uint32_t { kGround, kCrate, kBall, kFlag, kGrille, kPillar, kYardInstances };
Setting yard();

// Two yards, the second `offset` from the first.
Setting two_yards(glm::dvec3 offset);

Setting thin_poles();
Setting grille_over_ground(Wrap wrap_u, Wrap wrap_v);
Setting cube_on_slab();

// 60 m high at the origin, with the sun 15 degrees above -X.
Setting tower();

// 300 m along -Z.
Setting long_fence();

Setting stacked_boxes();

// A million still triangles. Instance 1 is a small cube.
Setting crowded_room();

// Of radius 1 at the origin, with no ground.
Setting coarse_sphere();

// A point light 3 m above the origin, and a ring of plates below it that crosses the edges of its cube's faces.
Setting plates_round_a_light();

// Pillars stand on a square spiral, so that any first few are round the origin.
glm::dvec3 pillar_foot(int index);
Setting pillars(int count);

// A level plate 1 m above x < 0, and another 4 m above x < -2, under a sun straight overhead.
Setting two_roofs();

// It faces +Z, and is cut into many triangles.
Setting wall();

} // namespace gnomon::tests
