//! Setting a scene up in a few lines: some ground, some fighters, and the rules.

use glam::{Vec2, vec2};
use passframe_runtime::modes::adventure::{Level, Placement};
use passframe_runtime::stage::{Block, Ledge, Piece, Route, RouteLeg, Surface};
use passframe_runtime::{MatchConfig, Package, Rect, Rules, SpawnPoint, Stage};

use crate::{Scene, build, kind, link};

#[derive(Clone)]
pub struct Arena {
    stage: Stage,
    fighters: Vec<String>,
    rules: Rules,
}

impl Arena {
    /// Nothing but air, with blast lines 3000 pixels out.
    pub fn empty() -> Arena {
        let stage = Stage::empty(Rect { min: Vec2::splat(-3000.0), max: Vec2::splat(3000.0) });
        Arena { stage, fighters: Vec::new(), rules: Rules::default() }
    }

    /// A floor at height 0 that nobody will reach the end of.
    pub fn flat() -> Arena {
        Arena::empty().solid_rect((-4000.0, -50.0), (4000.0, 0.0))
    }

    /// A floor at height 0 from -100 to 100, with a ledge at each end.
    pub fn island() -> Arena {
        let mut arena = Arena::empty().solid_rect((-100.0, -60.0), (100.0, 0.0));
        let ledge =
            |x: f32| Ledge { position: vec2(x, 0.0), facing: -x.signum(), mount: <_>::default() };
        arena.stage.ledges = vec![ledge(-100.0), ledge(100.0)];
        arena
    }

    pub fn solid_polygon(mut self, corners: &[(f32, f32)]) -> Arena {
        let corners: Vec<_> = corners.iter().copied().map(Vec2::from).collect();
        self.stage.pieces.push(Piece::new(Surface::Solid, corners));
        self
    }

    pub fn solid_rect(self, low: (f32, f32), high: (f32, f32)) -> Arena {
        self.solid_polygon(&[low, (high.0, low.1), high, (low.0, high.1)])
    }

    pub fn platform(mut self, left: f32, right: f32, height: f32) -> Arena {
        let corners = [vec2(left, height), vec2(right, height)];
        self.stage.pieces.push(Piece::new(Surface::Platform, corners));
        self
    }

    /// Makes the latest piece go this far and back, taking `ticks` each way.
    pub fn moving(mut self, by: (f32, f32), ticks: u16) -> Arena {
        let legs = [by.into(), Vec2::ZERO].map(|to| RouteLeg { to, ticks }).into();
        self.stage.pieces.last_mut().unwrap().mount.route = Some(self.stage.routes.len() as u16);
        self.stage.routes.push(Route { legs, eased: false });
        self
    }

    /// Makes the latest piece a block.
    pub fn breakable(mut self, health: u16, returns_after: u16) -> Arena {
        self.stage.pieces.last_mut().unwrap().mount.block = Some(self.stage.blocks.len() as u16);
        self.stage.blocks.push(Block { health, returns_after });
        self
    }

    /// Adds a player, who faces `x` 0, or to the right from there. `Fighter` is the library's.
    pub fn fighter(mut self, fighter: &str, x: f32, y: f32) -> Arena {
        self.stage.spawn_points.push(SpawnPoint::new(vec2(x, y), x > 0.0));
        self.fighters.push(fighter.into());
        self
    }

    /// Adds two players who face each other at height 0, `gap` pixels apart.
    pub fn duel(self, [left, right]: [&str; 2], gap: f32) -> Arena {
        self.fighter(left, -gap / 2.0, 0.0).fighter(right, gap / 2.0, 0.0)
    }

    /// Makes it a level, and changes that.
    pub fn level(mut self, change: impl FnOnce(&mut Level)) -> Arena {
        change(self.stage.level.get_or_insert_default());
        (self.rules.stocks, self.rules.push_speed) = (0, 5.0);
        self
    }

    /// Makes it a level with this entity in it, facing left.
    pub fn place(self, entity: &str, x: f32, y: f32) -> Arena {
        self.level(|level| {
            level.placements.push(Placement {
                entity: entity.into(),
                position: vec2(x, y),
                faces_left: true,
                values: Vec::new(),
                tile_values: Vec::new(),
                wave: None,
            })
        })
    }

    /// Puts the latest entity in a wave of the first brawl.
    pub fn in_wave(self, wave: u8) -> Arena {
        self.level(|level| level.placements.last_mut().unwrap().wave = Some((0, wave)))
    }

    pub fn rules(mut self, change: impl FnOnce(&mut Rules)) -> Arena {
        change(&mut self.rules);
        self
    }

    pub fn stage(self) -> Stage {
        self.stage
    }

    /// The match after its first tick, in which everyone enters their `start` action.
    pub fn start(self, source: &str) -> Scene {
        self.start_with(&build(source))
    }

    pub fn start_with(self, package: &Package) -> Scene {
        let program = link([package]);
        let named =
            |name: &String| program.library_kind(name).unwrap_or_else(|| kind(&program, 0, name));
        let mut config = MatchConfig::new(self.stage, self.fighters.iter().map(named));
        let placed = config.stage.level.iter().flat_map(|level| &level.placements);
        (config.cast, config.rules) =
            (placed.map(|it| (it.entity.clone(), named(&it.entity))).collect(), self.rules);
        let mut scene = Scene::new(program, config);
        scene.wait(1);
        scene
    }
}
