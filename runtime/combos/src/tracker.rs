//! Following a combo as it is played: which move has hit, and whether the victim could have acted first.
//!
//! A *step* of a combo is one use of a move that hits or grabs, however many times it does so.

use glam::Vec2;
use passframe_runtime::{EntityView, Handle, Kind, Program};

/// The longest gap that a link may have and still be tested for a way out, in ticks. A victim can dodge
/// or jump out of any longer one.
pub(crate) const MAX_GAP: u32 = 4;

/// How many of the attacker's spawned entities are remembered. A further one replaces the oldest.
const REMEMBERED_SPAWNS: usize = 8;
/// A move that is still hitting after this many ticks counts as another step, so that one which never
/// stops is a loop.
const MAX_STEP_TICKS: u32 = 60;

/// One subaction of one kind of fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MoveId {
    pub(crate) kind: Kind,
    index: u16,
}

impl MoveId {
    /// Returns the subaction that a fighter is playing.
    pub(crate) fn playing(fighter: EntityView) -> MoveId {
        MoveId { kind: fighter.kind(), index: fighter.subaction_index().unwrap_or(u16::MAX) }
    }

    pub(crate) fn named(program: &Program, kind: Kind, name: &str) -> Option<MoveId> {
        let indices = program.subaction_names(kind).zip(0..);
        // An entity's own subaction comes after an inherited one that it hides.
        let (_, index) = indices.filter(|&(other, _)| other == name).last()?;
        Some(MoveId { kind, index })
    }

    pub(crate) fn name(self, program: &Program) -> &str {
        program.subaction_names(self.kind).nth(self.index.into()).unwrap_or_default()
    }
}

/// One run through a subaction.
#[derive(Clone, Copy, Default, PartialEq)]
struct MoveUse {
    id: MoveId,
    number: u32,
}

/// An entity of the attacker's, with the use of a move that it has come from.
#[derive(Clone, Copy, Default)]
struct Spawn {
    handle: Handle,
    origin: MoveUse,
    /// Where the entity was on the latest tick, if it was alive.
    position: Option<Vec2>,
}

/// A new step of a combo.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Step {
    pub(crate) id: MoveId,
    /// The ticks for which the victim had been able to act. A true combo has no such gap.
    pub(crate) gap: u32,
    pub(crate) hitstun: i32,
}

/// What has to be remembered from tick to tick to follow a combo.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tracker {
    current_use: MoveUse,
    frame: u32,
    spawns: [Spawn; REMEMBERED_SPAWNS],
    spawn_count: usize,
    /// The use of a move that landed the latest step, or `None` before the first.
    latest_step: Option<MoveUse>,
    ticks_since_step: u32,
    /// The ticks since the victim could first act after the latest hit, counting that tick.
    pub(crate) gap: u32,
}

impl Tracker {
    /// Makes a tracker for a combo that has begun out of its sight.
    pub(crate) fn mid_combo(attacker: EntityView) -> Tracker {
        let current_use = MoveUse { id: MoveId::playing(attacker), number: 0 };
        let frame = attacker.frame();
        Tracker { current_use, frame, latest_step: Some(current_use), ..Tracker::default() }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.latest_step.is_some()
    }

    /// Notes what the attacker and its other entities are doing after a tick.
    pub(crate) fn observe<'a>(
        &mut self,
        attacker: EntityView,
        spawned: impl Iterator<Item = EntityView<'a>>,
    ) {
        let id = MoveId::playing(attacker);
        if id != self.current_use.id || attacker.frame() < self.frame {
            self.current_use = MoveUse { id, number: self.current_use.number + 1 };
        }
        self.frame = attacker.frame();
        self.ticks_since_step += 1;

        let earlier_spawns = self.spawns;
        for spawn in &mut self.spawns {
            spawn.position = None;
        }
        for entity in spawned.take(REMEMBERED_SPAWNS) {
            let position = entity.position();
            match self.spawns.iter_mut().find(|spawn| spawn.handle == entity.handle()) {
                Some(spawn) => spawn.position = Some(position),
                None => {
                    let attacker_distance = attacker.position().distance(position);
                    let origin = nearer_origin(&earlier_spawns, position, attacker_distance);
                    self.spawns[self.spawn_count % REMEMBERED_SPAWNS] = Spawn {
                        handle: entity.handle(),
                        origin: origin.unwrap_or(self.current_use),
                        position: Some(position),
                    };
                    self.spawn_count += 1;
                }
            }
        }
    }

    /// Notes a hit or a grab by one of the attacker's entities, and returns the step if it is a new one.
    /// `before` is the tracker as it was before the tick.
    pub(crate) fn record_hit(
        &mut self,
        attacker: EntityView,
        hitter: Handle,
        hitstun: i32,
        before: &Tracker,
    ) -> Option<Step> {
        // A subaction that has only just started, and has no hitbox, has been played by the hit, as a
        // hold is by a grab.
        let has_moved_on =
            self.current_use != before.current_use && attacker.open_hitboxes().count() == 0;
        let fighter_use = if has_moved_on { before.current_use } else { self.current_use };
        let spawn = self.spawns.iter().find(|spawn| spawn.handle == hitter);
        let hitting_use = spawn.map_or(fighter_use, |spawn| spawn.origin);
        let gap = std::mem::take(&mut self.gap);
        let is_same_step = self.latest_step == Some(hitting_use)
            && self.ticks_since_step < MAX_STEP_TICKS
            && gap == 0;
        if is_same_step {
            return None;
        }
        self.latest_step = Some(hitting_use);
        self.ticks_since_step = 0;
        Some(Step { id: hitting_use.id, gap, hitstun })
    }
}

/// Finds the origin of the spawned entity that is nearest to a new one, if it is much nearer than the
/// attacker is. An explosion thus belongs to the move that threw its bomb.
fn nearer_origin(spawns: &[Spawn], position: Vec2, attacker_distance: f32) -> Option<MoveUse> {
    let mut least_distance = attacker_distance / 2.0;
    let mut origin = None;
    for spawn in spawns {
        let distance = spawn.position.map_or(f32::MAX, |it| it.distance(position));
        if distance < least_distance {
            least_distance = distance;
            origin = Some(spawn.origin);
        }
    }
    origin
}
