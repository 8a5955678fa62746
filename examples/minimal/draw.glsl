// The struct Draw of minimal.c.
layout(push_constant) uniform Draw {
    mat4 clip_from_world;
    vec3 centre;
    uint camera_index;
    vec3 half_size;
    uint lamp_index;
    vec4 toward_sun;
    vec4 lamp;
};
