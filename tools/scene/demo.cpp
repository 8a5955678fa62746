#include "scene/demo.h"

#include "scene/demo/buildings.h"
#include "scene/demo/garden.h"
#include "scene/demo/plants.h"
#include "scene/demo/random.h"
#include "scene/demo/terrain.h"
#include "scene/demo/wind.h"
#include "scene/pose.h"

#include <array>

namespace gnomon::tools {
namespace demo {
namespace {

constexpr glm::dvec3 kEye{-1.1, 2.45, 5.2};
constexpr glm::dvec3 kTarget{-0.75, 1.35, -6};
constexpr glm::dvec3 kTowardSun{-0.9, 0.33, -0.2};
constexpr Color kSunlight{1, 0.87f, 0.68f};
constexpr glm::dvec3 kTowardMoon{0.6, 0.6, -0.5};
constexpr Color kMoonlight{0.55f, 0.7f, 1};
constexpr Color kFlame{1, 0.62f, 0.28f};
constexpr Color kFloodlight{1, 0.9f, 0.75f};
constexpr Color kLamplight{1, 0.5f, 0.14f};
constexpr Color kStripLight{0.75f, 0.9f, 1};

constexpr Color kCream{0.8f, 0.72f, 0.56f}, kOchre{0.78f, 0.52f, 0.22f}, kRose{0.72f, 0.45f, 0.35f};
constexpr Color kTeal{0.05f, 0.22f, 0.25f}, kOlive{0.14f, 0.22f, 0.08f}, kRed{0.35f, 0.06f, 0.04f};
constexpr House kNearHouse{3, 2, kCream, kTeal};

constexpr float kLaneStart = -3.8f; // in z, under the terrace's edge
constexpr float kLaneEnd = -62;

constexpr Material kLeaves{.texture = 0, .alpha_cutoff = 0.5f};

Node standing_at(glm::vec2 point, float yaw_degrees = 0, float scale = 1) {
    return {.translation = on_ground(point),
            .rotation = glm::angleAxis(glm::radians(double{yaw_degrees}), glm::dvec3(kUp)),
            .scale = glm::dvec3(scale)};
}

Node near_house_node() {
    return standing_at({10.5f, -18}, -68);
}

Node pergola_node() {
    return standing_at({-7.2f, -11}, 6);
}

Node scattered_at(glm::vec2 point, float scale, Random& random) {
    const float yaw = random.between(0, 360);
    return standing_at(point, yaw, scale * random.between(0.75f, 1.25f));
}

void place(Scene& scene, Mesh mesh, const Node& node = {}) {
    add_instance(scene, add_mesh(scene, std::move(mesh)), node);
}

// A point of the winding lane, or one to its right.
glm::vec2 by_lane(float z, float offset = 0) {
    return {-5.5f * glm::smoothstep(4.0f, 50.0f, -z) + offset, z};
}

bool is_paved(glm::vec2 point) {
    return glm::length(point) < kTerraceRadius + 0.1f || (point.y < 0 && glm::abs(point.x - by_lane(point.y).x) < 1.8f);
}

void add_fence(Scene& scene, uint32_t panel, glm::vec2 from, glm::vec2 to) {
    const glm::vec2 run = to - from;
    Node node = standing_at(from, glm::degrees(glm::atan(run.x, run.y)));
    node.scale.z = glm::length(run) / kFencePanelLength;
    add_instance(scene, panel, node);
}

void add_lane(Scene& scene) {
    std::vector<glm::vec3> centre_line;
    // Sunk a little, so that it passes under the terrace.
    for (float z = kLaneStart; z > kLaneEnd;) {
        centre_line.push_back(on_ground(by_lane(z)) - 0.008f * kUp);
        z -= 0.45f;
    }
    place(scene, lane_mesh(centre_line));

    const uint32_t panel = add_mesh(scene, fence_panel_mesh());
    for (int i = 0; i < 22; ++i) {
        const float z = -4.4f - kFencePanelLength * static_cast<float>(i);
        add_fence(scene, panel, by_lane(z, -2.1f), by_lane(z - kFencePanelLength, -2.1f));
        if (i > 1 && i % 5 != 1) add_fence(scene, panel, by_lane(z, 2.3f), by_lane(z - kFencePanelLength, 2.3f));
    }
    const auto round_terrace = [](int post) {
        const glm::vec3 outward = heading(205.5f + 23 * static_cast<float>(post));
        return 4.87f * glm::vec2(outward.x, outward.z);
    };
    for (int post = 0; post < 5; ++post) add_fence(scene, panel, round_terrace(post), round_terrace(post + 1));
}

void add_lanterns(Scene& scene, DemoTime time) {
    const bool lit = time == DemoTime::night;
    std::vector<Node> posts{standing_at({-3.6f, -1.7f}, 20)};
    for (const float z : {-9.0f, -19.0f, -29.0f, -39.0f}) posts.push_back(standing_at(by_lane(z, 1.9f), 90));
    const uint32_t lantern = add_mesh(scene, lantern_mesh(lit));
    for (const Node& post : posts) {
        add_instance(scene, lantern, post);
        if (!lit) continue;
        const uint32_t flame = add_node(scene, {.parent = scene.instances.back().node, .translation = kLanternFlame});
        scene.lights.push_back(
            {.node = flame, .color = kFlame, .type = LightType::point, .size = 0.015, .range = 18, .intensity = 14});
    }
}

uint32_t add_aimed_node(Scene& scene, glm::dvec3 from, glm::dvec3 target) {
    return add_node(scene, {.matrix = look_at(from, target).world_from_view});
}

// All are equally bright at their targets.
void add_floodlight(Scene& scene, glm::vec3 from, glm::vec3 target, double half_angle_degrees) {
    const float distance = glm::distance(from, target);
    scene.lights.push_back({.node = add_aimed_node(scene, from, target),
                            .color = kFloodlight,
                            .type = LightType::spot,
                            .size = 0.04,
                            .range = 4 * distance,
                            .half_angle = glm::radians(half_angle_degrees),
                            .inner_angle = glm::radians(0.6 * half_angle_degrees),
                            .intensity = 0.6f * distance * distance});
}

uint32_t add_node_on(Scene& scene, const Node& parent, glm::vec3 offset) {
    return add_node(scene, {.parent = add_node(scene, parent), .translation = offset});
}

void add_lit_window(Scene& scene) {
    scene.lights.push_back({.node = add_node_on(scene, near_house_node(), front_pane(kNearHouse, 2)),
                            .color = kLamplight,
                            .type = LightType::rect,
                            .range = 14,
                            .intensity = 14,
                            .edge_u = {kPaneSize.x, 0, 0},
                            .edge_v = {0, kPaneSize.y, 0}});
}

// It spans the capitals of the pergola's nearest columns.
void add_strip_light(Scene& scene) {
    scene.lights.push_back({.node = add_node_on(scene, pergola_node(), {0, kPergolaSize.y - 0.35f, kPergolaSize.z / 2}),
                            .color = kStripLight,
                            .type = LightType::tube,
                            .size = 0.015,
                            .range = 10,
                            .intensity = 5,
                            .edge_u = {kPergolaSize.x - 0.4f, 0, 0}});
}

void add_night_lights(Scene& scene) {
    add_floodlight(scene, {3.2f, 2.6f, 2.4f}, {0, 0.7f, 0}, 26);
    add_floodlight(scene, {-6.4f, 0.4f, -6}, {-7.4f, 2.9f, -11}, 45);
    add_floodlight(scene, on_ground({-7, -62}) + kUp, on_ground({2, -68}) + 10.0f * kUp, 38);
    add_floodlight(scene, on_ground(kMillHill + glm::vec2(2, 22)) + kUp, on_ground(kMillHill) + kWindmillHub, 30);
    scene.lights.push_back({.node = add_aimed_node(scene, kTowardMoon, {0, 0, 0}),
                            .color = kMoonlight,
                            .size = glm::radians(0.5),
                            .intensity = 0.05f});
    add_lit_window(scene);
    add_strip_light(scene);
}

void add_garden(Scene& scene) {
    place(scene, terrace_mesh());
    place(scene, sundial_mesh(), standing_at({0, 0}, -48));
    place(scene, bench_mesh(), standing_at({2.5f, -2.6f}, -45));

    Random random(7);
    const Node pergola = pergola_node();
    place(scene, pergola_mesh(), pergola);
    Mesh vine;
    for (int i = 0; i < 12; ++i)
        add_foliage(vine, kPergolaSize * (kUp + random.in_ball() * glm::vec3(0.6f, 0, 0.6f)), {0.8f, 0.25f, 1}, 50,
                    0.6f, {0.24f, 0.36f, 0.06f});
    add_instance(scene, add_mesh(scene, std::move(vine), kLeaves), pergola);

    Mesh shrub;
    add_foliage(shrub, 0.5f * kUp, {0.7f, 0.65f, 0.7f}, 320, 0.42f, {0.14f, 0.28f, 0.06f});
    const uint32_t bush = add_mesh(scene, std::move(shrub), kLeaves);
    for (const glm::vec2 point : {glm::vec2(5.6f, -4.4f), {6.6f, -3.2f}, {4.4f, -9}, {2.6f, -21}, {-5.2f, -4.6f}})
        add_instance(scene, bush, scattered_at(point, 1, random));

    const std::array flowers{add_mesh(scene, flowers_mesh({0.8f, 0.08f, 0.04f})),
                             add_mesh(scene, flowers_mesh({0.35f, 0.22f, 0.75f})),
                             add_mesh(scene, flowers_mesh({0.9f, 0.7f, 0.15f}))};
    for (int i = 0; i < 36; ++i) {
        const glm::vec3 at = random.between(4.4f, 4.8f) * heading(95 + 4.6f * static_cast<float>(i));
        if (!is_paved({at.x, at.z})) add_instance(scene, flowers[i / 3 % 3], scattered_at({at.x, at.z}, 1, random));
    }

    const uint32_t grass = add_mesh(scene, grass_mesh());
    for (int i = 0; i < 2600; ++i) {
        const glm::vec3 offset = 10.0f * random.in_ball();
        const glm::vec2 point(offset.x, offset.z - 4);
        if (!is_paved(point)) add_instance(scene, grass, scattered_at(point, 1, random));
    }
}

void add_hamlet(Scene& scene) {
    place(scene, house_mesh(kNearHouse), near_house_node());
    place(scene, house_mesh({3, 1, kOchre, kOlive}), standing_at({5.6f, -30}, -66));
    place(scene, house_mesh({4, 2, kRose, kOlive}), standing_at({13, -41}, -25));
    place(scene, house_mesh({2, 1, kCream, kRed}), standing_at({-2, -58}, -50));
    place(scene, house_mesh({3, 1, kCream, kTeal}), standing_at({-19, -44}, 70));
    place(scene, house_mesh({3, 2, kOchre, kRed}), standing_at({-29, -60}, -20));
    place(scene, tower_mesh(), standing_at({2, -68}, -48));
}

void add_windmill(Scene& scene) {
    place(scene, windmill_mesh(), standing_at(kMillHill, -22));
    const uint32_t mill = scene.instances.back().node;
    place(scene, sails_mesh(), {.parent = mill, .translation = kWindmillHub});

    // A key for each quarter turn, since rotations interpolate the short way round.
    constexpr int kSeconds = 600, kSecondsPerKey = 5;
    Channel turning{.node = scene.instances.back().node, .property = Channel::Property::rotation};
    for (int key = 0; key <= kSeconds / kSecondsPerKey; ++key) {
        const double half_angle = glm::radians(30 + 90.0 * key) / 2;
        turning.times.push_back(key * kSecondsPerKey);
        turning.values.insert(turning.values.end(), {0, 0, glm::sin(half_angle), glm::cos(half_angle)});
    }
    scene.channels.push_back(std::move(turning));
}

struct Species {
    uint32_t wood;
    uint32_t leaves;

    Species(Scene& scene, Tree tree)
        : wood(add_mesh(scene, std::move(tree.wood))), leaves(add_mesh(scene, std::move(tree.leaves), kLeaves)) {}

    void plant(Scene& scene, const Node& node) const {
        add_instance(scene, wood, node);
        add_instance(scene, leaves, node);
    }

    void plant_in_wind(Scene& scene, const Node& node) const {
        const uint32_t skin =
            add_swaying_skin(scene, node, glm::fract(0.618 * static_cast<double>(scene.skins.size())));
        for (const uint32_t mesh : {wood, leaves}) scene.instances[add_instance(scene, mesh)].skin = skin;
    }
};

Tree supple_tree(const TreeShape& shape) {
    Tree tree = broadleaf_tree(shape);
    bind_to_joints(tree);
    return tree;
}

void add_trees(Scene& scene) {
    Random random(8);
    const Species green(scene, supple_tree({1, 16, 75, 0.95f, {0.2f, 0.33f, 0.055f}}));
    const Species golden(scene, supple_tree({2, 14, 75, 0.95f, {0.62f, 0.36f, 0.05f}}));
    for (const glm::vec2 point : {glm::vec2(-15.5f, -21),
                                  {-27, -33},
                                  {17, -28},
                                  {21, -9},
                                  {-38, -72},
                                  {16, -62},
                                  {30, -50},
                                  {-5, -80},
                                  {-40, -105},
                                  {-8, -112},
                                  {-46, -52},
                                  {-20, 9},
                                  {12, 14}})
        green.plant_in_wind(scene, scattered_at(point, 1, random));
    for (const glm::vec2 point : {glm::vec2(-14.5f, -31), {4.5f, -42}, {26, -72}, {-52, -88}})
        golden.plant_in_wind(scene, scattered_at(point, 0.85f, random));

    const uint32_t spruce = add_mesh(scene, conifer_mesh(13, 9));
    for (const glm::vec2 point : {glm::vec2(-33, -46), {-38, -56}, {21, -52}, {13, -78}, {19, -84}, {-56, -100}})
        add_instance(scene, spruce, scattered_at(point, 1, random));

    const Species distant(scene, broadleaf_tree({3, 6, 9, 3.6f, {0.17f, 0.28f, 0.05f}}));
    const uint32_t distant_spruce = add_mesh(scene, conifer_mesh(3, 4));
    for (int i = 0; i < 15'000; ++i) {
        // Most stand where the camera looks.
        const glm::vec3 direction = heading(i % 4 == 0 ? random.between(0, 360) : random.between(135, 225));
        const float distance = random.between(90, 1500);
        const glm::vec2 point = distance * glm::vec2(direction.x, direction.z);
        const bool in_wood = random.between(0, 1) < woodland(point);
        if (in_wood)
            add_instance(scene, distant_spruce, scattered_at(point, 1, random));
        else if (i % 15 == 0 && distance < 700 && glm::distance(point, kMillHill) > 45)
            distant.plant(scene, scattered_at(point, 1, random));
    }
}

} // namespace
} // namespace demo

Scene demo_scene(DemoTime time) {
    Scene scene{.textures = {demo::leaf_texture()}, .haze_density = 1.0F / 6000};
    demo::place(scene, demo::terrain_mesh());
    demo::add_lane(scene);
    demo::add_lanterns(scene, time);
    demo::add_garden(scene);
    demo::add_hamlet(scene);
    demo::add_windmill(scene);
    demo::add_trees(scene);

    const Camera camera = look_at(demo::kEye, demo::kTarget, {.fov_y = glm::radians(50.0)});
    scene.cameras.push_back({add_node(scene, {.matrix = camera.world_from_view}), camera.lens});
    if (time == DemoTime::day) {
        scene.lights.push_back({demo::add_aimed_node(scene, demo::kTowardSun, {0, 0, 0}), demo::kSunlight});
    } else {
        demo::add_night_lights(scene);
        scene.sky_brightness = 0.03f;
    }
    return scene;
}

} // namespace gnomon::tools
