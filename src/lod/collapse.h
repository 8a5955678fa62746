// Simplifies a group by collapsing its edges, cheapest first. Costs estimate distances in object space.
//
// meshoptimizer 0.18 cannot lock a group's border without locking the mesh's own, never moves a vertex, and lets UVs
// slide freely.
#pragma once

#include "lod/cost_queue.h"
#include "lod/cover.h"
#include "lod/group.h"
#include "lod/motion.h"
#include "lod/quadric.h"

#include <array>

namespace gnomon::lod {

class Collapser {
public:
    // `limits` has the greatest cost that each point may be collapsed at.
    Collapser(Group& group, Cover& cover, const Motion& motion, std::vector<double> limits);

    // Infinite when no edge is left to try.
    double next_cost() { return queue_.next_cost(); }

    // Collapses the cheapest edge, or finds that it costs more than was thought.
    void try_next();

    // Costs under this are the rounding of the host's floats.
    double noise() const { return noise_; }
    double worst_cost() const { return worst_cost_; }
    // How far the alpha mask has moved over the surface, or a pose may move the surface.
    double worst_slide() const { return worst_slide_; }
    // Whether a collapse has been put off for the light that it would let through.
    bool has_kept_cover() const { return has_kept_cover_; }

private:
    static constexpr size_t kLargestFan = 96;

    struct Edge {
        Group::Index from; // this one goes
        Group::Index to;
    };

    struct Plan {
        Edge edge;
        Point position;
    };

    struct PointState {
        double slide = 0;
        uint32_t visit = 0;
        bool on_border = false;
    };

    std::vector<glm::vec3> add_planes();
    void add_border(Edge edge, Point normal);
    bool is_fold(Edge edge, uint32_t third, uint32_t other_third) const;
    std::vector<Edge> find_edges(std::span<const glm::vec3> normals);
    double price(Edge edge) const;
    Plan plan(Edge edge) const;
    Edge edge_now(Edge edge);
    void offer(Edge edge, double cost);
    bool gather_fan(Edge edge);
    double keep_cover(Plan& plan, double allowed);
    double tearing_cost(Edge edge);
    bool overturns(std::span<const Group::Index> corners, const Point& position) const;
    double squared_distance_to_fan(uint32_t end, const Point& position, double enough) const;
    double shape_cost(const Plan& plan, double allowed) const;
    glm::vec3 uvt_after(uint32_t corner, Edge edge) const;
    double squared_mask_slide(Edge edge) const;
    double slide_of(Edge edge) const;
    void collapse(const Plan& plan);

    Group& group_;
    Cover& cover_;
    const Motion& motion_;
    std::vector<double> limits_;
    bool has_uvts_;
    bool keeps_positions_; // a new one would need new UVs or weights, or be in no buffer
    double noise_;
    std::vector<Quadric> quadrics_; // for each point
    std::vector<PointState> states_;
    CostQueue<Edge> queue_;
    double worst_cost_ = 0;
    double worst_slide_ = 0;
    bool has_kept_cover_ = false;
    uint32_t visit_ = 0;
    Fan fan_; // of the edge being tried
    std::array<Group::Index, 2 * kLargestFan> staying_{};
    std::array<Group::Index, kLargestFan> going_{};
};

} // namespace gnomon::lod
