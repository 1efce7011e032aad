// The image holds distances from each letter's middle line. `v_extra` has the distance of the edge,
// and the pixels in a distance of 1.
void main() {
    float inside = v_extra.y - texture2D(image, v_place).r;
    gl_FragColor = finish(vec4(clamp(inside * v_extra.z + 0.5, 0.0, 1.0)));
}
