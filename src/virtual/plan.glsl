// Where shaders find a clipmap's plan.
#ifndef GNOMON_VIRTUAL_PLAN_GLSL
#define GNOMON_VIRTUAL_PLAN_GLSL

#include "virtual/records.h"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer PlanAt {
    ClipmapPlan it;
};

#endif
