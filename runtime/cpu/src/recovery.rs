//! Getting back to the stage: steering for the ledge, then jumps, then a special.

use passframe_runtime::Button::{self, Jump, Special, Up};
use passframe_runtime::{EntityView, Input, Simulation, World};

use crate::plan::{Plan, Purpose, toward};
use crate::senses::home;

/// Ticks from a press of jump to the next try. If the fighter is still falling by then, it had none.
const TRY: u8 = 5;

#[derive(Clone, Copy)]
pub(crate) struct Recovery {
    /// Heights above the ledge, in pixels, under which a falling fighter jumps and uses its special.
    jump_below: f32,
    special_below: f32,
    sideways: bool,
    /// Ticks that it goes on holding up and special for.
    hold: u8,
    has_begun: bool,
    since_jump: Option<u8>,
    since_special: Option<u8>,
}

impl Default for Recovery {
    fn default() -> Recovery {
        Recovery {
            jump_below: 5.0,
            special_below: -15.0,
            sideways: false,
            hold: 0,
            has_begun: false,
            since_jump: None,
            since_special: None,
        }
    }
}

/// The most ordinary first.
pub(crate) fn ways() -> impl Iterator<Item = Plan> {
    let heights = [
        (5.0, -15.0),
        (f32::MAX, 20.0),
        (-50.0, -60.0),
        (f32::MAX, -60.0),
        (f32::MAX, f32::MAX),
        (-110.0, -110.0),
    ];
    heights.into_iter().flat_map(|(jump_below, special_below)| {
        [(false, 0), (false, 40), (true, 0)].map(|(sideways, hold)| {
            let mut plan = Plan::to(Purpose::Recover);
            plan.recovery =
                Recovery { jump_below, special_below, sideways, hold, ..Recovery::default() };
            plan
        })
    })
}

impl Recovery {
    pub(crate) fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Over a floor again, it keeps going until it is well clear of the edge.
    pub(crate) fn land(&mut self, simulation: &Simulation, world: &World, me: EntityView) -> Input {
        let (ledge, inward) = home(simulation, world, me.position());
        Input::holding(((me.position().x - ledge.x) * inward < 30.0).then(|| toward(inward)))
    }

    pub(crate) fn next(&mut self, simulation: &Simulation, world: &World, me: EntityView) -> Input {
        self.has_begun = true;
        let (ledge, inward) = home(simulation, world, me.position());
        let (offset, speed) = (me.position() - ledge, me.velocity() + me.launch());
        let is_under =
            offset.y < -me.bounds().size().y && (offset.x + speed.x * 4.0) * inward > -4.0;
        let way = toward(if is_under { -inward } else { inward });
        [&mut self.since_jump, &mut self.since_special]
            .into_iter()
            .flatten()
            .for_each(|ticks| *ticks = ticks.saturating_add(1));

        let can_move = matches!(me.action(), Some("Fall" | "Rise" | "Tumble"));
        // A jump that has worked leaves it free to try another at the top.
        if speed.y > 0.0 && can_move || me.action() == Some("Hitstun") {
            (self.since_jump, self.since_special) = (None, None);
        }
        let extra: &[Button] = match (self.since_jump, self.since_special) {
            (_, Some(ticks)) if ticks < self.hold => &[Up, Special],
            _ if !can_move || speed.y > 0.0 => &[],
            (None, _) if offset.y < self.jump_below => {
                self.since_jump = Some(0);
                &[Jump]
            }
            (Some(TRY..), None | Some(TRY..)) if offset.y < self.special_below => {
                let is_sideways = self.sideways && self.since_special.is_none();
                self.since_special = Some(0);
                if is_sideways { &[Special] } else { &[Up, Special] }
            }
            _ => &[],
        };
        Input::holding(extra.iter().copied().chain([way]))
    }
}
