//! Finding the line of source that has run into a limit.
//!
//! Most limits look at outcomes, and do not know what caused them. So a simulation can be asked to
//! remember when each op last ran. The blame then goes to the latest op that could have had that outcome.

use std::ops::Range;

use super::{Culprit, Limit};
use crate::vm::{Op, Pc, RareOp};
use crate::{Event, EventKind, Program, Simulation};

/// An op that last ran more than this many ticks ago is not blamed.
const MAX_AGE: u32 = 900;

/// Any of a player's entities can affect their fighter by setting these on itself.
const TERRAIN_VARIABLES: [&str; 2] = ["solid", "one_way"];

/// A line of a moveset's source, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine<'a> {
    pub file: &'a str,
    pub line: u32,
    /// The name of the variable or the builtin that the line is blamed for, or `""`.
    pub word: &'static str,
}

/// The latest run of each of a program's ops.
#[derive(Debug)]
pub(crate) struct OpHistory(Vec<OpRun>);

#[derive(Clone, Copy, Debug, Default)]
struct OpRun {
    /// The tick, or 0 if the op has never run.
    tick: u32,
    slot: u32,
}

impl OpHistory {
    #[inline(always)]
    pub(crate) fn record(&mut self, pc: Pc, tick: u32, slot: usize) {
        self.0[pc as usize] = OpRun { tick, slot: slot as u32 };
    }
}

impl Limit {
    /// Lists the variables and the builtins with which a script can run into the limit.
    pub fn causes(self, culprit: Culprit) -> &'static [&'static str] {
        if let Culprit::UserOf(causes) = culprit {
            return causes;
        }
        match self {
            Limit::HitDamage | Limit::Damage => &["hitbox", "throw", "damage_scale", "scale_hit"],
            Limit::HitKnockback | Limit::HitboxSize | Limit::Multiplier => {
                &["hitbox", "throw", "scale_hit", "bend"]
            }
            Limit::Knockback => &["hitbox", "throw", "grip_offset", "position", "velocity", "size"],
            Limit::Hold => &["hitbox", "grips"],
            Limit::HurtboxSize => &["intangible_bone", "bend"],
            Limit::BodySize => &["size"],
            Limit::Speed => &["velocity", "impulse"],
            Limit::Weight => &["weight"],
            Limit::Freeze => &["freeze"],
            Limit::Status | Limit::StatusDamage | Limit::StatusStrength => &["inflict", "hitbox"],
            // These are always reported with a culprit.
            Limit::RivalVariable | Limit::Protection | Limit::Resistance => &[],
            Limit::Healing => &["percent", "become"],
            Limit::Distance => &["position", "velocity", "impulse", "launch", "ledge_offset"],
            Limit::AirTime => &[
                "gravity_scale",
                "gravity",
                "velocity",
                "impulse",
                "position",
                "air_jumps_left",
                "air_jumps",
                "fall_speed",
                "tick_rate",
                "collides",
                "solid",
                "one_way",
            ],
            Limit::Reach => &["hitbox", "spawn", "position", "grip_offset", "stow", "size"],
        }
    }
}

impl Simulation {
    /// Starts to remember when each op last ran, for [`blame`](Self::blame). This slows scripts down.
    #[doc(hidden)]
    pub fn remember_ops(&mut self) {
        let op_count = self.program().code.ops.len();
        self.scratch.op_history = Some(OpHistory(vec![OpRun::default(); op_count]));
    }

    /// Returns the line, outside the standard library, that most likely caused an event of the latest
    /// step in which a limit acted.
    #[doc(hidden)]
    pub fn blame(&self, event: &Event) -> Option<SourceLine<'_>> {
        let EventKind::Limited { limit, culprit, .. } = event.kind else { return None };
        let program = self.program();
        let known_pc = match culprit {
            Culprit::Unknown | Culprit::UserOf(_) => None,
            Culprit::Op(pc) => Some(pc as usize),
            Culprit::Call(site) => {
                program.code.ops.iter().position(|op| op.call_site() == Some(site))
            }
        };
        if let Some(line) = known_pc.and_then(|pc| line_in_package(program, pc, "")) {
            return Some(line);
        }

        let slot = event.entity.next_slot() - 1;
        let player = self.setup.player_of_slot(slot);
        let mut causes = Vec::new();
        for &name in limit.causes(culprit) {
            let variable = program.find_variable(Some(event.source), name);
            causes.push((name, variable.map_or(0..0, |(_, addresses)| addresses)));
        }
        // The latest run is blamed. Of the runs on one tick, the earliest of the causes is.
        let mut best = None;
        for (pc, run) in self.scratch.op_history.as_ref()?.0.iter().enumerate() {
            let is_recent = run.tick > 0 && event.tick.wrapping_sub(run.tick) <= MAX_AGE;
            if !is_recent || self.setup.player_of_slot(run.slot as usize) != player {
                continue;
            }
            let is_same_entity = run.slot as usize == slot;
            let rank = causes.iter().position(|(name, addresses)| {
                let counts_own_writes = is_same_entity || TERRAIN_VARIABLES.contains(name);
                calls(program, pc, name) || writes(program, pc, addresses, counts_own_writes)
            });
            if let Some(rank) = rank
                && let Some(line) = line_in_package(program, pc, causes[rank].0)
            {
                let key = (run.tick, std::cmp::Reverse(rank));
                if best.is_none_or(|(best_key, _)| key > best_key) {
                    best = Some((key, line));
                }
            }
        }
        best.map(|(_, line)| line)
    }
}

fn line_in_package<'a>(
    program: &'a Program,
    pc: usize,
    word: &'static str,
) -> Option<SourceLine<'a>> {
    let location = program.code.locations[pc];
    let file = location.file as usize;
    let line = SourceLine { file: &program.code.files[file], line: location.line, word };
    (file >= program.code.library_file_count).then_some(line)
}

fn calls(program: &Program, pc: usize, builtin_name: &str) -> bool {
    let site = program.code.ops[pc].call_site();
    site.is_some_and(|site| program.code.call_sites[site as usize].builtin.name == builtin_name)
}

/// Whether an op writes to some addresses through a handle or, if those count, in its own entity.
fn writes(program: &Program, pc: usize, addresses: &Range<usize>, counts_own_writes: bool) -> bool {
    let code = &program.code;
    let op = &code.ops[pc];
    let own_address = match *op {
        Op::Rare { index } => match &code.rare_ops[index as usize] {
            RareOp::Write(write) => return addresses.contains(&write.to.start.into()),
            RareOp::Load { to, .. } | RareOp::Read { to, .. } => Some(*to),
            _ => None,
        },
        Op::Builtin { site } => code.call_sites[site as usize].result.clone().next(),
        _ => op.destination(),
    };
    counts_own_writes && own_address.is_some_and(|address| addresses.contains(&address.into()))
}
