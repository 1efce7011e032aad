//! The frozen types of a version 1 package's `media` section.
//!
//! Postcard stores fields by position, so their order here is the file format.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use super::rig::Part;
use crate::format::{Upgrade, frozen};
use crate::media as today;
use crate::rig::{self, SheetColor, SheetLayout};

frozen! {
    struct Media => today::Media {
        files: BTreeMap<String, Vec<u8>>,
        sheets: Vec<SheetSource>,
        particles: BTreeMap<String, Vec<Burst>>,
    }

    struct Burst => today::Burst {
        parts: Vec<Part>,
        count: u32,
        delay: [f32; 2],
        life: [f32; 2],
        alpha: f32,
        fade: f32,
        layer: i32,
        follows: bool,
        position: Motion,
        rotation: Motion,
        scale: Motion,
        offset: Motion,
    }

    struct Motion => today::Motion {
        start: [Vec2; 2],
        velocity: [Vec2; 2],
        acceleration: [Vec2; 2],
        drag: f32,
    }
}

#[derive(serde::Deserialize)]
pub struct SheetSource {
    files: Vec<String>,
    cell: Option<UVec2>,
    colors: Vec<([u8; 3], String)>,
}

impl Upgrade for SheetSource {
    type Today = rig::SheetSource;

    fn upgrade(self) -> rig::SheetSource {
        let exact_color = |(rgb, name)| SheetColor { name, rgb, shades: None };
        rig::SheetSource {
            files: self.files,
            layout: SheetLayout::Grid { cell: self.cell },
            colors: self.colors.into_iter().map(exact_color).collect(),
        }
    }
}
