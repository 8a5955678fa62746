// The renderer binds Gnomon's descriptor set after its own.
const uint gnomon_set = 1;
#include "gnomon/gnomon.glsl"
