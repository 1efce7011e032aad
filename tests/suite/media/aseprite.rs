//! Flattening an Aseprite file as that editor shows it.

use passframe_media::{Budget, SpriteSheet};
use passframe_tests::files::{Aseprite, Cel, Layer};

use super::{RED, read};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn pixel(depth: u16, frames: usize) -> Aseprite {
    Aseprite::new([1, 1], depth, &vec![100; frames])
}

/// The first pixel of each frame.
fn shown(file: &Aseprite) -> Vec<[u8; 4]> {
    read(file).frames.iter().map(|frame| frame.pixels[0]).collect()
}

fn refusal(file: &Aseprite) -> String {
    SpriteSheet::read([("a.ase", &file.to_bytes()[..])], None, &mut Budget::default()).unwrap_err()
}

fn on(layer: u16) -> Cel {
    Cel { layer, ..Cel::default() }
}

fn blended(blend_mode: u16, under: [u8; 4], top: [u8; 4]) -> [u8; 4] {
    let file = pixel(32, 1).layer(1, 0, 0).add_layer(Layer { blend_mode, ..Layer::default() });
    shown(&file.cel(0, 0, 255, &under).cel(0, 1, 255, &top))[0]
}

#[test]
fn each_blend_mode_follows_its_formula() {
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
        let found = blended(mode, [30, 140, 220, 255], [190, 100, 60, 255]);
        assert_eq!(found, [red, green, blue, 255], "{name}");
    }
}

#[test]
fn a_blend_mode_counts_only_as_far_as_there_is_a_backdrop() {
    const MULTIPLY: u16 = 1;
    assert_eq!(blended(MULTIPLY, CLEAR, RED), RED);
    assert_eq!(blended(MULTIPLY, GREEN, [255, 0, 0, 0]), GREEN);
    // Aseprite mixes toward the product twice, each time by the backdrop's alpha.
    assert_eq!(blended(MULTIPLY, [0, 255, 0, 128], RED), [63, 0, 0, 255]);
}

#[test]
fn grey_layers_blend_as_coloured_ones_do() {
    let addition = Layer { blend_mode: 16, ..Layer::default() };
    let file = pixel(16, 1).layer(1, 0, 0).add_layer(addition);
    assert_eq!(
        shown(&file.cel(0, 0, 255, &[100, 255]).cel(0, 1, 255, &[50, 255])),
        [[150, 150, 150, 255]]
    );
}

#[test]
fn the_transparent_index_is_a_colour_only_on_a_visible_background() {
    let file = |background_flags| {
        let mut file = Aseprite::new([3, 1], 8, &[100]).palette(&[RED, GREEN, BLUE]);
        file.transparent_index = 1;
        let file = file.layer(background_flags, 0, 0).layer(1, 0, 0);
        read(&file.cel(0, 0, 255, &[1, 0, 0]).cel(0, 1, 255, &[1, 1, 2])).frames.remove(0).pixels
    };
    assert_eq!(file(1 | 8), [GREEN, RED, BLUE]);
    assert_eq!(file(1), [CLEAR, RED, BLUE]);
    assert_eq!(file(8), [CLEAR, CLEAR, BLUE]);
}

#[test]
fn a_palette_can_be_long_and_can_change_from_frame_to_frame() {
    assert_eq!(
        shown(&pixel(32, 1).palette(&[BLUE; 700]).layer(1, 0, 0).cel(0, 0, 255, &RED)),
        [RED]
    );
    let mut file = pixel(8, 3).palette(&[RED; 300]).layer(1, 0, 0).cel(0, 0, 255, &[2]);
    for frame in 1..3 {
        file = file.linked_cel(Cel { frame, ..on(0) }, 0);
    }
    assert_eq!(shown(&file.palette_change(1, 2, &[BLUE])), [RED, BLUE, BLUE]);
}

#[test]
fn an_old_palette_counts_unless_there_is_a_new_one() {
    // One packet, which skips an entry and has one colour.
    let old = |file: Aseprite, chunk, [r, g, b]: [u8; 3]| {
        shown(&file.chunk(0, chunk, &[vec![1, 0, 1, 1, r, g, b]]).layer(1, 0, 0).cel(
            0,
            0,
            255,
            &[1],
        ))
    };
    assert_eq!(old(pixel(8, 1), 0x04, [63, 32, 0]), [[63, 32, 0, 255]]);
    assert_eq!(old(pixel(8, 1), 0x11, [63, 32, 0]), [[255, 130, 0, 255]]);
    assert_eq!(old(pixel(8, 1).palette(&[RED, [1, 2, 3, 4]]), 0x04, [9; 3]), [[1, 2, 3, 4]]);
}

/// Tile 1 has the greys 1 and 2 above 3 and 4.
fn tilemap(tileset_flags: u32, cell: u32) -> Vec<u8> {
    let tiles = [9, 9, 9, 9, 1, 2, 3, 4].map(|grey| [grey, 255]);
    let file = Aseprite::new([2, 2], 16, &[100])
        .tileset(tileset_flags, [2, 2], 2, tiles.as_flattened())
        .layer(1, 2, 0)
        .tilemap_cel(Cel { position: [-2, 0], ..on(0) }, [3, 1], &[1, cell, 1]);
    read(&file).frames[0].pixels.iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn tiles_are_flipped_and_turned() {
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
        assert_eq!(tilemap(6, flips << 29 | 1), expected, "x, y, diagonal: {flips:03b}");
    }
}

#[test]
fn an_empty_cell_and_a_missing_tile_show_nothing() {
    assert_eq!([tilemap(6, 0), tilemap(6, 2), tilemap(2, u32::MAX)], [[0; 4]; 3]);
    assert_eq!(tilemap(2, 0), [9; 4]);
}

#[test]
fn what_cannot_be_drawn_is_refused_only_on_a_visible_layer() {
    let map = |flags| {
        let file =
            pixel(32, 1).add_layer(Layer { name: "Map", flags, kind: 2, ..Layer::default() });
        file.tilemap_cel(on(0), [1, 1], &[1])
    };
    assert_eq!(refusal(&map(1)), "`a.ase` does not hold the tiles of its tilemap layer `Map`");
    assert_eq!(shown(&map(0)), [CLEAR]);
    let odd = |flags| pixel(32, 1).add_layer(Layer { flags, blend_mode: 19, ..Layer::default() });
    assert!(refusal(&odd(1)).contains("unknown blend mode in the layer `Layer`"));
    assert_eq!(shown(&odd(0)), [CLEAR]);
}

#[test]
fn a_group_has_an_opacity_and_a_blend_mode_only_if_the_file_says_so() {
    let file = |flags, group: Layer| {
        let mut file = pixel(32, 1).layer(1, 0, 0).add_layer(group).layer(1, 0, 1).layer(1, 0, 1);
        file.flags = flags;
        shown(&file.cel(0, 0, 255, &BLUE).cel(0, 2, 255, &GREEN).cel(0, 3, 255, &RED))[0]
    };
    let faded = Layer { kind: 1, opacity: 128, ..Layer::default() };
    let added = Layer { kind: 1, blend_mode: 16, ..Layer::default() };
    assert_eq!([file(1, faded), file(1, added)], [RED; 2]);
    // The group fades as a whole, so the green that its red covers stays covered.
    assert_eq!(file(3, faded), [128, 0, 127, 255]);
    assert_eq!(file(3, added), [255, 0, 255, 255]);
    assert_eq!(file(3, Layer { flags: 0, ..faded }), BLUE);
}

#[test]
fn a_layers_opacity_multiplies_its_cels_unless_the_file_is_too_old_to_have_one() {
    let mut file = pixel(32, 1).add_layer(Layer { opacity: 128, ..Layer::default() });
    file = file.cel(0, 0, 128, &RED);
    assert_eq!(shown(&file), [[255, 0, 0, 64]]);
    file.flags = 0;
    assert_eq!(shown(&file), [[255, 0, 0, 128]]);
}

#[test]
fn a_z_index_counts_every_layer_and_stops_at_the_background() {
    let top = |bottom_flags, [red_z, green_z]: [i16; 2]| {
        let file = pixel(32, 1).layer(bottom_flags, 0, 0).layer(0, 0, 0).layer(1, 0, 0);
        let file = file.image_cel(Cel { z_index: red_z, ..on(0) }, [1, 1], &RED);
        shown(&file.image_cel(Cel { z_index: green_z, ..on(2) }, [1, 1], &GREEN))[0]
    };
    assert_eq!([[1, 0], [2, 0], [0, -1], [0, -2]].map(|z| top(1, z)), [GREEN, RED, GREEN, RED]);
    assert_eq!(top(1 | 8, [0, -9]), GREEN);
}

#[test]
fn a_cel_is_clipped_to_the_canvas_and_a_linked_one_has_its_own_place() {
    let file = pixel(32, 4)
        .layer(1, 0, 0)
        .image_cel(Cel { position: [-1, -1], ..on(0) }, [2, 2], &[RED, RED, BLUE, GREEN].concat())
        .linked_cel(Cel { frame: 1, position: [0, -1], ..on(0) }, 0)
        .linked_cel(Cel { frame: 2, transparency: 155, ..on(0) }, 1)
        .linked_cel(Cel { frame: 3, position: [1, 0], ..on(0) }, 0);
    assert_eq!(shown(&file), [GREEN, BLUE, [255, 0, 0, 100], CLEAR]);
}

#[test]
fn a_tag_plays_in_its_direction_as_often_as_it_says() {
    let steps = |range, direction, repeats| {
        let tag = read(&pixel(32, 3).tag("t", range, direction, repeats)).tags.remove(0);
        assert_eq!(tag.looping, repeats == 0);
        tag.steps.iter().map(|step| step.0.to_string()).collect::<String>()
    };
    let each_direction = |repeats| [0, 1, 2, 3].map(|direction| steps([0, 2], direction, repeats));
    assert_eq!(each_direction(0), ["012", "210", "0121", "2101"]);
    assert_eq!(each_direction(1), ["012", "210", "012", "210"]);
    assert_eq!(each_direction(3), ["012012012", "210210210", "0121012", "2101210"]);
    assert_eq!([steps([1, 1], 2, 2), steps([1, 7], 0, 0), steps([0, 1], 9, 0)], ["11", "12", "01"]);
}

#[test]
fn a_frame_with_no_length_has_the_files() {
    let file = Aseprite::new([1, 1], 32, &[0, 30]).tag("t", [0, 1], 0, 0);
    assert_eq!(read(&file).tags[0].steps, [(0, 100), (1, 30)]);
}
