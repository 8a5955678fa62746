#include "scene/demo/buildings.h"

#include "scene/demo/random.h"

namespace gnomon::tools::demo {
namespace {

constexpr Color kStone{0.55f, 0.48f, 0.38f};
constexpr Color kTimber{0.12f, 0.07f, 0.04f};
constexpr Color kTile{0.47f, 0.15f, 0.07f};
constexpr Color kSlate{0.13f, 0.16f, 0.2f};
constexpr Color kGlass{0.025f, 0.04f, 0.06f};
constexpr Color kPaint{0.82f, 0.8f, 0.74f};

constexpr float kBay = 2.5f;
constexpr float kStorey = 2.8f;
constexpr float kHouseDepth = 6;
constexpr float kRoofSlope = 0.85f;
constexpr float kPaneThickness = 0.04f;

// Windows and doors go on a wall that lies in the frame's XY plane.
void add_window(Model& model, glm::vec3 sill, Color shutters) {
    model.box(sill, {kPaneSize, kPaneThickness}, kGlass);
    model.box(sill - 0.08f * kUp, {1.1f, 0.08f, 0.34f}, kStone);
    model.box(sill + 1.25f * kUp, {1.1f, 0.14f, 0.18f}, kTimber);
    for (const float x : {-0.41f, 0.0f, 0.41f}) model.box(sill + glm::vec3(x, 0, 0), {0.05f, 1.25f, 0.1f}, kPaint);
    for (const float y : {0.4f, 0.82f}) model.box(sill + y * kUp, {0.8f, 0.035f, 0.08f}, kPaint);
    for (const float x : {-0.66f, 0.66f}) model.box(sill + glm::vec3(x, 0, 0.06f), {0.4f, 1.25f, 0.05f}, shutters);
}

void add_door(Model& model, glm::vec3 foot, Color color) {
    model.box(foot, {1.3f, 2.25f, 0.16f}, kTimber);
    model.box(foot, {1, 2.1f, 0.2f}, color);
    model.box(foot, {1.6f, 0.16f, 1.2f}, kStone);
    model.beam(foot + 2.75f * kUp, foot + glm::vec3(0, 2.35f, 0.95f), {1.9f, 0.07f}, kTile);
    for (const float x : {-0.8f, 0.8f})
        model.beam(foot + glm::vec3(x, 1.7f, 0), foot + glm::vec3(x, 2.36f, 0.8f), {0.07f, 0.07f}, kTimber);
}

glm::vec3 foot_of_bay(int bay, int bays, int storey) {
    return glm::vec3(2 * bay + 1 - bays, storey, 0) * glm::vec3(kBay / 2, kStorey, 0);
}

void add_wall_openings(Model& model, const House& house, int bays, bool with_door) {
    for (int storey = 0; storey < house.storeys; ++storey) {
        for (int bay = 0; bay < bays; ++bay) {
            const glm::vec3 foot = foot_of_bay(bay, bays, storey);
            if (with_door && storey == 0 && bay == bays / 2)
                add_door(model, foot, house.shutters);
            else
                add_window(model, foot + kUp, house.shutters);
        }
    }
}

// The half of a gabled roof that slopes toward +Z, in overlapping tiles.
void add_roof_slope(Model& model, float width, float ridge, Random& random) {
    constexpr float kRun = kHouseDepth / 2 + 0.5f;
    constexpr int kRows = 10;
    const glm::vec3 top = (ridge + 0.1f) * kUp;
    const glm::vec3 fall(0, -kRoofSlope * kRun, kRun);
    model.beam(top, top + fall, {width, 0.14f}, kTimber);

    const auto columns = static_cast<int>(width / 0.3f);
    const glm::vec3 across(width / static_cast<float>(columns), 0, 0);
    const glm::vec3 down = fall / float{kRows};
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const glm::vec3 corner = top + glm::vec3(-width / 2, 0.11f, 0) + static_cast<float>(column) * across +
                                     static_cast<float>(row) * down;
            const glm::vec3 length = 1.15f * down + random.between(0.05f, 0.09f) * kUp;
            model.polygon({corner, corner + length, corner + length + across, corner + across},
                          kTile * random.between(0.75f, 1.2f));
        }
    }
}

} // namespace

Mesh house_mesh(const House& house) {
    const float width = kBay * static_cast<float>(house.bays) + 0.6f;
    const float eaves = kStorey * static_cast<float>(house.storeys) + 0.4f;
    const float ridge = eaves + kRoofSlope * kHouseDepth / 2;
    Random random(house.bays);
    Model model;
    model.box({0, 0, 0}, {width, eaves, kHouseDepth}, house.walls);
    model.box(-kUp, {width + 0.1f, 1.55f, kHouseDepth + 0.1f}, kStone);
    model.rod({-width / 2 - 0.4f, ridge + 0.2f, 0}, {width / 2 + 0.4f, ridge + 0.2f, 0}, {0.12f, 0.12f}, kTile);

    const glm::vec3 chimney(1.3f - width / 2, eaves, 0.9f);
    model.box(chimney, {0.7f, 3.4f, 0.9f}, kStone);
    model.box(chimney + 3.4f * kUp, {0.9f, 0.12f, 1.1f}, kStone);
    for (const float z : {-0.22f, 0.22f}) model.cone(chimney + glm::vec3(0, 3.5f, z), {0.15f, 0.11f}, 0.5f, kTile, 8);

    for (const float yaw : {0.0f, 180.0f}) {
        model.frame = placed_at({0, 0, 0}, yaw);
        add_roof_slope(model, width + 0.8f, ridge, random);
        model.frame = placed_at(kHouseDepth / 2 * heading(yaw), yaw);
        add_wall_openings(model, house, house.bays, yaw == 0);
        model.frame = placed_at(width / 2 * heading(yaw + 90), yaw + 90);
        add_wall_openings(model, house, 2, false);
        model.polygon({{-kHouseDepth / 2, eaves, 0}, {kHouseDepth / 2, eaves, 0}, {0, ridge, 0}}, house.walls);
        model.box((eaves - 0.2f) * kUp, {kHouseDepth, 0.18f, 0.12f}, kTimber);
        model.box(eaves * kUp, {0.16f, ridge - eaves, 0.1f}, kTimber);
        for (const float x : {-1.5f, 1.5f})
            model.beam((eaves - 0.1f) * kUp, {x, (eaves + ridge) / 2, 0}, {0.09f, 0.14f}, kTimber);
    }
    return std::move(model.mesh);
}

glm::vec3 front_pane(const House& house, int bay) {
    return foot_of_bay(bay, house.bays, 0) + kUp + glm::vec3(0, kPaneSize.y, kHouseDepth + kPaneThickness) / 2.0f;
}

Mesh tower_mesh() {
    constexpr float kSide = 4.4f, kBelfry = 14, kEaves = 17.4f;
    Model model;
    model.box(-kUp, {kSide, kBelfry + 1, kSide}, 1.2f * kStone);
    for (const float y : {4.5f, 9.0f, kBelfry, kEaves}) model.box(y * kUp, {kSide + 0.5f, 0.3f, kSide + 0.5f}, kStone);
    model.cone((kBelfry + 1.2f) * kUp, {0.8f, 0.35f}, 1.4f, {0.3f, 0.2f, 0.06f});
    model.rod((kBelfry + 2) * kUp, (kEaves + 9) * kUp, {0.08f, 0.03f}, kTimber);
    model.ball((kEaves + 7.2f) * kUp, 0.25f, {0.8f, 0.55f, 0.15f});
    model.beam({-0.7f, kEaves + 8.3f, 0}, {0.7f, kEaves + 8.3f, 0}, {0.04f, 0.12f}, kTimber);

    for (const float yaw : {0.0f, 90.0f, 180.0f, 270.0f}) {
        model.frame = placed_at(kSide / 2 * heading(yaw), yaw);
        model.polygon({{-2.7f, kEaves + 0.3f, 0.5f}, {2.7f, kEaves + 0.3f, 0.5f}, {0, kEaves + 7, -kSide / 2}}, kSlate);
        model.box({kSide / 2 - 0.25f, -1, -0.25f}, {0.8f, kEaves + 1, 0.8f}, kStone);
        for (const float x : {-0.6f, 0.6f})
            model.cone({x, kBelfry, -0.2f}, {0.15f, 0.13f}, kEaves - kBelfry, kPaint, 8);
        model.box(6.0f * kUp, {0.5f, 1.7f, 0.06f}, kGlass);

        const glm::vec3 clock(0, 11.6f, 0.14f);
        model.rod({0, clock.y, 0}, clock - glm::vec3(0, 0, 0.04f), {1.15f, 1.15f}, kPaint, 24);
        model.beam(clock, clock + glm::vec3(0.3f, -0.55f, 0), {0.04f, 0.12f}, kTimber);
        model.beam(clock, clock + glm::vec3(0.45f, 0.85f, 0), {0.04f, 0.09f}, kTimber);
        if (yaw == 0) add_door(model, {0, 0, 0}, kTimber);
    }
    return std::move(model.mesh);
}

Mesh windmill_mesh() {
    Model model;
    model.cone(-2.0f * kUp, {3.5f, 2.1f}, 13, kPaint);
    model.cone(11.0f * kUp, {2.5f, 1.7f}, 1.4f, kSlate);
    model.cone(12.4f * kUp, {1.7f, 0}, 1.1f, kSlate);
    model.rod(kWindmillHub.y * kUp, kWindmillHub + glm::vec3(0, 0, 0.4f), {0.3f, 0.3f}, kTimber);
    model.box({0, -0.5f, 3}, {1.2f, 2.6f, 0.7f}, kTimber);
    model.box({0, 6, 2.4f}, {0.7f, 1.1f, 0.5f}, kGlass);
    return std::move(model.mesh);
}

Mesh sails_mesh() {
    Model model;
    for (const float angle : {0.0f, 90.0f, 180.0f, 270.0f}) {
        model.frame = glm::mat4_cast(glm::angleAxis(glm::radians(angle), glm::vec3(0, 0, 1)));
        model.box({0, 0, 0}, {0.26f, 9, 0.26f}, kTimber);
        model.box({0.6f, 2, -0.1f}, {1, 6.8f, 0.02f}, kPaint);
        model.box({1.9f, 2, 0}, {0.1f, 6.9f, 0.1f}, kTimber);
        for (int bar = 0; bar <= 9; ++bar)
            model.box({0.9f, 2 + 0.75f * static_cast<float>(bar), 0}, {2, 0.1f, 0.08f}, kTimber);
    }
    return std::move(model.mesh);
}

} // namespace gnomon::tools::demo
