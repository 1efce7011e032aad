//! The plans that are worth trying from where two fighters stand.

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_frames::{MoveSummary, Stance};
use passframe_runtime::Button::{self, *};
use passframe_runtime::{EntityView, Input, Rect};

use crate::plan::{Plan, Purpose, toward};
use crate::senses::is_free;
use crate::skill::Skill;

/// Pixels by which an attack may seem to miss and still be tried, since the guess at paths is rough.
const LEEWAY: f32 = 10.0;
/// Beyond this many pixels, only a shot is a threat.
const CLOSE: f32 = 130.0;

pub(crate) fn list(
    me: EntityView,
    rival: EntityView,
    moves: &[MoveSummary],
    current: Plan,
    skill: &Skill,
    random: &mut Rng,
) -> Vec<Plan> {
    let way = if rival.position().x < me.position().x { -1.0 } else { 1.0 };
    let (ahead, behind) = (toward(way), toward(-way));
    let tap = |purpose, buttons: &[Button]| Plan::to(purpose).press(&[], 1).press(buttons, 1);
    let forward = toward(me.facing());
    let mut plans = match me.action() {
        Some("Holding") => {
            return [Left, Right, Up, Down, Attack]
                .map(|button| tap(Purpose::Attack, &[button]))
                .into();
        }
        Some("Hang") => {
            let ways = [Up, Attack, Shield, Jump].map(|button| {
                Plan::to(Purpose::Defend).press(&[], 6).press(&[button], 1).drifting(me.facing())
            });
            return random.choose_multiple(ways, 2);
        }
        Some("Knockdown") => {
            return random.choose_multiple(
                [Up, Attack, Left, Right]
                    .map(|button| tap(Purpose::Defend, &[button]).press(&[button], 6)),
                3,
            );
        }
        // In the middle of a move it can carry on, press again, or keep the button down.
        _ if !is_free(me) => {
            let again = current.button.into_iter().flat_map(|button| {
                [
                    tap(Purpose::Attack, &[button]),
                    tap(Purpose::Attack, &[forward, Special]),
                    Plan::to(Purpose::Attack).press(&[button], 12),
                ]
            });
            let again = again.filter(|_| me.position().distance(rival.position()) < CLOSE);
            let mut plans: Vec<_> =
                [current].into_iter().chain(again.take(skill.attacks)).collect();
            plans.extend(
                [way, -way]
                    .map(|way| Plan::to(Purpose::Move).drifting(way))
                    .into_iter()
                    .filter(|_| !me.on_ground() && current.ticks_left() == 0),
            );
            plans.iter_mut().for_each(|plan| plan.button = current.button);
            return plans;
        }
        _ => vec![current, Plan::to(Purpose::Move).press(&[ahead], 14).drifting(way)],
    };

    let apart = rival.position() - me.position();
    if apart.y > 25.0 || random.u8(..3) == 0 {
        let over = if apart.x.abs() > 30.0 { way } else { 0.0 };
        let jump = Input::holding([Jump].into_iter().chain((over != 0.0).then_some(ahead)));
        plans.push(Plan::to(Purpose::Move).press(&[], 1).hold(jump, 20).drifting(over));
    }
    if apart.y < -25.0 {
        plans.push(Plan::to(Purpose::Move).press(&[], 1).press(&[Down], 16));
        plans.push(Plan::to(Purpose::Move).press(&[forward], 24).drifting(me.facing()));
    }
    plans.push(Plan::to(Purpose::Defend).press(&[behind], 10).drifting(-way));
    if me.on_ground() {
        plans.push(Plan::to(Purpose::Defend).press(&[Shield], 14));
    }
    if apart.length() < CLOSE {
        plans.push(match (me.on_ground(), random.choice([Down, Left, Right])) {
            (true, Some(button)) => {
                Plan::to(Purpose::Defend).press(&[Shield], 1).press(&[Shield, button], 1)
            }
            _ => tap(Purpose::Defend, &[Shield]),
        });
        plans.push(Plan::to(Purpose::Rest).press(&[], 10));
    }

    let mut attacks: Vec<_> =
        moves.iter().flat_map(|reach| attacks(me, rival, reach, way, random)).collect();
    random.shuffle(&mut attacks);
    attacks.truncate(skill.attacks);
    plans.extend(attacks);
    plans
}

/// How a plan gets to where it attacks from.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    None,
    Run(u8),
    /// The ticks that jump is held for, and the ticks from then to the attack.
    Jump(u8, u8),
}

fn attacks(
    me: EntityView,
    rival: EntityView,
    reach: &MoveSummary,
    way: f32,
    random: &mut Rng,
) -> Option<Plan> {
    let is_special = reach.buttons.contains(&Special);
    let leads = match (reach.stance, me.on_ground()) {
        (Stance::Standing, true) => [Lead::None, Lead::Run(random.u8(4..12)), Lead::None],
        (Stance::Running, true) => [Lead::None, Lead::Run(6), Lead::Run(12)],
        (Stance::Airborne, true) => {
            [Lead::Jump(1, random.u8(5..16)), Lead::Jump(6, random.u8(1..14)), Lead::Jump(6, 14)]
        }
        (Stance::Airborne, false) => {
            [Lead::None, Lead::Run(random.u8(3..12)), Lead::Jump(1, random.u8(2..12))]
        }
        (Stance::Standing, false) if is_special => [Lead::None; 3],
        _ => return None,
    };
    // On the ground and for a special, a fighter turns to its rival. An aerial keeps its facing.
    let facing = if reach.stance == Stance::Airborne { me.facing() } else { way };
    let lead = match reach.coverage {
        Some(hits) => leads.into_iter().find(|&lead| could_hit(me, rival, hits, lead, facing))?,
        // Only a try can tell what this is for: it may counter, reflect or charge.
        None => Some(Lead::None).filter(|_| is_special && random.bool())?,
    };

    let mirrored = reach.buttons.iter().map(|&button| match button {
        Right => toward(facing),
        Left => toward(-facing),
        other => other,
    });
    let (plan, ahead) = (Plan::to(Purpose::Attack), toward(way));
    let plan = match lead {
        Lead::None if me.on_ground() && me.facing() != way => {
            plan.hold(Input::default().with_stick(vec2(way * 0.4, 0.0)), 1)
        }
        Lead::None => plan,
        Lead::Run(ticks) => plan.press(&[ahead], ticks),
        // Holding the stick before a jump from the ground would turn the fighter.
        Lead::Jump(held, then) => plan.press(&[Jump], held).press(&[ahead], then),
    };
    let mut plan = plan.hold(Input::holding(mirrored), 1).drifting(way);
    plan.button = reach.buttons.last().copied();
    Some(plan)
}

/// Whether the rival, going on as it is, comes near the move's hitboxes while they are out.
fn could_hit(
    me: EntityView,
    rival: EntityView,
    (first, last, area): (u32, u32, Rect),
    lead: Lead,
    facing: f32,
) -> bool {
    let way = (rival.position().x - me.position().x).signum();
    let (delay, travel) = match lead {
        Lead::None => (0, Vec2::ZERO),
        Lead::Run(ticks) => {
            (ticks, vec2(way * f32::from(ticks) * if me.on_ground() { 4.5 } else { 2.0 }, 0.0))
        }
        Lead::Jump(held, then) => {
            let rise = if held > 1 || !me.on_ground() { 75.0 } else { 40.0 };
            (held + then, vec2(way * 2.0 * (f32::from(then) + first as f32), rise))
        }
    };
    let path = |fighter: EntityView, ticks: f32| {
        let fall = if fighter.on_ground() { 0.0 } else { (0.15 * ticks * ticks).min(5.0 * ticks) };
        let slowing = if fighter.on_ground() { 0.4 } else { 0.8 };
        (fighter.velocity() + fighter.launch()) * ticks * slowing - Vec2::Y * fall
    };
    let [early, late] = [first, last.min(first + 12)].map(|frame| {
        let ticks = (u32::from(delay) + frame) as f32;
        let mine = if matches!(lead, Lead::Jump(..)) {
            Vec2::ZERO
        } else {
            path(me, ticks).with_y(path(me, ticks).y * 0.5)
        };
        rival.bounds().translated(path(rival, ticks) - me.position() - travel - mine)
    });
    let covered = Rect::from_points([area.min, area.max].map(|corner| corner * vec2(facing, 1.0)));
    covered.expanded(LEEWAY).intersects(early.union(late))
}
