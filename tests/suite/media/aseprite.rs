//! Flattening the layers of an Aseprite file into the pictures that the editor shows.
//!
//! A cel is one layer's picture on one frame. `cel(1, 2, …)` and `Cel::new(1, 2)` are on frame 1
//! and layer 2. A tag is a named run of frames.

use passframe_media::{Budget, SpriteSheet};
use passframe_tests::files::aseprite::{
    Aseprite, Cel, ColorDepth, FILE_COMPOSITES_GROUPS, FILE_HAS_LAYER_OPACITY, LAYER_BACKGROUND,
    LAYER_VISIBLE, Layer, REPEAT_FOREVER, TAG_FORWARD, TAG_PING_PONG, TAG_PING_PONG_REVERSE,
    TAG_REVERSE, TILESET_EMBEDDED, TILESET_ZERO_IS_EMPTY,
};

use super::{BLUE, CLEAR, GREEN, RED, pixel_of_each_frame, read_aseprite};
use crate::support::assert_contains;

const BLEND_MULTIPLY: u16 = 1;
const BLEND_ADDITION: u16 = 16;
/// The first blend mode that Aseprite does not have.
const BLEND_UNKNOWN: u16 = 19;

/// Starts a file whose canvas is one pixel.
fn one_pixel_file(depth: ColorDepth, frame_count: usize) -> Aseprite {
    Aseprite::new([1, 1], depth, &vec![100; frame_count])
}

/// Starts a file of one RGBA pixel and one frame.
fn one_rgba_pixel() -> Aseprite {
    one_pixel_file(ColorDepth::Rgba, 1)
}

/// Flattens a file, and lists the first pixel of each frame.
fn flatten(file: &Aseprite) -> Vec<[u8; 4]> {
    pixel_of_each_frame(&read_aseprite(file), 0)
}

fn read_error(file: &Aseprite) -> String {
    SpriteSheet::read([("a.ase", &file.to_bytes()[..])], None, &mut Budget::default()).unwrap_err()
}

/// Returns the colour that shows when a layer with this blend mode lies over a backdrop.
fn blend(blend_mode: u16, backdrop: [u8; 4], source: [u8; 4]) -> [u8; 4] {
    let file = one_rgba_pixel()
        .layer(Layer::PLAIN)
        .layer(Layer { blend_mode, ..Layer::PLAIN })
        .cel(0, 0, &backdrop)
        .cel(0, 1, &source);
    flatten(&file)[0]
}

#[test]
fn each_blend_mode_follows_its_formula() {
    // The rows are in the order of the modes' numbers.
    let expected = [
        ("normal", [190, 100, 60]),
        ("multiply", [22, 55, 52]),
        ("screen", [198, 185, 228]),
        ("overlay", [45, 115, 201]),
        ("darken", [30, 100, 60]),
        ("lighten", [190, 140, 220]),
        ("color dodge", [118, 230, 255]),
        ("color burn", [0, 0, 106]),
        ("hard light", [140, 110, 104]),
        ("soft light", [57, 126, 204]),
        ("difference", [160, 40, 160]),
        ("exclusion", [176, 130, 176]),
        ("hue", [214, 82, 24]),
        ("saturation", [57, 132, 187]),
        ("color", [183, 93, 53]),
        ("luminosity", [36, 146, 226]),
        ("addition", [220, 240, 255]),
        ("subtract", [0, 40, 160]),
        ("divide", [40, 255, 255]),
    ];
    for ((name, [red, green, blue]), mode) in expected.into_iter().zip(0..) {
        let actual = blend(mode, [30, 140, 220, 255], [190, 100, 60, 255]);
        assert_eq!(actual, [red, green, blue, 255], "{name}");
    }
}

#[test]
fn a_blend_mode_counts_only_as_far_as_there_is_a_backdrop() {
    assert_eq!(blend(BLEND_MULTIPLY, CLEAR, RED), RED);
    assert_eq!(blend(BLEND_MULTIPLY, GREEN, [255, 0, 0, 0]), GREEN);
    // Aseprite mixes toward the product twice, each time by the backdrop's alpha.
    assert_eq!(blend(BLEND_MULTIPLY, [0, 255, 0, 128], RED), [63, 0, 0, 255]);
}

#[test]
fn grey_layers_blend_as_coloured_ones_do() {
    let file = one_pixel_file(ColorDepth::Grey, 1)
        .layer(Layer::PLAIN)
        .layer(Layer { blend_mode: BLEND_ADDITION, ..Layer::PLAIN })
        .cel(0, 0, &[100, 255])
        .cel(0, 1, &[50, 255]);
    assert_eq!(flatten(&file), [[150, 150, 150, 255]]);
}

#[test]
fn the_transparent_index_is_a_colour_only_on_a_visible_background() {
    let pixels = |bottom_layer_flags| {
        let mut file = Aseprite::new([3, 1], ColorDepth::Indexed, &[100])
            .palette(&[RED, GREEN, BLUE])
            .layer(Layer { flags: bottom_layer_flags, ..Layer::PLAIN })
            .layer(Layer::PLAIN)
            .cel(0, 0, &[1, 0, 0])
            .cel(0, 1, &[1, 1, 2]);
        file.transparent_index = 1;
        read_aseprite(&file).whole_frame(0).pixels
    };
    assert_eq!(pixels(LAYER_VISIBLE | LAYER_BACKGROUND), [GREEN, RED, BLUE]);
    assert_eq!(pixels(LAYER_VISIBLE), [CLEAR, RED, BLUE]);
    assert_eq!(pixels(LAYER_BACKGROUND), [CLEAR, CLEAR, BLUE]);
}

#[test]
fn a_palette_can_have_more_than_256_colours() {
    let file = one_rgba_pixel().palette(&[BLUE; 700]).layer(Layer::PLAIN).cel(0, 0, &RED);
    assert_eq!(flatten(&file), [RED]);
}

#[test]
fn a_palette_can_change_from_frame_to_frame() {
    let file = one_pixel_file(ColorDepth::Indexed, 3)
        .palette(&[RED; 300])
        .layer(Layer::PLAIN)
        .cel(0, 0, &[2])
        .linked_cel(Cel::new(1, 0), 0)
        .linked_cel(Cel::new(2, 0), 0)
        .palette_change(1, 2, &[BLUE]);
    assert_eq!(flatten(&file), [RED, BLUE, BLUE]);
}

#[test]
fn an_old_palette_counts_unless_there_is_a_new_one() {
    /// The old palette chunk whose channels go from 0 to 255.
    const OLD_PALETTE_8_BIT: u16 = 0x04;
    /// The old palette chunk whose channels go from 0 to 63.
    const OLD_PALETTE_6_BIT: u16 = 0x11;

    let show_entry_1 = |file: Aseprite, chunk_type, [r, g, b]: [u8; 3]| {
        // The chunk has one packet, which skips one entry and then has one colour.
        let packets = vec![1, 0, 1, 1, r, g, b];
        flatten(&file.chunk(0, chunk_type, &[packets]).layer(Layer::PLAIN).cel(0, 0, &[1]))[0]
    };
    let indexed = || one_pixel_file(ColorDepth::Indexed, 1);
    assert_eq!(show_entry_1(indexed(), OLD_PALETTE_8_BIT, [63, 32, 0]), [63, 32, 0, 255]);
    assert_eq!(show_entry_1(indexed(), OLD_PALETTE_6_BIT, [63, 32, 0]), [255, 130, 0, 255]);

    let with_new_palette = indexed().palette(&[RED, [1, 2, 3, 4]]);
    assert_eq!(show_entry_1(with_new_palette, OLD_PALETTE_8_BIT, [9; 3]), [1, 2, 3, 4]);
}

/// The flags of a tileset as Aseprite saves it today.
const USUAL_TILESET: u32 = TILESET_EMBEDDED | TILESET_ZERO_IS_EMPTY;

/// Returns the four greys that one cell of a tilemap shows. Tiles are 2 by 2 pixels: tile 0 is all
/// 9, and tile 1 has 1 and 2 above 3 and 4.
fn cell_greys(tileset_flags: u32, cell: u32) -> Vec<u8> {
    let tiles = [9, 9, 9, 9, 1, 2, 3, 4].map(|grey| [grey, 255]);
    // The map is three cells wide, and only the middle one is on the canvas.
    let file = Aseprite::new([2, 2], ColorDepth::Grey, &[100])
        .tileset(tileset_flags, [2, 2], 2, tiles.as_flattened())
        .layer(Layer::TILEMAP)
        .tilemap_cel(Cel { position: [-2, 0], ..Cel::new(0, 0) }, [3, 1], &[1, cell, 1]);
    read_aseprite(&file).whole_frame(0).pixels.iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn tiles_are_flipped_and_turned() {
    // The rows are in the order of the three flip bits, read as a number.
    let by_flips = [
        [1, 2, 3, 4],
        [1, 3, 2, 4],
        [3, 4, 1, 2],
        [2, 4, 1, 3],
        [2, 1, 4, 3],
        [3, 1, 4, 2],
        [4, 3, 2, 1],
        [4, 2, 3, 1],
    ];
    for (expected, flips) in by_flips.into_iter().zip(0..) {
        assert_eq!(
            cell_greys(USUAL_TILESET, flips << 29 | 1),
            expected,
            "x, y, diagonal: {flips:03b}"
        );
    }
}

#[test]
fn an_empty_cell_and_a_missing_tile_show_nothing() {
    assert_eq!(cell_greys(USUAL_TILESET, 0), [0; 4]);
    assert_eq!(cell_greys(USUAL_TILESET, 2), [0; 4]);
    // In an old tileset, an empty cell has all its bits set, and tile 0 is an ordinary tile.
    assert_eq!(cell_greys(TILESET_EMBEDDED, u32::MAX), [0; 4]);
    assert_eq!(cell_greys(TILESET_EMBEDDED, 0), [9; 4]);
}

#[test]
fn what_cannot_be_drawn_is_refused_only_on_a_visible_layer() {
    let without_tileset = |flags| {
        one_rgba_pixel().layer(Layer { name: "Map", flags, ..Layer::TILEMAP }).tilemap_cel(
            Cel::new(0, 0),
            [1, 1],
            &[1],
        )
    };
    assert_eq!(
        read_error(&without_tileset(LAYER_VISIBLE)),
        "`a.ase` does not hold the tiles of its tilemap layer `Map`"
    );
    assert_eq!(flatten(&without_tileset(0)), [CLEAR]);

    let unknown_mode =
        |flags| one_rgba_pixel().layer(Layer { flags, blend_mode: BLEND_UNKNOWN, ..Layer::PLAIN });
    assert_contains(
        &read_error(&unknown_mode(LAYER_VISIBLE)),
        "unknown blend mode in the layer `Layer`",
    );
    assert_eq!(flatten(&unknown_mode(0)), [CLEAR]);
}

#[test]
fn a_group_has_an_opacity_and_a_blend_mode_only_if_the_file_says_so() {
    // The group has red over green, and lies over blue.
    let pixel = |file_flags, group: Layer| {
        let mut file = one_rgba_pixel()
            .layer(Layer::PLAIN)
            .layer(group)
            .layer(Layer::CHILD)
            .layer(Layer::CHILD)
            .cel(0, 0, &BLUE)
            .cel(0, 2, &GREEN)
            .cel(0, 3, &RED);
        file.flags = file_flags;
        flatten(&file)[0]
    };
    let faded = Layer { opacity: 128, ..Layer::GROUP };
    let added = Layer { blend_mode: BLEND_ADDITION, ..Layer::GROUP };
    assert_eq!(pixel(FILE_HAS_LAYER_OPACITY, faded), RED);
    assert_eq!(pixel(FILE_HAS_LAYER_OPACITY, added), RED);

    let compositing = FILE_HAS_LAYER_OPACITY | FILE_COMPOSITES_GROUPS;
    // The group fades as a whole, so the green that its red covers stays covered.
    assert_eq!(pixel(compositing, faded), [128, 0, 127, 255]);
    assert_eq!(pixel(compositing, added), [255, 0, 255, 255]);
    assert_eq!(pixel(compositing, Layer { flags: 0, ..faded }), BLUE);
}

#[test]
fn a_layers_opacity_multiplies_its_cels_unless_the_file_is_too_old_to_have_one() {
    let mut file = one_rgba_pixel()
        .layer(Layer { opacity: 128, ..Layer::PLAIN })
        .raw_cel(Cel { opacity: 128, ..Cel::new(0, 0) }, &RED);
    assert_eq!(flatten(&file), [[255, 0, 0, 64]]);
    file.flags = 0;
    assert_eq!(flatten(&file), [[255, 0, 0, 128]]);
}

#[test]
fn a_z_index_counts_every_layer_and_stops_at_the_background() {
    // Red is on layer 0 and green on layer 2, with a hidden layer between them.
    let front_color = |bottom_layer_flags, red_z_index, green_z_index| {
        let file = one_rgba_pixel()
            .layer(Layer { flags: bottom_layer_flags, ..Layer::PLAIN })
            .layer(Layer::HIDDEN)
            .layer(Layer::PLAIN)
            .compressed_cel(Cel { z_index: red_z_index, ..Cel::new(0, 0) }, [1, 1], &RED)
            .compressed_cel(Cel { z_index: green_z_index, ..Cel::new(0, 2) }, [1, 1], &GREEN);
        flatten(&file)[0]
    };
    assert_eq!(front_color(LAYER_VISIBLE, 1, 0), GREEN);
    assert_eq!(front_color(LAYER_VISIBLE, 2, 0), RED);
    assert_eq!(front_color(LAYER_VISIBLE, 0, -1), GREEN);
    assert_eq!(front_color(LAYER_VISIBLE, 0, -2), RED);
    assert_eq!(front_color(LAYER_VISIBLE | LAYER_BACKGROUND, 0, -9), GREEN);
}

#[test]
fn a_cel_is_clipped_to_the_canvas_and_a_linked_one_has_its_own_position_and_opacity() {
    let pixels = [RED, RED, BLUE, GREEN].concat();
    let file = one_pixel_file(ColorDepth::Rgba, 4)
        .layer(Layer::PLAIN)
        .compressed_cel(Cel { position: [-1, -1], ..Cel::new(0, 0) }, [2, 2], &pixels)
        .linked_cel(Cel { position: [0, -1], ..Cel::new(1, 0) }, 0)
        .linked_cel(Cel { opacity: 100, ..Cel::new(2, 0) }, 1)
        .linked_cel(Cel { position: [1, 0], ..Cel::new(3, 0) }, 0);
    assert_eq!(flatten(&file), [GREEN, BLUE, [255, 0, 0, 100], CLEAR]);
}

/// Returns the frames that a tag plays in a file of three frames, as a string of digits.
fn tag_frames(frames: [u16; 2], direction: u8, repeats: u16) -> String {
    let file = one_pixel_file(ColorDepth::Rgba, 3).directed_tag("t", frames, direction, repeats);
    let tag = read_aseprite(&file).tags.remove(0);
    assert_eq!(tag.looping, repeats == REPEAT_FOREVER);
    tag.steps.iter().map(|(frame, _)| frame.to_string()).collect()
}

#[test]
fn a_tag_plays_in_its_direction_as_often_as_it_says() {
    for (direction, looping, once, three_times) in [
        (TAG_FORWARD, "012", "012", "012012012"),
        (TAG_REVERSE, "210", "210", "210210210"),
        (TAG_PING_PONG, "0121", "012", "0121012"),
        (TAG_PING_PONG_REVERSE, "2101", "210", "2101210"),
    ] {
        assert_eq!(tag_frames([0, 2], direction, REPEAT_FOREVER), looping);
        assert_eq!(tag_frames([0, 2], direction, 1), once);
        assert_eq!(tag_frames([0, 2], direction, 3), three_times);
    }
}

#[test]
fn a_tag_can_have_one_frame_run_past_the_end_or_have_an_unknown_direction() {
    assert_eq!(tag_frames([1, 1], TAG_PING_PONG, 2), "11");
    assert_eq!(tag_frames([1, 7], TAG_FORWARD, REPEAT_FOREVER), "12");
    assert_eq!(tag_frames([0, 1], 9, REPEAT_FOREVER), "01");
}

#[test]
fn a_frame_with_no_duration_takes_the_one_in_the_files_header() {
    let file = Aseprite::rgba([1, 1], &[0, 30]).tag("t", [0, 1]);
    assert_eq!(read_aseprite(&file).tags[0].steps, [(0, 100), (1, 30)]);
}
