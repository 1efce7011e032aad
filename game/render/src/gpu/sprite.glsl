// `v_place` is in texels of a page of the atlas. `v_extra` has the row of its palette, and how many
// pixels of the screen a texel covers.
vec4 texel(vec2 at) {
    vec4 found = texture2D(image, (at + 0.5) / 2048.0);
    // An alpha of 1/255 marks a texel whose red is a place in the palette.
    vec4 painted = texture2D(table, vec2((found.r * 255.0 + 0.5) / 256.0, v_extra.y));
    return abs(found.a * 255.0 - 1.0) < 0.5 ? painted : vec4(found.rgb * found.a, found.a);
}

// Texels blend only across the one pixel where they meet, so they are sharp and even at any zoom.
void main() {
    vec2 corner = floor(v_place - 0.5);
    vec2 share = clamp((v_place - corner - 1.0) * v_extra.z + 0.5, 0.0, 1.0);
    vec4 top = mix(texel(corner), texel(corner + vec2(1.0, 0.0)), share.x);
    vec4 bottom = mix(texel(corner + vec2(0.0, 1.0)), texel(corner + 1.0), share.x);
    gl_FragColor = finish(mix(top, bottom, share.y));
}
