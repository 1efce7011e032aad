//! The window's icon.

use std::io::Cursor;

use miniquad::conf::Icon;

/// The side of `icon.png`, in pixels.
const SIDE: usize = 64;

pub(crate) fn load() -> Icon {
    let file = Cursor::new(include_bytes!("../icon.png"));
    let mut reader = png::Decoder::new(file).read_info().expect("the icon is a PNG");
    let mut big = [0; SIDE * SIDE * 4];
    reader.next_frame(&mut big).expect("the icon is 64 by 64 RGBA pixels");
    Icon { small: shrink(&big, 4), medium: shrink(&big, 2), big }
}

/// Averages each square of `factor` by `factor` pixels.
fn shrink<const BYTES: usize>(big: &[u8], factor: usize) -> [u8; BYTES] {
    let side = SIDE / factor;
    std::array::from_fn(|index| {
        let channel = index % 4;
        let left = index / 4 % side * factor;
        let top = index / 4 / side * factor;
        let mut sum = 0;
        for y in top..top + factor {
            for x in left..left + factor {
                sum += usize::from(big[(y * SIDE + x) * 4 + channel]);
            }
        }
        (sum / (factor * factor)) as u8
    })
}
