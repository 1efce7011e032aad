// Applies the colour grade and the scan lines to the scene, which is in `image`. `v_params.y` is the
// strength of the scan lines, and `v_params.z` is how many there are.
//
// The LUT is a row of 32 slices, one for each step of blue, and each slice is 32 by 32 texels. The
// sampler interpolates red and green, and this shader interpolates between two slices.
void main() {
    vec3 lut_position = texture2D(image, v_uv).rgb * 31.0;
    float slice = min(floor(lut_position.b), 30.0);
    vec2 lut_uv = (lut_position.rg + vec2(slice * 32.0, 0.0) + 0.5) / vec2(1024.0, 32.0);
    vec3 next_slice = texture2D(lookup_table, lut_uv + vec2(1.0 / 32.0, 0.0)).rgb;
    vec3 color = mix(texture2D(lookup_table, lut_uv).rgb, next_slice, lut_position.b - slice);
    // A third of each scan line is dark, and the rest is brightened to make up for most of that.
    float is_dark = step(fract(v_uv.y * v_params.z), 0.34);
    gl_FragColor = vec4(color * (1.0 + v_params.y * (0.25 - is_dark)), 1.0);
}
