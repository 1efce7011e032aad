// `v_place` is a colour in the table of palettes.
void main() {
    gl_FragColor = finish(texture2D(table, v_place));
}
