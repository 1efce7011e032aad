// The image is the scene, and the table a LUT of 32 steps. `v_extra` has the strength of the scan
// lines, and how many there are.
void main() {
    vec3 steps = texture2D(image, v_place).rgb * 31.0;
    float tile = min(floor(steps.b), 30.0);
    vec2 at = (steps.rg + vec2(tile * 32.0, 0.0) + 0.5) / vec2(1024.0, 32.0);
    vec3 next = texture2D(table, at + vec2(1.0 / 32.0, 0.0)).rgb;
    vec3 color = mix(texture2D(table, at).rgb, next, steps.b - tile);
    float line = step(fract(v_place.y * v_extra.z), 0.34);
    gl_FragColor = vec4(color * (1.0 + v_extra.y * (0.25 - line)), 1.0);
}
