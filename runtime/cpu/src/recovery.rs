//! Recovering to the stage: steering for the ledge, then jumping, then using a special.

use passframe_runtime::Button::{self, Jump, Special, Up};
use passframe_runtime::{EntityView, Input, Simulation, World};

use crate::perception::recovery_target;
use crate::plan::{Plan, toward};

/// Ticks from a press to the next attempt. A fighter who is still falling by then had no jump left.
const RETRY_TICKS: u8 = 5;
/// Ticks that up and special are held for, in the recoveries that hold them.
const LONG_HOLD_TICKS: u8 = 40;
/// Pixels past the ledge at which a recovering fighter stops steering inward.
const LANDING_MARGIN: f32 = 30.0;
/// A fighter below the ledge counts as under the stage if, this many ticks ahead, it will be less
/// than [`WALL_MARGIN`] pixels outside the ledge.
const WALL_LOOKAHEAD_TICKS: f32 = 4.0;
const WALL_MARGIN: f32 = 4.0;

/// The heights above the ledge, in pixels, below which a falling fighter jumps or uses a special.
#[derive(Clone, Copy)]
struct Timing {
    jump_below: f32,
    special_below: f32,
}

/// The timings to try, with the most ordinary first. A height of `f32::MAX` means at once.
const TIMINGS: [Timing; 6] = [
    Timing { jump_below: 5.0, special_below: -15.0 },
    Timing { jump_below: f32::MAX, special_below: 20.0 },
    Timing { jump_below: -50.0, special_below: -60.0 },
    Timing { jump_below: f32::MAX, special_below: -60.0 },
    Timing { jump_below: f32::MAX, special_below: f32::MAX },
    Timing { jump_below: -110.0, special_below: -110.0 },
];

/// Which special a recovery uses, and how.
#[derive(Clone, Copy, PartialEq)]
enum SpecialUse {
    /// The up special is pressed for one tick.
    Tap,
    /// The up special is held for [`LONG_HOLD_TICKS`].
    Hold,
    /// The forward special is tried first, and the up special after it.
    ForwardFirst,
}

/// One way of recovering, with its progress.
#[derive(Clone, Copy)]
pub(crate) struct Recovery {
    timing: Timing,
    special_use: SpecialUse,
    /// Whether jump stays held until the special, which makes some fighters hover or glide.
    holds_jump: bool,
    has_begun: bool,
    ticks_since_jump: Option<u8>,
    ticks_since_special: Option<u8>,
}

impl Default for Recovery {
    fn default() -> Recovery {
        Recovery::new(TIMINGS[0], SpecialUse::Tap)
    }
}

/// Lists a plan for each way of recovering, with the most ordinary first.
pub(crate) fn plans() -> impl Iterator<Item = Plan> {
    const SPECIAL_USES: [SpecialUse; 3] =
        [SpecialUse::Tap, SpecialUse::Hold, SpecialUse::ForwardFirst];
    let taps = TIMINGS
        .into_iter()
        .flat_map(|timing| SPECIAL_USES.map(|special_use| Recovery::new(timing, special_use)));
    let holds = TIMINGS
        .map(|timing| Recovery { holds_jump: true, ..Recovery::new(timing, SpecialUse::Tap) });
    taps.chain(holds).map(Plan::from_recovery)
}

impl Recovery {
    fn new(timing: Timing, special_use: SpecialUse) -> Recovery {
        Recovery {
            timing,
            special_use,
            holds_jump: false,
            has_begun: false,
            ticks_since_jump: None,
            ticks_since_special: None,
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Steers a fighter who is over a floor again inward, until it is well clear of the edge.
    pub(crate) fn landing_input(
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
    ) -> Input {
        let target = recovery_target(simulation, world, fighter.position());
        let distance_inside = (fighter.position().x - target.position.x) * target.inward;
        if distance_inside < LANDING_MARGIN {
            Input::holding([toward(target.inward)])
        } else {
            Input::default()
        }
    }

    /// Advances the recovery of an offstage fighter by a tick, and returns its input.
    pub(crate) fn next_input(
        &mut self,
        simulation: &Simulation,
        world: &World,
        fighter: EntityView,
    ) -> Input {
        self.has_begun = true;
        let target = recovery_target(simulation, world, fighter.position());
        let offset = fighter.position() - target.position;
        let velocity = fighter.velocity() + fighter.launch();

        // A fighter under the stage must go back out to get round the edge.
        let is_under_stage = offset.y < -fighter.bounds().size().y
            && (offset.x + velocity.x * WALL_LOOKAHEAD_TICKS) * target.inward > -WALL_MARGIN;
        let steering = toward(if is_under_stage { -target.inward } else { target.inward });

        let is_rising = velocity.y > 0.0;
        let can_act = matches!(fighter.action(), Some("Fall" | "Rise" | "Tumble"));
        if (is_rising && can_act) || fighter.action() == Some("Hitstun") {
            // After a jump that has worked, or after a hit, the recovery starts again from its
            // jump.
            self.ticks_since_jump = None;
            self.ticks_since_special = None;
        } else {
            self.ticks_since_jump = self.ticks_since_jump.map(|ticks| ticks.saturating_add(1));
            self.ticks_since_special =
                self.ticks_since_special.map(|ticks| ticks.saturating_add(1));
        }

        let buttons: &[Button] = if self.is_holding_special() {
            &[Up, Special]
        } else if can_act && !is_rising {
            self.try_jump_or_special(offset.y)
        } else {
            &[]
        };
        let input = Input::holding(buttons.iter().copied().chain([steering]));
        let is_between_moves =
            self.ticks_since_jump.is_some() && self.ticks_since_special.is_none();
        if self.holds_jump && is_between_moves { input.with_button(Jump) } else { input }
    }

    fn is_holding_special(&self) -> bool {
        self.special_use == SpecialUse::Hold
            && self.ticks_since_special.is_some_and(|ticks| ticks < LONG_HOLD_TICKS)
    }

    /// Returns the buttons of the jump or the special that is due at `height` above the ledge, if
    /// one is, and notes the press.
    fn try_jump_or_special(&mut self, height: f32) -> &'static [Button] {
        match (self.ticks_since_jump, self.ticks_since_special) {
            (None, _) if height < self.timing.jump_below => {
                self.ticks_since_jump = Some(0);
                &[Jump]
            }
            // The jump has had time to work, and so has any earlier special.
            (Some(RETRY_TICKS..), None | Some(RETRY_TICKS..))
                if height < self.timing.special_below =>
            {
                let is_forward = self.special_use == SpecialUse::ForwardFirst
                    && self.ticks_since_special.is_none();
                self.ticks_since_special = Some(0);
                if is_forward { &[Special] } else { &[Up, Special] }
            }
            _ => &[],
        }
    }
}
