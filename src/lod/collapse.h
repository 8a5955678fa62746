// Simplifies a group by collapsing its edges, cheapest first. Costs estimate distances in object space.
//
// meshoptimizer 0.18 cannot lock a group's border without locking the mesh's own, never moves a vertex, and lets UVs
// slide freely.
#pragma once

#include "lod/cost_queue.h"
#include "lod/cover.h"
#include "lod/group.h"
#include "lod/quadric.h"

namespace gnomon::lod {

class Collapser {
public:
    // `limits` has the greatest cost that each point may be collapsed at.
    Collapser(Group& group, Cover& cover, std::vector<double> limits, bool has_uvts);

    // Infinite when no edge is left to try.
    double next_cost() { return queue_.next_cost(); }

    // Collapses the cheapest edge, or finds that it costs more than was thought.
    void try_next();

    // Costs under this are the rounding of the host's floats.
    double noise() const { return noise_; }
    double worst_cost() const { return worst_cost_; }
    // How far the alpha mask has moved over the surface.
    double worst_slide() const { return worst_slide_; }
    // Whether a collapse has been put off for the light that it would let through.
    bool has_kept_cover() const { return has_kept_cover_; }

private:
    struct Edge {
        uint32_t from; // this one goes
        uint32_t to;
    };

    struct Plan {
        Edge edge;
        Point position;
        double cost;
    };

    struct PointState {
        Quadric quadric; // about origin_
        double slide = 0;
        uint32_t visit = 0;
        bool on_border = false;
    };

    void add_planes();
    void add_border(Edge edge, uint32_t third);
    bool is_fold(Edge edge, uint32_t third, uint32_t other_third) const;
    void add_edges();
    Plan plan(Edge edge) const;
    void offer(Edge edge, double cost);
    bool gather_fan(Edge edge);
    double keep_cover(Plan& plan, double allowed);
    double tearing_cost(Edge edge);
    double shape_cost(const Plan& plan, double allowed) const;
    glm::vec3 uvt_after(uint32_t corner, Edge edge) const;
    double slide_of(Edge edge) const;
    void collapse(const Plan& plan);

    Group& group_;
    Cover& cover_;
    std::vector<double> limits_;
    bool has_uvts_;
    Point origin_;
    double noise_;
    std::vector<PointState> states_;
    CostQueue<Edge> queue_;
    double worst_cost_ = 0;
    double worst_slide_ = 0;
    bool has_kept_cover_ = false;
    uint32_t visit_ = 0;
    Fan fan_; // of the edge being tried
};

} // namespace gnomon::lod
