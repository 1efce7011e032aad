//! The test harness: getting a fighter into the stance for a move, and playing the move frame by
//! frame.
//!
//! A *slot* is a standard move, such as a jab, and a *stance* is the state that it starts from.
//! Positions are in pixels from the middle of the stage's floor, with `y` up.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{BLAST_ZONE, LEDGE_X, Sandbox, SandboxState};
use passframe_runtime::{Button, Entrance, Fault, Input, Kind, Program, Rect};

use crate::slots::{Slot, Stance};

/// The result of running a moveset's scripts, any of which may fault.
pub(crate) type FaultResult<T = ()> = Result<T, Box<Fault>>;

/// The port, or player index, of the fighter who is measured.
pub(crate) const ATTACKER: usize = 0;
/// The port of the middleweight who takes the hits.
pub(crate) const DUMMY: usize = 1;

/// The most frames that a move is played for: ten seconds.
pub(crate) const MAX_FRAMES: u32 = 600;

/// The most work that one play of a move may cost, in instructions. This is several times what ten
/// seconds of an ordinary move cost, and cuts short only the heaviest scripts.
const MAX_WORK_PER_PLAY: u64 = 30_000_000;

/// A move is over once the fighter is in one of these actions.
const NEUTRAL_ACTIONS: [&str; 10] =
    ["Idle", "Walk", "Dash", "Run", "Turn", "RunTurn", "Crouch", "Fall", "Helpless", "Land"];

/// Where the dummy waits, out of the attacker's way.
const DUMMY_HOME: Vec2 = vec2(10.0 - LEDGE_X, 0.0);
/// An aerial starts this many pixels up, so that it is over before it lands.
const AERIAL_HEIGHT: f32 = 4000.0;
/// Where a run starts, so that the move out of it has room on the stage.
const RUN_START: Vec2 = vec2(-120.0, 0.0);
/// Pixels between the ledge and a fighter who is placed to catch it.
const LEDGE_GAP: f32 = 4.0;

/// The ticks that each stance is held for before the move starts.
const RUN_TICKS: u32 = 20;
const FALL_TICKS: u32 = 2;
const SHIELD_TICKS: u32 = 5;
const CROUCH_TICKS: u32 = 5;
const HOLD_TICKS: u32 = 2;
const KNOCKDOWN_TICKS: u32 = 40;
/// A hang lasts until the intangibility that the ledge gives has worn off.
const HANG_TICKS: u32 = 45;
/// The most ticks that a grab is given to catch the dummy.
const MAX_GRAB_TICKS: u32 = 60;

/// Two sandboxes with the attacker and the dummy in them. A state from one can be loaded in the
/// other.
pub(crate) struct Harness {
    /// A sandbox whose top blast line is far above even an aerial's start.
    pub(crate) tall: Sandbox,
    /// A sandbox with the usual blast lines, for measuring KOs.
    pub(crate) standard: Sandbox,
    /// The state in which both fighters stand as the match has started them.
    pub(crate) initial_state: SandboxState,
}

/// All that is needed to play a move: the state before its frame 1, and the inputs from there.
#[derive(Clone, Debug)]
pub(crate) struct MoveStart {
    pub(crate) state: SandboxState,
    pub(crate) stance: Stance,
    /// What the attacker has pressed on each tick from its stance up to frame 1.
    pub(crate) lead_in: Vec<Input>,
    /// What the attacker presses on each frame. After the last of these, it presses nothing.
    pub(crate) inputs: Vec<Input>,
    /// What the dummy holds throughout.
    pub(crate) dummy_input: Input,
    /// The subaction that the move interrupts. The move is over if the attacker goes back to it.
    pub(crate) resting_subaction: Option<String>,
    /// Whether the dummy has set the move off from where it stands, so that the move may aim at it.
    pub(crate) is_dummy_near: bool,
}

/// Plays one tick, with the attacker's input and the dummy's.
pub(crate) fn step(
    sandbox: &mut Sandbox,
    attacker_input: Input,
    dummy_input: Input,
) -> FaultResult {
    sandbox.step(&[attacker_input, dummy_input]);
    check_fault(sandbox)
}

fn check_fault(sandbox: &Sandbox) -> FaultResult {
    match sandbox.fault() {
        Some(fault) => Err(Box::new(fault.clone())),
        None => Ok(()),
    }
}

/// Sets the dummy's countdown of intangibility, which goes down by one in each tick before the hit
/// test.
pub(crate) fn set_dummy_intangibility(sandbox: &mut Sandbox, ticks: u32) {
    sandbox.set_variable(DUMMY, "intangible_ticks", &[ticks]);
}

/// Keeps the dummy from being hit on the next tick.
pub(crate) fn protect_dummy(sandbox: &mut Sandbox) {
    // The countdown goes down before the hit test, so 1 would have run out by then.
    set_dummy_intangibility(sandbox, 2);
}

impl Harness {
    pub(crate) fn new(program: &Arc<Program>, fighter: Kind) -> FaultResult<Harness> {
        // The standard library's plain `Fighter` is the middleweight.
        let dummy = program.library_kind("Fighter").unwrap_or(fighter);
        let fighters = [(fighter, Vec2::ZERO), (dummy, DUMMY_HOME)];
        let new_sandbox = |blast_zone| {
            Sandbox::new(program.clone(), &fighters, blast_zone)
                .expect("the fighter is in the program")
        };
        let standard = new_sandbox(BLAST_ZONE);
        let tall =
            new_sandbox(Rect { max: BLAST_ZONE.max.with_y(2.0 * AERIAL_HEIGHT), ..BLAST_ZONE });
        check_fault(&tall)?;
        Ok(Harness { initial_state: tall.state.clone(), tall, standard })
    }

    /// Puts an attacker who stands in `base` in a slot's stance, or returns `None` if it cannot take
    /// that stance.
    pub(crate) fn prepare(
        &mut self,
        base: &SandboxState,
        slot: &Slot,
    ) -> FaultResult<Option<MoveStart>> {
        self.tall.state.clone_from(base);
        self.enter_stance(slot.stance)?;
        if let Some(action) = required_action(slot.stance)
            && self.tall.fighter(ATTACKER).action() != Some(action)
        {
            return Ok(None);
        }
        self.enter_lead_in(slot)?;
        Ok(Some(MoveStart {
            state: self.tall.state.clone(),
            stance: slot.stance,
            lead_in: slot.lead_in.clone(),
            inputs: vec![Input::holding(slot.buttons.iter().copied())],
            dummy_input: Input::default(),
            resting_subaction: self.tall.fighter(ATTACKER).subaction().map(str::to_owned),
            is_dummy_near: false,
        }))
    }

    /// Plays all but the last tick of a command. The attacker is kept in place, since a charge would
    /// walk it off the stage.
    fn enter_lead_in(&mut self, slot: &Slot) -> FaultResult {
        let position = self.tall.fighter(ATTACKER).position();
        for &input in &slot.lead_in {
            step(&mut self.tall, input, Input::default())?;
            self.tall.set_position(ATTACKER, position);
        }
        Ok(())
    }

    fn enter_stance(&mut self, stance: Stance) -> FaultResult {
        match stance {
            Stance::Standing => Ok(()),
            Stance::Running => {
                self.tall.set_position(ATTACKER, RUN_START);
                self.hold(&[Button::Right], RUN_TICKS)
            }
            Stance::Airborne => {
                self.tall.set_position(ATTACKER, vec2(0.0, AERIAL_HEIGHT));
                self.wait(FALL_TICKS)
            }
            Stance::Crouching => self.hold(&[Button::Down], CROUCH_TICKS),
            Stance::Shielding => self.hold(&[Button::Shield], SHIELD_TICKS),
            Stance::Holding => self.grab_dummy(),
            Stance::Hanging => {
                // The attacker takes the left ledge, so the dummy waits at the right.
                self.tall.set_position(DUMMY, -DUMMY_HOME);
                let size = self.tall.fighter(ATTACKER).bounds().size();
                self.tall
                    .set_position(ATTACKER, vec2(-LEDGE_X - size.x / 2.0 - LEDGE_GAP, -size.y));
                self.wait(HANG_TICKS)
            }
            Stance::Lying => {
                // A fighter with no such action stays standing, and shows no get-up attack.
                let _ = self.tall.enter(ATTACKER, Entrance::Action("Knockdown"));
                self.wait(KNOCKDOWN_TICKS)
            }
        }
    }

    /// Grabs the dummy, wherever the grab reaches. When the grab's hitbox first appears, that tick
    /// is played again with the dummy under the hitbox.
    fn grab_dummy(&mut self) -> FaultResult {
        self.hold(&[Button::Grab], 1)?;
        for _ in 0..MAX_GRAB_TICKS {
            if self.tall.fighter(ATTACKER).action() == Some("Holding") {
                break;
            }
            let was_grab_active = self.grab_hitbox_centre().is_some();
            let previous_state = self.tall.state.clone();
            self.wait(1)?;
            if !was_grab_active && let Some(centre) = self.grab_hitbox_centre() {
                self.tall.state = previous_state;
                self.tall.set_position(DUMMY, centre.with_y(0.0));
                self.wait(1)?;
            }
        }
        self.wait(HOLD_TICKS)
    }

    fn grab_hitbox_centre(&self) -> Option<Vec2> {
        let hitbox = self.tall.state.hitboxes.iter().find(|hitbox| hitbox.is_grab)?;
        Some(hitbox.centre)
    }

    /// Plays some ticks in which the attacker holds these buttons.
    fn hold(&mut self, buttons: &[Button], ticks: u32) -> FaultResult {
        let input = Input::holding(buttons.iter().copied());
        for _ in 0..ticks {
            step(&mut self.tall, input, Input::default())?;
        }
        Ok(())
    }

    fn wait(&mut self, ticks: u32) -> FaultResult {
        self.hold(&[], ticks)
    }
}

/// Returns the action that shows a fighter to be in a stance. Any fighter can stand or be in the
/// air.
fn required_action(stance: Stance) -> Option<&'static str> {
    match stance {
        Stance::Standing | Stance::Airborne => None,
        Stance::Running => Some("Run"),
        Stance::Crouching => Some("Crouch"),
        Stance::Shielding => Some("Shield"),
        Stance::Holding => Some("Holding"),
        Stance::Hanging => Some("Hang"),
        Stance::Lying => Some("Knockdown"),
    }
}

impl MoveStart {
    /// Plays up to `frames` frames of the move, and calls `before_frame` and `after_frame` round
    /// each with its number. It stops when `after_frame` returns false. Ticks of the attacker's
    /// hitlag, which is the freeze when a hit lands, are not frames.
    pub(crate) fn play(
        &self,
        sandbox: &mut Sandbox,
        frames: u32,
        mut before_frame: impl FnMut(&mut Sandbox, u32),
        mut after_frame: impl FnMut(&mut Sandbox, u32) -> bool,
    ) -> FaultResult {
        sandbox.state.clone_from(&self.state);
        let work_limit = sandbox.work_done() + MAX_WORK_PER_PLAY;
        for frame in 1..=frames {
            // The hitlag is read only once, since a projectile that hits on every tick could
            // otherwise freeze the attacker for ever.
            for _ in 0..sandbox.fighter(ATTACKER).hitlag() {
                step(sandbox, self.input_before(frame), self.dummy_input)?;
            }
            before_frame(sandbox, frame);
            self.step_frame(sandbox, frame)?;
            if !after_frame(sandbox, frame) || sandbox.work_done() > work_limit {
                break;
            }
        }
        Ok(())
    }

    /// Plays one tick with the inputs of one frame of the move.
    pub(crate) fn step_frame(&self, sandbox: &mut Sandbox, frame: u32) -> FaultResult {
        step(sandbox, self.input_on(frame), self.dummy_input)
    }

    pub(crate) fn input_on(&self, frame: u32) -> Input {
        self.inputs.get(frame as usize - 1).copied().unwrap_or_default()
    }

    /// Returns what is held in any hitlag before a frame: the buttons that stay down across it.
    fn input_before(&self, frame: u32) -> Input {
        let earlier = self.input_on((frame - 1).max(1));
        let held = self.input_on(frame).buttons().filter(|&button| earlier.holds(button));
        if frame == 1 { Input::default() } else { Input::holding(held) }
    }

    /// Keeps the dummy from being hit on the next tick, unless the move is done to it in a hold.
    pub(crate) fn keep_dummy_clear(&self, sandbox: &mut Sandbox) {
        if self.stance != Stance::Holding {
            protect_dummy(sandbox);
        }
    }

    /// Makes the start of what is left of this move from a frame on. `sandbox` must be in the state
    /// just before that frame.
    pub(crate) fn remainder(&self, sandbox: &Sandbox, frame: u32) -> MoveStart {
        let mut lead_in = self.lead_in.clone();
        lead_in.extend((1..frame).map(|frame| self.input_on(frame)));
        MoveStart {
            state: sandbox.state.clone(),
            lead_in,
            inputs: self.inputs.iter().skip(frame as usize - 1).copied().collect(),
            resting_subaction: self.resting_subaction.clone(),
            ..*self
        }
    }

    /// Plays the move, with nobody in its way, up to the state just before a frame.
    pub(crate) fn play_up_to(&self, sandbox: &mut Sandbox, frame: u32) -> FaultResult {
        self.play(sandbox, frame - 1, |sandbox, _| self.keep_dummy_clear(sandbox), |_, _| true)
    }

    /// Whether the attacker is in a neutral action, or back in the subaction that it started from.
    pub(crate) fn has_ended(&self, sandbox: &Sandbox) -> bool {
        let attacker = sandbox.fighter(ATTACKER);
        attacker.action().is_none_or(|action| NEUTRAL_ACTIONS.contains(&action))
            || attacker.subaction() == self.resting_subaction.as_deref()
    }
}

/// Puts the attacker where it lands on its next tick.
pub(crate) fn drop_to_floor(sandbox: &mut Sandbox) {
    const JUST_ABOVE_FLOOR: Vec2 = vec2(0.0, 0.01);
    const FALLING: Vec2 = vec2(0.0, -1.0);
    sandbox.set_position(ATTACKER, JUST_ABOVE_FLOOR);
    sandbox.set_variable(ATTACKER, "velocity", &FALLING.to_array().map(f32::to_bits));
}
