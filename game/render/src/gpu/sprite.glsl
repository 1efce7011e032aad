// Draws a sprite from a page of the atlas. `v_uv` is in texels, `v_params.y` is the v coordinate of
// the sprite's palette, and `v_params.z` is the number of window pixels that a texel covers.

// The size of the page, in texels.
uniform vec2 page_size;

// Returns the colour of one texel, with premultiplied alpha.
vec4 fetch_texel(vec2 position) {
    vec4 texel = texture2D(image, (position + 0.5) / page_size);
    // An alpha of 1/255 marks a texel whose red channel is a slot in the palette, and whose green
    // channel is its opacity.
    vec4 palette_color = texture2D(lookup_table, vec2((texel.r * 255.0 + 0.5) / 256.0, v_params.y));
    return abs(texel.a * 255.0 - 1.0) < 0.5 ? palette_color * texel.g : vec4(texel.rgb * texel.a, texel.a);
}

// This is sharp bilinear filtering. Texels blend only across the one pixel where they meet, so they
// are crisp and evenly sized at any zoom.
void main() {
    vec2 corner = floor(v_uv - 0.5);
    vec2 weight = clamp((v_uv - corner - 1.0) * v_params.z + 0.5, 0.0, 1.0);
    vec4 top = mix(fetch_texel(corner), fetch_texel(corner + vec2(1.0, 0.0)), weight.x);
    vec4 bottom = mix(fetch_texel(corner + vec2(0.0, 1.0)), fetch_texel(corner + 1.0), weight.x);
    gl_FragColor = apply_brush(mix(top, bottom, weight.y));
}
