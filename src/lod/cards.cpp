#include "lod/cards.h"

#include <algorithm>
#include <optional>

namespace gnomon::lod {
namespace {

// A margin is cut in steps of this share of its card, which keeps the UVs short.
constexpr int kMarginSteps = 32;
// Of its diagonal: how far a card's last corner may be from where the others put it.
constexpr double kMostSkew = 1e-4;

// Its vertices' numbers, row by row.
using Card = std::array<uint8_t, 4>;

Bounds bounds_of(const LooseCluster& cluster, std::span<const uint8_t> numbers, glm::vec3 Vertex::*field) {
    Bounds bounds;
    for (const uint8_t number : numbers) bounds.add(cluster.vertices[number].*field);
    return bounds;
}

// Of two triangles, if they share an edge.
std::optional<Card> quad_of(std::span<const uint8_t> one, std::span<const uint8_t> other) {
    const auto apart_from = [](std::span<const uint8_t> triangle) {
        return [=](uint8_t number) { return std::ranges::find(triangle, number) == triangle.end(); };
    };
    if (std::ranges::count_if(one, apart_from(other)) != 1) return std::nullopt;
    const auto first = static_cast<size_t>(std::ranges::find_if(one, apart_from(other)) - one.begin());
    return Card{one[first], one[(first + 1) % 3], one[(first + 2) % 3], *std::ranges::find_if(other, apart_from(one))};
}

// A card faces the way that its first triangle does.
bool faces_like(Card quad, std::span<const uint8_t> second) {
    const auto last = static_cast<size_t>(std::ranges::find(second, quad[3]) - second.begin());
    return second[(last + 1) % 3] == quad[2];
}

bool is_card(const LooseCluster& cluster, Card quad, const Motion& motion) {
    const auto is_even = [&](glm::vec3 Vertex::*field) {
        const auto at = [&](size_t place) { return Point(cluster.vertices[quad[place]].*field); };
        return squared(at(0) - at(1) - at(2) + at(3)) <= kMostSkew * kMostSkew * squared(at(3) - at(0));
    };
    const auto moves_alike = [&](uint8_t number) {
        return motion.slack_between(cluster.vertices[number].source, cluster.vertices[quad[0]].source) == 0;
    };
    return is_even(&Vertex::position) && is_even(&Vertex::uvt) && std::ranges::all_of(quad, moves_alike);
}

// None unless every triangle is in one, and they share no vertex.
std::vector<Card> cards_of(const LooseCluster& cluster, const Motion& motion, bool one_sided) {
    if (2 * cluster.corners.size() != 3 * cluster.vertices.size()) return {};
    std::vector<Card> cards;
    std::array<std::span<const uint8_t>, kClusterVertices> users; // a triangle for each
    for (size_t first = 0; first < cluster.corners.size(); first += 3) {
        const std::span triangle = std::span(cluster.corners).subspan(first, 3);
        std::span<const uint8_t> partner;
        for (const uint8_t number : triangle) partner = users[number].empty() ? partner : users[number];
        for (const uint8_t number : triangle) users[number] = triangle;
        if (partner.empty()) continue;
        const std::optional<Card> quad = quad_of(partner, triangle);
        if (!quad || !is_card(cluster, *quad, motion) || (one_sided && !faces_like(*quad, triangle))) return {};
        cards.push_back(*quad);
    }
    std::array<bool, kClusterVertices> is_used{};
    for (const Card& card : cards) {
        for (const uint8_t number : card) is_used[number] = true;
    }
    const bool are_apart = std::ranges::count(is_used, true) == 4 * std::ssize(cards);
    return are_apart && 4 * cards.size() == cluster.vertices.size() ? cards : std::vector<Card>();
}

// `along` goes from 0 to 1 on each side.
Point between_corners(const std::array<Vertex, 4>& card, glm::vec3 Vertex::*field, glm::dvec2 along) {
    const Point origin = card[0].*field;
    return origin + (Point(card[1].*field) - origin) * along.x + (Point(card[2].*field) - origin) * along.y;
}

// The share of a card that is clear, along one axis and from its end at 0 or at 1.
double margin_of(const std::array<Vertex, 4>& card, const Cutout& cutout, int axis, double end) {
    double clear = 0;
    for (int steps = kMarginSteps / 2; steps != 0; steps /= 2) {
        const double wider = clear + static_cast<double>(steps) / kMarginSteps;
        Bounds uvs;
        for (const double inward : {end, std::abs(end - wider)}) {
            for (const double across : {0, 1})
                uvs.add(between_corners(card, &Vertex::uvt,
                                        axis == 0 ? glm::dvec2(inward, across) : glm::dvec2(across, inward)));
        }
        if (cutout.opacity_between(uvs.low, uvs.high) == Opacity::clear) clear = wider;
    }
    return clear;
}

void cut_margins(LooseCluster& cluster, Card card, const Cutout& cutout) {
    std::array<Vertex, 4> whole{};
    for (size_t place = 0; place < 4; ++place) whole[place] = cluster.vertices[card[place]];
    const glm::dvec2 first(margin_of(whole, cutout, 0, 0), margin_of(whole, cutout, 1, 0));
    const glm::dvec2 last(1 - margin_of(whole, cutout, 0, 1), 1 - margin_of(whole, cutout, 1, 1));
    if (first.x >= last.x || first.y >= last.y || (first == glm::dvec2(0) && last == glm::dvec2(1))) return;
    for (size_t place = 0; place < 4; ++place) {
        const glm::dvec2 along = glm::mix(first, last, glm::bvec2(place & 1, place & 2));
        Vertex& vertex = cluster.vertices[card[place]];
        vertex.position = between_corners(whole, &Vertex::position, along);
        vertex.uvt = between_corners(whole, &Vertex::uvt, along);
    }
}

} // namespace

void drop_clear_triangles(LooseCluster& cluster, const Cutout& cutout) {
    std::vector<Vertex> vertices;
    std::vector<uint8_t> corners;
    std::array<uint32_t, kClusterVertices> places{};
    places.fill(kNone);
    cluster.is_opaque = true;
    for (size_t first = 0; first < cluster.corners.size(); first += 3) {
        const std::span triangle = std::span(cluster.corners).subspan(first, 3);
        const Bounds uvts = bounds_of(cluster, triangle, &Vertex::uvt);
        const Opacity opacity = cutout.opacity_between(uvts.low, uvts.high);
        if (opacity == Opacity::clear) continue;
        cluster.is_opaque = cluster.is_opaque && opacity == Opacity::opaque && uvts.high.z == 0;
        for (const uint8_t number : triangle) {
            if (places[number] == kNone) {
                places[number] = static_cast<uint32_t>(vertices.size());
                vertices.push_back(cluster.vertices[number]);
            }
            corners.push_back(static_cast<uint8_t>(places[number]));
        }
    }
    cluster.vertices = std::move(vertices);
    cluster.corners = std::move(corners);
    cluster.bounds = bounds_of(cluster, cluster.corners, &Vertex::position);
}

void find_cards(LooseCluster& cluster, const Cutout* cutout, const Motion& motion, bool one_sided) {
    const std::vector<Card> cards = cards_of(cluster, motion, one_sided);
    if (cards.empty()) return;
    cluster.kind = kCardCluster;
    cluster.corners.clear();
    std::vector<Vertex> vertices;
    for (const Card& card : cards) {
        if (cutout) cut_margins(cluster, card, *cutout);
        for (const size_t place : {0, 1, 2, 3, 2, 1})
            cluster.corners.push_back(static_cast<uint8_t>(vertices.size() + place));
        for (const uint8_t number : card) vertices.push_back(cluster.vertices[number]);
    }
    cluster.vertices = std::move(vertices);
    cluster.bounds = bounds_of(cluster, cluster.corners, &Vertex::position);
}

} // namespace gnomon::lod
