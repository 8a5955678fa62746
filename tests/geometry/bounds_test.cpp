// The books that the CPU keeps of instances: their bounds, their stretch and their slots.
#include "base/bounds_tree.h"
#include "base/index_pool.h"

#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include <random>
#include <set>

namespace gnomon {
namespace {

glm::dvec3 random_point(std::mt19937& engine) {
    const auto number = [&] { return static_cast<double>(engine() % 2001) / 1000 - 1; };
    return {number(), number(), number()};
}

TEST(Bounds, NoMatrixLengthensAnythingByMoreThanItsGreatestStretch) {
    std::mt19937 engine(1);
    for (int trial = 0; trial < 200; ++trial) {
        const glm::dmat3 matrix{random_point(engine), random_point(engine), random_point(engine)};
        glm::dvec3 longest = random_point(engine);
        for (int step = 0; step < 100; ++step) longest = glm::normalize(glm::transpose(matrix) * matrix * longest);
        const double stretch = glm::length(matrix * longest);
        EXPECT_GE(greatest_stretch(matrix), stretch * (1 - 1e-12));
        EXPECT_LT(greatest_stretch(matrix), stretch * 1.2);
    }
    const glm::dmat4 turn = glm::rotate(glm::dmat4(1), 1.0, {1, 2, 3}), scale = glm::scale(glm::dmat4(1), {1, -5, 2});
    EXPECT_NEAR(greatest_stretch(turn * scale), 5, 1e-12);
    EXPECT_NEAR(greatest_stretch(scale * turn), 5, 1e-12);
}

TEST(Bounds, ATreeOfThemIsExactAfterEveryChange) {
    std::mt19937 engine(1);
    BoundsTree tree;
    std::vector<Bounds> boxes;
    for (const size_t count : {1, 2, 7, 33, 5, 1}) {
        tree.resize(count);
        boxes.resize(count);
        for (int change = 0; change < 200; ++change) {
            const size_t index = engine() % count;
            boxes[index] = {};
            for (auto points = engine() % 3; points > 0; --points) boxes[index].add(random_point(engine));
            tree.set(index, boxes[index]);
            Bounds all;
            for (const Bounds& box : boxes) all.add(box);
            ASSERT_TRUE(tree.all() == all) << count << ", " << change;
            const auto lowest = [](const Bounds& box) { return box.low.x + box.low.y; };
            const double least = lowest(std::ranges::min(boxes, {}, lowest));
            ASSERT_EQ(tree.least(lowest, 100), least);
            ASSERT_LE(tree.least(lowest, 2), least);
        }
    }
}

TEST(Indices, TheLowestFreeOneIsTakenAndTheEndFollowsTheHighest) {
    std::mt19937 engine(1);
    IndexPool pool;
    std::set<uint32_t> taken;
    for (uint32_t step = 0; step < 4000; ++step) {
        if (taken.empty() || engine() % 4 < (step / 200 % 2 == 0 ? 3U : 1U)) {
            uint32_t lowest = 0;
            while (taken.contains(lowest)) ++lowest;
            ASSERT_EQ(pool.take(), lowest);
            taken.insert(lowest);
        } else {
            pool.release(taken.extract(std::next(taken.begin(), static_cast<int>(engine() % taken.size()))).value());
        }
        if (step % 7 == 0) pool.give_back_room();
        ASSERT_EQ(pool.count(), taken.size());
        ASSERT_EQ(pool.end(), taken.empty() ? 0 : *taken.rbegin() + 1);
    }
}

} // namespace
} // namespace gnomon
