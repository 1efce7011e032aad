//! Playing one try to see which subactions it reaches, and telling whether one of those is a new move.

use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Input, InputQueries};

use super::Explorer;
use crate::harness::{ATTACKER, MoveStart};
use crate::inputs::Reaction;

/// The most frames that a try is followed for after its last input.
const MAX_FOLLOWED_FRAMES: u32 = 180;

/// A run of frames in which the attacker plays one subaction.
pub(super) struct Part {
    pub(super) subaction: String,
    pub(super) first_frame: u32,
    pub(super) last_frame: u32,
    /// Whether the subaction was played from its start. A `pass` joins one part of the way through.
    is_from_start: bool,
    /// Whether the fighter had a hitbox out, threw or spawned something.
    pub(super) attacks: bool,
    /// Whether the fighter was in the air on the last frame.
    pub(super) ends_airborne: bool,
}

/// One frame of a move, from which other inputs can be tried.
pub(super) struct Branch<'a> {
    pub(super) start: &'a MoveStart,
    pub(super) frame: u32,
    /// What the attacker's scripts ask about the controls on this frame.
    pub(super) queries: InputQueries,
    pub(super) before: &'a SandboxState,
    pub(super) after: &'a Outline,
}

/// As much of the attacker's state as shows whether an input has had an effect.
#[derive(Default, PartialEq)]
pub(super) struct Outline {
    pub(super) subaction: String,
    pub(super) moveset_variables: Vec<u32>,
    variables: Vec<u32>,
    frame: u32,
    entity_count: usize,
}

impl Outline {
    pub(super) fn of(sandbox: &Sandbox) -> Outline {
        let attacker = sandbox.fighter(ATTACKER);
        Outline {
            subaction: attacker.subaction().unwrap_or_default().to_owned(),
            moveset_variables: attacker.moveset_variable_words().to_vec(),
            variables: attacker.variable_words().to_vec(),
            frame: attacker.frame(),
            entity_count: sandbox.entities().count(),
        }
    }
}

impl Branch<'_> {
    /// Plays the frame with another input.
    pub(super) fn try_input(&self, sandbox: &mut Sandbox, input: Input) -> Reaction {
        sandbox.state.clone_from(self.before);
        sandbox.step(&[input, self.start.dummy_input]);
        let queries = sandbox.input_queries(ATTACKER);
        Reaction { queries, has_effect: Outline::of(sandbox) != *self.after }
    }

    /// Makes the start of the rest of the move, from this frame on, with other inputs.
    pub(super) fn start_with(&self, sandbox: &mut Sandbox, inputs: Vec<Input>) -> MoveStart {
        sandbox.state.clone_from(self.before);
        MoveStart { inputs, ..self.start.remainder(sandbox, self.frame) }
    }
}

/// Plays a move with nobody in its way, and calls `visit` on each frame up to the one that ends it.
/// `visit` may do as it likes with the sandbox.
pub(super) fn for_each_branch(
    sandbox: &mut Sandbox,
    start: &MoveStart,
    mut visit: impl FnMut(&mut Sandbox, Branch),
) {
    let mut before = start.state.clone();
    let mut after = start.state.clone();
    sandbox.state.clone_from(&start.state);
    for _ in 0..sandbox.fighter(ATTACKER).hitlag() {
        start.keep_dummy_clear(sandbox);
        sandbox.step(&[Input::default(), start.dummy_input]);
    }
    for frame in 1..=start.inputs.len() as u32 + MAX_FOLLOWED_FRAMES {
        start.keep_dummy_clear(sandbox);
        before.clone_from(&sandbox.state);
        if start.step_frame(sandbox, frame).is_err() {
            break;
        }
        let has_ended = start.has_ended(sandbox);
        let queries = sandbox.input_queries(ATTACKER);
        let outline = Outline::of(sandbox);
        after.clone_from(&sandbox.state);
        visit(sandbox, Branch { start, frame, queries, before: &before, after: &outline });
        if has_ended {
            break;
        }
        sandbox.state.clone_from(&after);
    }
}

impl Explorer<'_> {
    /// Plays a try to its end or to a fault, and lists its parts.
    pub(super) fn survey(&mut self, start: &MoveStart) -> Vec<Part> {
        let sandbox = &mut self.harness.tall;
        sandbox.state.clone_from(&start.state);
        let mut entity_count = sandbox.entities().count();
        let mut parts: Vec<Part> = Vec::new();
        let frames = start.inputs.len() as u32 + MAX_FOLLOWED_FRAMES;
        let before_frame = |sandbox: &mut Sandbox, _| start.keep_dummy_clear(sandbox);
        // A fault is reported only if it comes again in a move that is listed.
        let _ = start.play(sandbox, frames, before_frame, |sandbox, frame| {
            if start.has_ended(sandbox) {
                return false;
            }
            let attacker = sandbox.fighter(ATTACKER);
            let subaction = attacker.subaction().unwrap_or_default();
            if parts.last().is_none_or(|part| part.subaction != subaction) {
                parts.push(Part {
                    subaction: subaction.to_owned(),
                    first_frame: frame,
                    last_frame: frame,
                    is_from_start: attacker.frame() <= 1 || (frame == 1 && start.is_dummy_near),
                    attacks: false,
                    ends_airborne: false,
                });
            }
            let state = &sandbox.state;
            let has_hitbox = state.hitboxes.iter().any(|hitbox| hitbox.entity == attacker.handle());
            let earlier_count = std::mem::replace(&mut entity_count, sandbox.entities().count());
            let part = parts.last_mut().expect("a part has been pushed");
            part.last_frame = frame;
            part.ends_airborne = !attacker.on_ground();
            part.attacks |= has_hitbox || !state.throws.is_empty() || entity_count > earlier_count;
            true
        });
        let kind = self.form.kind;
        self.form.reached.extend(parts.iter().map(|part| (kind, part.subaction.clone())));
        parts
    }

    /// Finds the part that makes a try a new move: one that attacks, or else one that a button has
    /// started on frame 1, if `is_button_press`.
    pub(super) fn find_new_part<'p>(
        &self,
        parts: &'p [Part],
        is_button_press: bool,
    ) -> Option<&'p Part> {
        let is_new =
            |part: &&Part| part.is_from_start && !self.listed_subactions.contains(&part.subaction);
        let first = parts
            .first()
            .filter(is_new)
            .filter(|part| self.program.is_original_subaction(&part.subaction));
        let attacking = parts.iter().filter(is_new).find(|part| part.attacks);
        if is_button_press || attacking.is_some() { first.or(attacking) } else { None }
    }

    /// Makes the start of a move whose frame 1 is the first frame of one of a try's parts.
    pub(super) fn start_at_part(&mut self, start: &MoveStart, part: &Part) -> Option<MoveStart> {
        let sandbox = &mut self.harness.tall;
        start.play_up_to(sandbox, part.first_frame).ok()?;
        let mut remainder = start.remainder(sandbox, part.first_frame);
        // A chain that comes back round to the subaction that it has left is over there.
        let left_subaction = sandbox.fighter(ATTACKER).subaction();
        if left_subaction != Some(&part.subaction) {
            remainder.resting_subaction = left_subaction.map(str::to_owned);
        }
        Some(remainder)
    }
}
