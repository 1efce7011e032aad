#version 100
// The start of every material's fragment shader.
precision highp float;
varying highp vec2 v_uv;
varying lowp vec4 v_color;
varying lowp vec4 v_overlay;
// x is 1 for additive blending and 0 for normal blending. Each material defines y and z.
varying highp vec3 v_params;
uniform sampler2D image;
// This is the palette texture, except that the grade has its LUT here.
uniform sampler2D lookup_table;

// Applies the vertex's colour, overlay and blend mode to a colour. Both the argument and the result
// have premultiplied alpha. A result with an alpha of 0 is added to what is behind it, so both blend
// modes share one batch. An overlay only dims an additive colour, or a faint halo would become a disc.
vec4 apply_brush(vec4 base) {
    float coverage = 1.0 - v_params.x;
    vec3 color = base.rgb * v_color.rgb * (1.0 - v_overlay.a) + v_overlay.rgb * base.a * coverage;
    return vec4(color, base.a * coverage) * v_color.a;
}
