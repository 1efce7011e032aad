//! Turning the moves that have been found into frame data.

use std::sync::Arc;

use glam::Vec2;
use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Event, Fault, Kind, Program, Rect, WorldView};

use crate::contact::{self, ContactData};
use crate::data::{ActiveKind, Area, Charged, FrameData, HitboxData, Move};
use crate::explore::{Exploration, FoundMove, Performance, WorkLimits, explore, form_prefix};
use crate::harness::{ATTACKER, FaultResult, Harness};
use crate::inputs::to_runs;
use crate::landing::{self, LandingData};
use crate::one_line;
use crate::whiff::Whiff;

/// The variables that describe how a fighter moves.
const ATTRIBUTES: [&str; 12] = [
    "weight",
    "walk_speed",
    "dash_speed",
    "run_speed",
    "air_speed",
    "gravity",
    "fall_speed",
    "fast_fall_speed",
    "jump_squat",
    "jump_speed",
    "short_hop_speed",
    "air_jumps",
];

/// Every standard slot is played, however heavy the scripts are. The search for other moves stops after
/// a few seconds' work.
const LIMITS: WorkLimits = WorkLimits { slots: u64::MAX, total: 4_000_000_000 };

/// How much of a move to measure.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only what playing the move once shows, with nothing about hits or landings.
    Timing,
    Full,
}

/// A fighter's moves, ready to be measured or played. Each has an index, in the order of a move list.
pub struct FoundMoves {
    program: Arc<Program>,
    fighter: Kind,
    /// Each move with the form that has it. Of another form, only the moves that differ are here.
    moves: Vec<(Kind, FoundMove)>,
    unreached: Vec<String>,
    /// The first fault in a move. Such a move is left out.
    fault: Option<Box<Fault>>,
}

impl FoundMoves {
    pub fn find_all(program: &Arc<Program>, fighter: Kind) -> FoundMoves {
        FoundMoves::new(program, fighter, explore(program, fighter, LIMITS, None))
    }

    /// Finds moves only up to the one with this name, which is quicker. Its charge and its counter are
    /// left out.
    pub fn find_up_to(program: &Arc<Program>, fighter: Kind, name: &str) -> FoundMoves {
        FoundMoves::new(program, fighter, explore(program, fighter, LIMITS, Some(name)))
    }

    fn new(program: &Arc<Program>, fighter: Kind, exploration: Exploration) -> FoundMoves {
        let unreached = exploration.unreached(program, fighter);
        let mut moves: Vec<(Kind, FoundMove)> = Vec::new();
        for form in exploration.forms {
            for found in form.moves {
                let is_inherited = moves.iter().any(|(_, other)| plays_alike(&found, other));
                if !is_inherited {
                    moves.push((form.kind, found));
                }
            }
        }
        FoundMoves { program: program.clone(), fighter, moves, unreached, fault: exploration.fault }
    }

    /// Returns the first fault in a move.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_deref()
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Finds a move by its name in frame data.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.moves.iter().position(|(form, found)| self.qualify(*form, &found.summary.name) == name)
    }

    fn qualify(&self, form: Kind, name: &str) -> String {
        format!("{}{name}", form_prefix(&self.program, self.fighter, form))
    }

    /// Measures every move. Fails if a move has a fault.
    pub fn frame_data(&self) -> FaultResult<FrameData> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let harness = Harness::new(&self.program, self.fighter)?;
        let attacker = harness.tall.fighter(ATTACKER);
        let value_of = |name| Some((name, attacker.number(name)?));
        let moves = (0..self.moves.len()).map(|index| self.measure(index, Detail::Full));
        Ok(FrameData {
            fighter: self.program.kind_name(self.fighter).into(),
            description: self.program.doc(self.fighter, &[DocTopic::Entity]).map(one_line),
            attributes: ATTRIBUTES.into_iter().filter_map(value_of).collect(),
            moves: moves.collect::<FaultResult<_>>()?,
            unreached: self.unreached.clone(),
        })
    }

    pub fn measure(&self, index: usize, detail: Detail) -> FaultResult<Move> {
        let (form, found) = &self.moves[index];
        let FoundMove { summary, tapped: Performance { start, whiff }, .. } = found;
        let mut contact = ContactData::default();
        let mut landing = LandingData::default();
        let mut charged = None;
        if detail == Detail::Full {
            let mut harness = Harness::new(&self.program, *form)?;
            contact = contact::measure(&mut harness, start, whiff)?;
            landing = landing::measure(&mut harness.tall, start, whiff)?;
            if let Some(performance) = &found.charged {
                charged = Some(measure_charge(&mut harness, performance)?);
            }
        }

        let mut hitboxes = whiff.hitboxes.listing.clone();
        for (frame, throw) in &contact.throws {
            HitboxData::new(throw, *frame, ActiveKind::Throw).add_to(&mut hitboxes);
        }
        let area = area_of(whiff);
        let form_name = (*form != self.fighter).then(|| self.program.kind_name(*form).to_owned());
        let form_suffix = form_name.as_ref().map(|name| format!(", as {name}")).unwrap_or_default();
        Ok(Move {
            name: self.qualify(*form, &summary.name),
            input: format!("{}{form_suffix}", summary.input),
            description: summary.description.clone(),
            action: whiff.action.clone(),
            subactions: whiff.subactions.clone(),
            startup: whiff.hitboxes.startup(),
            active: whiff.hitboxes.active_frames(&contact.shadowed_damages),
            total: whiff.total,
            first_actionable: whiff.first_actionable,
            damage: contact.damage,
            landing_lag: landing.lag,
            autocancel: landing.autocancel,
            on_shield: contact.on_shield,
            ko_percent: contact.ko_percent,
            intangible: whiff.intangible.clone(),
            armored: whiff.armored.clone(),
            on_hit: contact.on_hit,
            reach: area.map(|area| area.forward.max(area.back)),
            area,
            angle: strongest_angle(&hitboxes),
            hitboxes,
            charged,
            counter: summary.counter.clone(),
            form: form_name,
            follows: summary.follows.as_ref().map(|name| self.qualify(*form, name)),
            stance: summary.stance,
            inputs: to_runs(&[&found.preparation[..], &start.lead_in, &start.inputs].concat()),
        })
    }

    /// Plays a move's first `frames` frames as they were measured, and calls `on_frame` after each. A
    /// fault ends the replay early.
    pub fn replay(&self, index: usize, frames: u32, mut on_frame: impl FnMut(WorldView, &[Event])) {
        let (form, found) = &self.moves[index];
        let Ok(mut harness) = Harness::new(&self.program, *form) else { return };
        let start = &found.tapped.start;
        let before_frame = |sandbox: &mut Sandbox, _| start.keep_dummy_clear(sandbox);
        let _ = start.play(&mut harness.tall, frames, before_frame, |sandbox, _| {
            on_frame(sandbox.view(), &sandbox.state.events);
            true
        });
    }
}

/// Whether two forms' moves have the same name, timing and hitboxes.
fn plays_alike(a: &FoundMove, b: &FoundMove) -> bool {
    let a_whiff = &a.tapped.whiff;
    let b_whiff = &b.tapped.whiff;
    a.summary.name == b.summary.name
        && a_whiff.subactions == b_whiff.subactions
        && a_whiff.total == b_whiff.total
        && a_whiff.intangible == b_whiff.intangible
        && a_whiff.armored == b_whiff.armored
        && a_whiff.hitboxes.listing == b_whiff.hitboxes.listing
}

fn measure_charge(harness: &mut Harness, performance: &Performance) -> FaultResult<Charged> {
    let Performance { start, whiff } = performance;
    let contact = contact::measure(harness, start, whiff)?;
    Ok(Charged {
        hold: start.inputs.len() as u32,
        startup: whiff.hitboxes.startup(),
        damage: contact.damage,
        on_shield: contact.on_shield,
        ko_percent: contact.ko_percent,
    })
}

fn strongest_angle(hitboxes: &[HitboxData]) -> Option<f32> {
    let launches =
        |hitbox: &&HitboxData| !matches!(hitbox.kind, ActiveKind::Grab | ActiveKind::Wind);
    let strongest =
        hitboxes.iter().filter(launches).min_by(|a, b| b.damage.total_cmp(&a.damage))?;
    Some(strongest.angle)
}

fn area_of(whiff: &Whiff) -> Option<Area> {
    let boxes = whiff.hitboxes.areas.iter().map(|area| {
        // A projectile does not rise or fall with the fighter.
        let rise = if area.is_projectile { 0.0 } else { area.feet.y };
        area.bounds.translated(-Vec2::Y * rise)
    });
    let bounds = boxes.reduce(Rect::union)?;
    // Adding 0 turns -0 into 0.
    let whole = |distance: f32| distance.max(0.0).round() + 0.0;
    Some(Area {
        forward: whole(bounds.max.x),
        back: whole(-bounds.min.x),
        up: whole(bounds.max.y),
        down: whole(-bounds.min.y),
    })
}
