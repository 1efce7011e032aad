#version 100
// The vertex shader of every material. The attributes are the fields of `Vertex` in `canvas/mod.rs`.
attribute vec2 position;
attribute vec2 uv;
attribute vec4 color;
attribute vec4 overlay;
attribute vec3 params;
uniform vec2 window_size;
varying highp vec2 v_uv;
varying lowp vec4 v_color;
varying lowp vec4 v_overlay;
varying highp vec3 v_params;

void main() {
    gl_Position = vec4((position / window_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    v_uv = uv;
    v_color = color / 255.0;
    v_overlay = overlay / 255.0;
    v_params = params;
}
