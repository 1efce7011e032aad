// Draws a flat shape. `v_uv` is the position of a colour in the palette texture.
void main() {
    gl_FragColor = apply_brush(texture2D(lookup_table, v_uv));
}
