//! A builder that sets up a test match in a few lines: terrain, fighters and rules.

use glam::{Vec2, vec2};
use passframe_runtime::modes::adventure::{Level, Placement};
use passframe_runtime::stage::{Block, Ledge, Mount, Piece, Route, RouteLeg, Surface};
use passframe_runtime::{MatchConfig, Package, Rect, Rules, SpawnPoint, Stage};

use crate::{Scene, build, find_kind, link};

/// A builder for a [`Scene`]. Positions are in pixels, with `y` up.
#[derive(Clone)]
pub struct Arena {
    stage: Stage,
    /// The entity name of each player's fighter, in order of port.
    fighters: Vec<String>,
    rules: Rules,
}

impl Arena {
    /// Starts with no terrain. The blast lines, past which a fighter is knocked out, are 3000
    /// pixels from the origin.
    pub fn empty() -> Arena {
        let stage = Stage::empty(Rect { min: Vec2::splat(-3000.0), max: Vec2::splat(3000.0) });
        Arena { stage, fighters: Vec::new(), rules: Rules::default() }
    }

    /// Starts with a floor at height 0 that runs past both blast lines.
    pub fn flat() -> Arena {
        Arena::empty().solid_rect((-4000.0, -50.0), (4000.0, 0.0))
    }

    /// Starts with a floor at height 0 from -100 to 100, with a ledge at each end.
    pub fn island() -> Arena {
        let mut arena = Arena::empty().solid_rect((-100.0, -60.0), (100.0, 0.0));
        arena.stage.ledges = vec![
            Ledge { position: vec2(-100.0, 0.0), facing: 1.0, mount: Mount::default() },
            Ledge { position: vec2(100.0, 0.0), facing: -1.0, mount: Mount::default() },
        ];
        arena
    }

    /// Adds a solid convex polygon, or a solid line if there are two corners.
    pub fn solid_polygon(mut self, corners: &[(f32, f32)]) -> Arena {
        let corners: Vec<_> = corners.iter().copied().map(Vec2::from).collect();
        self.stage.pieces.push(Piece::new(Surface::Solid, corners));
        self
    }

    /// Adds a solid rectangle, given its bottom left and top right corners.
    pub fn solid_rect(self, (left, bottom): (f32, f32), (right, top): (f32, f32)) -> Arena {
        self.solid_polygon(&[(left, bottom), (right, bottom), (right, top), (left, top)])
    }

    /// Adds a horizontal one-way platform.
    pub fn platform(mut self, left: f32, right: f32, height: f32) -> Arena {
        let corners = [vec2(left, height), vec2(right, height)];
        self.stage.pieces.push(Piece::new(Surface::Platform, corners));
        self
    }

    /// Makes the last piece of terrain travel by `offset` and back, taking `ticks` each way.
    pub fn moving(mut self, offset: (f32, f32), ticks: u16) -> Arena {
        let route_index = self.stage.routes.len() as u16;
        let legs = vec![RouteLeg { to: offset.into(), ticks }, RouteLeg { to: Vec2::ZERO, ticks }];
        self.stage.routes.push(Route { legs, eased: false });
        self.last_piece().mount.route = Some(route_index);
        self
    }

    /// Makes the last piece of terrain a breakable block. It comes back `returns_after` ticks after
    /// it breaks, or never if that is 0.
    pub fn breakable(mut self, health: u16, returns_after: u16) -> Arena {
        let block_index = self.stage.blocks.len() as u16;
        self.stage.blocks.push(Block { health, returns_after });
        self.last_piece().mount.block = Some(block_index);
        self
    }

    fn last_piece(&mut self) -> &mut Piece {
        self.stage.pieces.last_mut().expect("the arena has terrain")
    }

    /// Adds a spawn point that faces left if `x` is positive, and otherwise right.
    pub fn spawn_point(mut self, x: f32, y: f32) -> Arena {
        let faces_left = x > 0.0;
        self.stage.spawn_points.push(SpawnPoint::new(vec2(x, y), faces_left));
        self
    }

    /// Adds a player on the next port, with its own [spawn point](Arena::spawn_point). `entity` is
    /// looked up in the library first, so `"Fighter"` needs no source.
    pub fn fighter(mut self, entity: &str, x: f32, y: f32) -> Arena {
        self.fighters.push(entity.into());
        self.spawn_point(x, y)
    }

    /// Adds two players who face each other at height 0, `gap` pixels apart.
    pub fn duel(self, [left, right]: [&str; 2], gap: f32) -> Arena {
        self.fighter(left, -gap / 2.0, 0.0).fighter(right, gap / 2.0, 0.0)
    }

    /// Turns the stage into an adventure level, with unlimited stocks, and edits that level.
    pub fn level(mut self, edit: impl FnOnce(&mut Level)) -> Arena {
        edit(self.stage.level.get_or_insert_default());
        self.rules.stocks = 0;
        self.rules.push_speed = 5.0;
        self
    }

    /// Turns the stage into an adventure level, and places an entity in it, facing left.
    pub fn place(self, entity: &str, x: f32, y: f32) -> Arena {
        let placement = Placement {
            entity: entity.into(),
            position: vec2(x, y),
            faces_left: true,
            values: Vec::new(),
            tile_values: Vec::new(),
            wave: None,
        };
        self.level(|level| level.placements.push(placement))
    }

    /// Puts the last placed entity in a wave of the level's first brawl: a room that shuts the
    /// players in until they have beaten every wave.
    pub fn in_wave(self, wave: u8) -> Arena {
        self.level(|level| {
            let placement = level.placements.last_mut().expect("an entity has been placed");
            let brawl_index = 0;
            placement.wave = Some((brawl_index, wave));
        })
    }

    /// Edits the match's rules.
    pub fn rules(mut self, edit: impl FnOnce(&mut Rules)) -> Arena {
        edit(&mut self.rules);
        self
    }

    pub fn into_stage(self) -> Stage {
        self.stage
    }

    /// Builds `source`, and [starts the match](Arena::start_with) with it.
    pub fn start(self, source: &str) -> Scene {
        self.start_with(&build(source))
    }

    /// Starts the match and plays its first tick, in which every entity enters its `start` action.
    pub fn start_with(self, package: &Package) -> Scene {
        let program = link([package]);
        let kind_of =
            |name: &String| program.library_kind(name).unwrap_or_else(|| find_kind(&program, name));
        let mut config = MatchConfig::new(self.stage, self.fighters.iter().map(kind_of));
        config.rules = self.rules;
        if let Some(level) = &config.stage.level {
            let names = level.placements.iter().map(|placement| &placement.entity);
            config.cast = names.map(|name| (name.clone(), kind_of(name))).collect();
        }
        let mut scene = Scene::new(program, config);
        scene.wait(1);
        scene
    }
}
