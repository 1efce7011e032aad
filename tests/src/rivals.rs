//! A character of our own in the layout of a Rivals of Aether Workshop character, for the importer's
//! tests. Its scripts are in `tests/rivals`, and its art is drawn here.

use include_dir::{Dir, include_dir};

use crate::files::{png, wav};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rivals");

const CLAY: [u8; 4] = [200, 100, 40, 255];
const MASK_GREEN: [u8; 4] = [0, 255, 0, 255];

/// Draws a strip of square frames. Each has a body 28 wide and 56 tall, or as much of it as fits, whose
/// feet are 2 above the middle of the bottom edge.
pub fn strip(side: u32, count: u32, color: [u8; 4]) -> Vec<u8> {
    png(side * count, side, |x, y| {
        let is_in_body = (x % side).abs_diff(side / 2) <= 14 && y + 58 >= side && y + 2 < side;
        if is_in_body { color } else { [0; 4] }
    })
}

/// Lists each of the character's files, with its path in the character's folder.
pub fn character_files() -> Vec<(String, Vec<u8>)> {
    let art = [
        ("portrait.png", strip(80, 1, CLAY)),
        ("hud.png", strip(32, 1, CLAY)),
        ("sprites/idle_strip4.png", strip(64, 4, CLAY)),
        ("sprites/dash_strip6.png", strip(64, 6, CLAY)),
        ("sprites/jump_strip3.png", strip(64, 3, CLAY)),
        ("sprites/crouch_strip2.png", strip(64, 2, CLAY)),
        ("sprites/hurtbox.png", strip(64, 1, MASK_GREEN)),
        ("sprites/swing_strip4.png", strip(96, 4, CLAY)),
        ("sprites/swing_hurt_strip4.png", strip(96, 4, MASK_GREEN)),
        ("sprites/swing_air_strip4.png", strip(96, 4, CLAY)),
        ("sprites/pot_strip2.png", strip(16, 2, CLAY)),
        ("sprites/glaze_strip3.png", strip(24, 3, CLAY)),
        ("sprites/unused.png", strip(8, 1, CLAY)),
        ("sounds/hop.wav", wav(1, &[0; 64])),
        ("sounds/hit.wav", wav(1, &[0; 64])),
    ];
    let mut files = Vec::from_iter(art.map(|(path, bytes)| (path.to_owned(), bytes)));
    let mut folders = vec![&SCRIPTS];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            files.push((file.path().to_string_lossy().into(), file.contents().into()));
        }
    }
    files
}
