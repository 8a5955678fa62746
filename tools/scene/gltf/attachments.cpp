#include "scene/gltf/attachments.h"

#include "scene/reading/instances.h"

#include <algorithm>

namespace gnomon::tools::gltf {

Lens read_lens(const Document& document, int camera) {
    const Value source = document["cameras"].at(camera, "camera");
    if (source["type"].text() == "orthographic") {
        const double height = 2 * glm::abs(source["orthographic"]["ymag"].number(0));
        if (height == 0 || !fits_float(height)) refuse("camera {} has a height out of range", camera);
        return {.ortho_height = height};
    }
    const double fov_y = source["perspective"]["yfov"].number(0);
    if (fov_y <= 0 || fov_y >= glm::pi<double>()) refuse("camera {} has a field of view out of range", camera);
    return {.fov_y = fov_y};
}

LightNode read_light(const Document& document, int index, uint32_t node) {
    const Value source = document["extensions"]["KHR_lights_punctual"]["lights"].at(index, "light");
    const auto checked = [&](double number, const char* name) {
        if (number < 0 || !fits_float(number)) refuse("the {} of light {} is out of range", name, index);
        return number;
    };
    LightNode light{.node = node, .intensity = static_cast<float>(checked(source["intensity"].number(1), "intensity"))};
    if (const std::vector<double> color = source["color"].numbers(); color.size() == 3)
        light.color = {checked(color[0], "color"), checked(color[1], "color"), checked(color[2], "color")};
    const std::string_view type = source["type"].text();
    if (type == "directional") return light;

    light.type = LightType::point;
    light.range = checked(source["range"].number(0), "range");
    if (type == "point") return light;

    if (type != "spot") refuse("light {} is neither directional, point nor spot", index);
    const double outer_angle = source["spot"]["outerConeAngle"].number(glm::quarter_pi<double>());
    if (outer_angle <= 0) refuse("the outerConeAngle of light {} is out of range", index);
    light.type = LightType::spot;
    light.half_angle = std::min(outer_angle, glm::pi<double>());
    light.inner_angle = std::clamp(source["spot"]["innerConeAngle"].number(0), 0.0, light.half_angle);
    return light;
}

} // namespace gnomon::tools::gltf
