//! The ways of getting about that are worth trying.

use fastrand::Rng;
use passframe_runtime::Button::*;
use passframe_runtime::EntityView;

use crate::plan::{Plan, Purpose, toward};

/// The two runs come first.
pub(super) fn travel(me: EntityView, is_brawl: bool, random: &mut Rng) -> Vec<Plan> {
    let (go, sides) = (Plan::to(Purpose::Move), [me.facing(), -me.facing()]);
    let mut plans: Vec<_> = sides.map(|side| go.press(&[toward(side)], 14).drifting(side)).into();
    plans.extend([
        go.press(&[], 12),
        go.press(&[], 1).press(&[Down], 14),
        go.press(&[], 1).press(&[Jump], 20).press(&[], 1).press(&[Jump], 1),
    ]);
    if me.action() == Some("Hang") {
        plans.push(go.press(&[], 8).press(&[Up], 2));
    }
    for side in sides {
        let ahead = toward(side);
        let jump = |held| go.press(&[], 1).press(&[Jump, ahead], held);
        plans.extend([
            jump(random.u8(8..26)).drifting(side),
            jump(random.u8(8..24)).press(&[ahead], 1).press(&[Jump, ahead], random.u8(1..40)),
        ]);
        if is_brawl && me.on_ground() {
            continue;
        }
        let (held, later) = (random.u8(10..34), random.u8(1..24));
        plans.extend([
            go.press(&[ahead], random.u8(2..8)),
            jump(random.u8(2..30)),
            jump(held).press(&[ahead], later).press(&[Jump, ahead], 1).drifting(side),
            jump(held)
                .press(&[ahead], 1)
                .press(&[Jump, ahead], 22)
                .press(&[Up, Special, ahead], 20)
                .drifting(side),
            go.press(&[], 1).press(&[Jump], held).drifting(side),
            go.press(&[], 1).press(&[Jump], 22).press(&[], 1).press(&[Jump], later).drifting(side),
            go.press(&[ahead], random.u8(4..24)).press(&[], random.u8(1..16)).drifting(-side),
            go.press(&[], 1).press(&[Up, Special, ahead], 20).drifting(side),
        ]);
    }
    if !is_brawl {
        let (strike, ahead) = (
            Plan::to(Purpose::Attack).press(&[], 1),
            toward(sides[usize::from(random.u8(..4) == 0)]),
        );
        let blows = [
            &[ahead, Attack][..],
            &[ahead, Strong],
            &[Up, Attack],
            &[Down, Attack],
            &[Down, Strong],
        ];
        plans.extend(blows.map(|buttons| strike.press(buttons, 1)));
        plans.extend([Down, Up, ahead].map(|aim| {
            strike.press(&[Jump], 2).press(&[], random.u8(4..16)).press(&[aim, Attack], 1)
        }));
    }
    plans
}
