#version 100
attribute vec2 position;
attribute vec2 place;
attribute vec4 color;
attribute vec4 overlay;
attribute vec3 extra;
uniform vec2 size;
varying highp vec2 v_place;
varying lowp vec4 v_color;
varying lowp vec4 v_overlay;
varying highp vec3 v_extra;

void main() {
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    v_place = place;
    v_color = color / 255.0;
    v_overlay = overlay / 255.0;
    v_extra = extra;
}
