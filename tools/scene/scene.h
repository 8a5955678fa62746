// A scene as the tools hold it: plain data, read from a file or generated. Y is up.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gnomon::tools {

enum class Wrap { repeat, mirror, clamp };
enum class Filter { linear, nearest };

struct Texture {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<glm::u8vec4> texels; // sRGB colour and linear alpha; row 0 is at v = 0
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    Filter filter = Filter::linear; // when magnified, and always in the alpha test
};

struct Material {
    glm::vec3 base_color{1}; // linear
    std::optional<uint32_t> texture;
    // The surface exists where the texture's alpha, if it has one, times the vertices' is at least this, (0, 1].
    std::optional<float> alpha_cutoff;
    bool blended = false;      // meant to be seen through, with an opacity of `alpha` times those two
    float alpha = 1;           // of the base colour
    bool single_sided = false; // says the file; see Mesh::one_sided
};

struct MorphTarget {
    std::vector<glm::vec3> position_offsets; // one a vertex
    std::vector<glm::vec3> normal_offsets;   // one a vertex, or none
};

// Triangles of one material. Each attribute has one element a vertex, or none.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals; // none: flat shading
    std::vector<glm::vec2> uvs;     // present when the material has a texture
    std::vector<glm::vec3> colors;  // linear; multiplies the base colour
    std::vector<float> alphas;      // [0, 1]; only if some are under 1, and the material has a cutoff or is blended
    std::vector<glm::u16vec4> joints;
    std::vector<glm::vec4> joint_weights; // sum to 1
    std::vector<MorphTarget> morph_targets;
    std::vector<uint32_t> indices; // never empty
    uint32_t material = 0;
    bool one_sided = false; // from behind, its triangles stop neither sight nor light
};

// Parents come before their children.
struct Node {
    std::optional<uint32_t> parent;
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    std::optional<glm::dmat4> matrix; // replaces the three above
    std::vector<float> morph_weights;
    bool visible = true; // false hides its instances and lights, and its descendants'
};

struct Skin {
    std::vector<uint32_t> joint_nodes;
    std::vector<glm::dmat4> joint_from_mesh; // inverse bind matrices
};

struct Instance {
    uint32_t mesh = 0;
    uint32_t node = 0;
    std::optional<uint32_t> skin;
};

struct Lens {
    double fov_y = glm::radians(60.0);  // radians
    std::optional<double> ortho_height; // set: orthographic, this many units from bottom to top
};

// Looks down its node's -Z, with +Y up.
struct CameraNode {
    uint32_t node = 0;
    Lens lens;
};

enum class LightType { sun, point, spot, rect, tube };

// Stands at its node's origin and shines down its -Z. The other fields are those of Light; no node scales them.
struct LightNode {
    uint32_t node = 0;
    glm::vec3 color{1}; // linear
    LightType type = LightType::sun;
    double size = 0;
    double range = 0;
    double half_angle = glm::radians(45.0);
    double inner_angle = 0;
    float intensity = 1;
    glm::dvec3 edge_u{0}; // the node turns both
    glm::dvec3 edge_v{0};
};

// Key frames of one property of one node. Before the first key and after the last, the value holds.
struct Channel {
    enum class Property { translation, rotation, scale, morph_weights, visibility };
    enum class Interpolation { step, linear, cubic };

    uint32_t node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  // seconds, ascending
    std::vector<double> values; // laid out as glTF has them
};

struct Scene {
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Mesh> meshes;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Instance> instances;
    std::vector<CameraNode> cameras;
    std::vector<LightNode> lights;
    std::vector<Channel> channels;
    float haze_density = 0;            // per unit of distance
    std::vector<std::string> warnings; // what the file has that was left out
    // Blended, and nowhere opaque enough to cast a shadow. Whatever does not draw glass can ignore them.
    std::vector<Instance> faint_instances;
    float sky_brightness = 1;                 // multiplies the sky, its light and the haze: 1 is day
    std::vector<std::filesystem::path> files; // that it came from, and all that those name, read or not
};

} // namespace gnomon::tools
