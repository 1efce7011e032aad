//! A reference model of playing a subaction, which shares no code with the compiler or the engine.

use std::collections::BTreeMap;

use passframe_tests::Scene;

use super::generator::{Effect, FLAG_COUNT, FRAME, RandomSubaction, SPEEDS};
use crate::support::NOTHING;

/// How frames are run, which decides the effects that take place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Every effect takes place.
    Live,
    /// The frames before a `play … from` are skipped: hitboxes, flags and the speed change, but
    /// nothing is logged or counted.
    SkipForPlay,
    /// The frames before a `pass` are skipped in the same way, but the speed also stays as it is.
    SkipForPass,
}

/// The state that an entity should have, part of the way through a subaction.
#[derive(Debug)]
pub(super) struct Model<'a> {
    subaction: &'a RandomSubaction,
    /// The current frame, in units of which [`FRAME`] make one. It keeps counting through loops.
    pub(super) position: u32,
    /// How much `position` grows on each tick.
    pub(super) speed: u32,
    /// How many frames have been run, through all loops.
    frames_run: u32,
    flags: [i32; FLAG_COUNT],
    /// The damage of each open hitbox, by id.
    hitboxes: BTreeMap<i32, i32>,
    logs: Vec<String>,
    /// The value of the entity's variable `count`.
    count: i32,
}

impl Model<'_> {
    /// Starts at frame 1 and normal speed, with no frame run yet.
    pub(super) fn new(subaction: &RandomSubaction) -> Model<'_> {
        Model {
            subaction,
            position: FRAME,
            speed: FRAME,
            frames_run: 0,
            flags: [0; FLAG_COUNT],
            hitboxes: BTreeMap::new(),
            logs: Vec::new(),
            count: 0,
        }
    }

    fn is_done(&self) -> bool {
        !self.subaction.looping && self.frames_run > self.subaction.frames
    }

    /// Returns the frame that the entity should report. A finished subaction stays on its last.
    fn frame(&self) -> u32 {
        let length = self.subaction.frames;
        if self.is_done() { length } else { (self.frames_run - 1) % length + 1 }
    }

    /// Runs frames until `last_frame` of them have been run in all, or the subaction is done.
    pub(super) fn run_to(&mut self, last_frame: u32, mode: Mode) {
        while self.frames_run < last_frame && !self.is_done() {
            self.frames_run += 1;
            // Running off the end closes the hitboxes and keeps the flags.
            if self.is_done() {
                self.hitboxes.clear();
                return;
            }
            // Each time round a loop starts afresh.
            let frame = self.frame();
            if frame == 1 {
                self.hitboxes.clear();
                self.flags = [0; FLAG_COUNT];
            }
            for effect in self.subaction.effects_on(frame) {
                self.apply(effect, mode);
            }
        }
    }

    fn apply(&mut self, effect: Effect, mode: Mode) {
        match effect {
            Effect::OpenHitbox { id, damage } => {
                self.hitboxes.insert(id, damage);
            }
            Effect::ClearHitbox { id } => {
                self.hitboxes.remove(&id);
            }
            Effect::ClearHitboxes => self.hitboxes.clear(),
            Effect::SetFlag { flag, value } => self.flags[flag] = value,
            Effect::IncrementFlag { flag } => self.flags[flag] += 1,
            Effect::SetSpeed(index) if mode != Mode::SkipForPass => {
                self.speed = SPEEDS[index].fixed_point
            }
            Effect::Log(number) if mode == Mode::Live => self.logs.push(number.to_string()),
            Effect::IncrementCount if mode == Mode::Live => self.count += 1,
            Effect::SetSpeed(_) | Effect::Log(_) | Effect::IncrementCount => {}
        }
    }

    /// Advances by one tick, as the engine does on any tick but the subaction's first.
    pub(super) fn advance(&mut self) {
        self.position += self.speed;
        self.run_to(self.position / FRAME, Mode::Live);
    }

    /// Checks port 0's entity against the model. `source` is shown if they differ.
    pub(super) fn assert_matches(&self, scene: &Scene, source: &str) {
        let entity = scene.fighter(0);
        let context = format!("tick {}\n{source}", scene.world.tick());
        assert_eq!(scene.faults(), NOTHING, "{context}");
        assert_eq!(entity.frame(), self.frame(), "{context}");
        assert_eq!(entity.done(), self.is_done(), "{context}");

        // Each hitbox's `x` offset is its id.
        let mut hitboxes: Vec<_> = entity
            .open_hitboxes()
            .map(|(offset, damage)| (offset.x as i32, damage as i32))
            .collect();
        hitboxes.sort_unstable();
        assert_eq!(hitboxes, Vec::from_iter(self.hitboxes.clone()), "{context}");

        // On each tick, `report` logs the flags and the count as two vectors. All other logs are
        // ints.
        let (reports, logs): (Vec<_>, Vec<_>) =
            scene.logs().into_iter().partition(|log| log.starts_with('('));
        let [a, b, c] = self.flags;
        assert_eq!(
            reports[reports.len() - 2..],
            [format!("({a}, {b})"), format!("({c}, {})", self.count)],
            "{context}"
        );
        assert_eq!(logs, self.logs, "{context}");
    }
}
