// A parsed glTF file that is valid but for the rare mistakes that the choices put in.
#pragma once

#include "choices.h"
#include "scene/gltf/container.h"

namespace gnomon::tools::fuzz {

gltf::Container choose_model(Choices& choices);

} // namespace gnomon::tools::fuzz
