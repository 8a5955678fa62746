#include "scene/gltf/sizes.h"

#include "scene/gltf/draco.h"

namespace gnomon::tools::gltf {
namespace {

size_t count_of(const Document& document, Value accessor) {
    return document["accessors"].at(accessor.integer(), "accessor")["count"].amount();
}

void tally_mesh(const Document& document, Value mesh, Limits& limits) {
    for (const Value& primitive : mesh["primitives"].list()) {
        const Value positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
        const int mode = primitive["mode"].integer(kTriangles);
        if (!positions || mode < kTriangles || draco_compression(primitive)) continue;
        const size_t vertices = count_of(document, positions);
        const size_t corners = indices.integer() == kAbsent ? vertices : count_of(document, indices);
        tally_primitive(primitive, vertices, mode == kTriangles ? corners / 3 : corners, limits);
    }
}

void tally_animation(const Document& document, Value animation, Limits& limits) {
    for (const Value& channel : animation["channels"].list()) {
        const Value sampler = animation["samplers"].at(channel["sampler"].integer(), "animation sampler");
        const Value output = document["accessors"].at(sampler["output"].integer(), "accessor");
        limits.animation_numbers.add(count_of(document, sampler["input"]));
        limits.animation_numbers.add(output["count"].amount(), output["type"].text() == "SCALAR" ? 1 : 4);
    }
}

} // namespace

void tally_primitive(Value primitive, size_t vertices, size_t triangles, Limits& limits) {
    limits.vertices.add(vertices, 1 + primitive["targets"].size());
    limits.triangles.add(triangles);
}

void tally_declared_sizes(const Document& document, Limits& limits) {
    for (const Value& mesh : document["meshes"].list()) tally_mesh(document, mesh, limits);
    for (const Value& animation : document["animations"].list()) tally_animation(document, animation, limits);
    for (const Value& skin : document["skins"].list())
        if (const Value matrices = skin["inverseBindMatrices"]; matrices.integer() != kAbsent)
            limits.animation_numbers.add(count_of(document, matrices), 16);
    for (const Value& node : document["nodes"].list())
        if (const int mesh = node["mesh"].integer(); mesh != kAbsent)
            limits.pose_values.add(document["meshes"].at(mesh, "mesh")["weights"].size());
}

} // namespace gnomon::tools::gltf
