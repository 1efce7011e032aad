//! The frozen types of a version 1 package's `media` section.
//!
//! Postcard stores fields by position, so their order here is the file format.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};

use super::rig::Part;
use crate::format::frozen;
use crate::media as today;

frozen! {
    struct Media => today::Media {
        files: BTreeMap<String, Vec<u8>>,
        sheets: Vec<SheetSource>,
        particles: BTreeMap<String, Vec<Burst>>,
    }

    struct SheetSource => crate::rig::SheetSource {
        files: Vec<String>,
        cell: Option<UVec2>,
        colors: Vec<([u8; 3], String)>,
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
