#version 100
precision highp float;
varying highp vec2 v_place;
varying lowp vec4 v_color;
varying lowp vec4 v_overlay;
varying highp vec3 v_extra;
uniform sampler2D image;
uniform sampler2D table;

// Takes and gives premultiplied alpha. What hides nothing behind it is added to it, so both blend
// modes share one batch. An overlay only dims such light, or a faint halo would turn into a disc.
vec4 finish(vec4 paint) {
    vec3 color = paint.rgb * v_color.rgb * (1.0 - v_overlay.a) + v_overlay.rgb * paint.a * (1.0 - v_extra.x);
    return vec4(color, paint.a * (1.0 - v_extra.x)) * v_color.a;
}
