// A parsed glTF file that is valid but for the rare mistakes that the choices put in.
#pragma once

#include "choices.h"

#include <tiny_gltf.h>

namespace gnomon::tools::fuzz {

tinygltf::Model choose_model(Choices& choices);

} // namespace gnomon::tools::fuzz
