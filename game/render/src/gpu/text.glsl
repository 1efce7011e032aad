// Draws a glyph from the font's distance field. `v_params.y` is the field's value at the edge of a
// stroke, and `v_params.z` is the number of window pixels that a value of 1 stands for.
void main() {
    float depth_inside = v_params.y - texture2D(image, v_uv).r;
    gl_FragColor = apply_brush(vec4(clamp(depth_inside * v_params.z + 0.5, 0.0, 1.0)));
}
