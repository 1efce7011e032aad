//! The frozen types of a version 1 replay's match configuration and inputs.
//!
//! The configuration is JSON, so the field names here are its keys. The inputs are postcard.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::Deserialize;

use crate::format::{Upgrade, frozen};
use crate::modes::adventure;
use crate::{Revision, fair, stage};

/// One player's controls on one tick.
#[derive(Deserialize)]
pub struct Input {
    buttons: u16,
    stick: [i8; 2],
}

impl Upgrade for Input {
    type Today = crate::Input;

    fn upgrade(self) -> crate::Input {
        // The release had ten buttons, and ignored the other bits.
        const BUTTON_MASK: u16 = (1 << 10) - 1;
        crate::Input::from_parts(self.buttons & BUTTON_MASK, self.stick)
    }
}

frozen! {
    struct Kind(u32) => crate::Kind;

    struct Rect => crate::Rect { min: Vec2, max: Vec2 }

    struct MatchConfig => crate::MatchConfig {
        stage: Stage,
        players: Vec<PlayerConfig>,
        rules: Rules,
        seed: u64,
        #[serde(default)]
        cast: BTreeMap<String, Kind>,
    }
    and { revision: Revision::FIRST, starting_values: Vec::new() }

    struct PlayerConfig => crate::PlayerConfig {
        fighter: Kind,
        spawn_point: usize,
        team: Option<u8>,
        number: u8,
        costume: u8,
    }

    #[serde(default)]
    struct Rules => crate::Rules {
        stocks: u8,
        time_limit: u32,
        countdown: u32,
        sudden_death: u32,
        health: f32,
        input_buffer: u32,
        ledge_forgiveness: u8,
        nudge: u8,
        push_speed: f32,
        ledge_reach: Vec2,
        max_knockback: f32,
        launch_speed: f32,
        launch_decay: f32,
        ground_bounce: f32,
        hitstun_per_five: f32,
        hitlag_damage: f32,
        hitlag_base: f32,
        max_hitlag: f32,
        lift_knockback: f32,
        clank_margin: f32,
        drag: f32,
        staling: [f32; 9],
        fair_play: Option<Clamps>,
    }
    and { finish_freeze: 0 }

    #[derive(Default)]
    #[serde(default)]
    struct Clamps => fair::Clamps {
        damage: Bounds,
        knockback: Bounds,
        hitbox_radius: Bounds,
        least_hurtbox: Option<f32>,
        top_speed: Option<f32>,
        weight: Bounds,
    }
    and { outcomes: None }

    #[derive(Default)]
    struct Bounds => fair::Bounds { min: Option<f32>, max: Option<f32> }

    struct Stage => crate::Stage {
        spawn_points: Vec<SpawnPoint>,
        blast_zone: Rect,
        camera_bounds: Rect,
        scenery: Scenery,
        pieces: Vec<Piece>,
        grids: Vec<TileGrid>,
        ledges: Vec<Ledge>,
        routes: Vec<Route>,
        blocks: Vec<Block>,
        level: Option<Level>,
    }

    struct Scenery => stage::Scenery { backdrop: String, grade: String, music: String }

    struct SpawnPoint => crate::SpawnPoint { position: Vec2, faces_left: bool, respawn: Vec2 }

    enum Surface => stage::Surface { Solid, Platform }

    struct Mount => stage::Mount { route: Option<u16>, block: Option<u16> }

    struct Piece => stage::Piece { corners: Vec<Vec2>, surface: Surface, mount: Mount }

    struct TileGrid => stage::TileGrid {
        surface: Surface,
        origin: Vec2,
        cell: Vec2,
        columns: usize,
        cells: Vec<u16>,
        tiles: Vec<Vec<Vec<Vec2>>>,
    }

    struct Ledge => stage::Ledge { position: Vec2, facing: f32, mount: Mount }

    struct Route => stage::Route { legs: Vec<Leg>, eased: bool }

    struct Leg => stage::RouteLeg { to: Vec2, ticks: u16 }

    struct Block => stage::Block { health: u16, returns_after: u16 }

    #[derive(Default)]
    #[serde(default)]
    struct Level => adventure::Level {
        placements: Vec<Placement>,
        brawls: Vec<Rect>,
        secrets: Vec<Rect>,
        moods: Vec<Mood>,
        caves: Vec<Rect>,
    }

    struct Placement => adventure::Placement {
        entity: String,
        position: Vec2,
        faces_left: bool,
        values: Vec<(String, f32)>,
        wave: Option<(u8, u8)>,
    }
    and { tile_values: Vec::new() }

    struct Mood => adventure::AmbienceZone {
        bounds: Rect,
        grade: String,
        music: String,
        caption: String,
    }
}

/// The release gave these values to the rules that a replay leaves out.
impl Default for Rules {
    fn default() -> Rules {
        Rules {
            stocks: 3,
            time_limit: 0,
            countdown: 0,
            sudden_death: 0,
            health: 100.0,
            input_buffer: 6,
            ledge_forgiveness: 5,
            nudge: 5,
            push_speed: 1.6,
            ledge_reach: Vec2::new(15.0, 12.0),
            max_knockback: 2500.0,
            launch_speed: 0.09,
            launch_decay: 0.153,
            ground_bounce: 0.8,
            hitstun_per_five: 2.0,
            hitlag_damage: 3.0,
            hitlag_base: 3.0,
            max_hitlag: 20.0,
            lift_knockback: 32.0,
            clank_margin: 9.0,
            drag: 0.2,
            staling: [0.09, 0.08, 0.07, 0.06, 0.05, 0.04, 0.03, 0.02, 0.01],
            fair_play: None,
        }
    }
}
