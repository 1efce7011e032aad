//! Writing one part of an attack as a subaction.

use std::rc::Rc;

use super::Converter;
use super::art::Animation;
use super::motion::{landing_list, motion_list};
use super::movement::gravity;
use super::parts::{Part, Step};
use super::schedule::{TimedHitbox, time_hitboxes};
use super::slots::{MoveKind, UP_SPECIAL};
use super::sprites::Sprite;
use super::stand_ins::{StandIn, StandInHit};
use super::timeline::{Cels, EventList};
use crate::report::Issue;
use crate::rivals::{Attack, Category, WindowEnd};
use crate::text::snake_case;

/// A part, with all that is needed to write it.
pub(super) struct SubactionPlan<'p> {
    pub(super) attack: &'p Attack,
    pub(super) part: &'p Part<'p>,
    pub(super) kind: MoveKind,
    pub(super) name: &'p str,
    /// The subaction that the part's cancel leads to.
    pub(super) next_name: Option<&'p str>,
    pub(super) stand_in: &'p StandIn<'p>,
}

/// A sprite, and the mask that goes with it.
pub(super) struct AttackArt<'a> {
    pub(super) sprite: Rc<Sprite<'a>>,
    pub(super) mask: Option<Rc<Sprite<'a>>>,
}

impl<'a> Converter<'a> {
    /// Adds the animation that a part plays, and returns its name.
    pub(super) fn add_part_animation(
        &mut self,
        part: &Part,
        subaction: &str,
        art: &AttackArt<'a>,
    ) -> String {
        let cels = Cels::of_part(part);
        let name = self.animation_names.claim(&snake_case(subaction));
        self.art.add_animation(Animation {
            ticks: cels.ticks(),
            pictures: cels.pictures,
            mask: art.mask.clone(),
            ..Animation::new(&name, art.sprite.clone())
        });
        name
    }

    /// Writes the lists of a subaction.
    pub(super) fn lists_source(&mut self, plan: &SubactionPlan) -> String {
        let SubactionPlan { part, name, stand_in, .. } = *plan;
        let cels = Cels::of_part(part);
        let mut lists = vec![
            self.main_list(plan),
            motion_list(part, gravity(self.character), stand_in.rise_from),
        ];
        lists.push(landing_list(part, &cels, name));
        lists.push(cancel_list(plan));
        lists.push(self.sound_list(part));
        for Step { window, .. } in &part.steps {
            if window.end == WindowEnd::Loop {
                let message = format!(
                    "window {} looped until a script ended it, and now plays once",
                    window.number
                );
                self.issues.push(Issue::new(&window.place, message));
            }
        }
        lists.iter().map(|list| list.source(&cels)).collect()
    }

    fn main_list(&mut self, plan: &SubactionPlan) -> EventList {
        let SubactionPlan { attack, part, kind, stand_in, .. } = *plan;
        let mut list = EventList::new("main");
        add_move_flags(&mut list, plan);
        add_invincibility(&mut list, part);

        let mut hitboxes = time_hitboxes(part, &attack.hitboxes);
        if let Some(hit) = &stand_in.hit {
            hit.write(&mut list);
        }
        if let Some(StandInHit::Own(timed)) = stand_in.hit {
            // The harmless hitboxes only found a victim for the script.
            hitboxes = vec![timed];
        }
        let (projectiles, hitboxes): (Vec<_>, Vec<_>) =
            hitboxes.into_iter().partition(|timed| timed.hitbox.projectile.is_some());
        let charge_step = part.step_of(attack.charge_window).filter(|_| kind == MoveKind::Smash);
        if let Some(step) = charge_step {
            list.add(step.end() - 1, "charge_smash()");
        }
        self.schedule_hitboxes(&mut list, &hitboxes, charge_step.map(Step::end));
        for TimedHitbox { hitbox, opens, .. } in projectiles {
            if let Some(projectile) = &hitbox.projectile {
                list.add(opens, self.spawn_source(hitbox, projectile, plan.name));
            }
        }
        add_whiff_lag(&mut list, part, &hitboxes);
        list
    }

    fn sound_list(&mut self, part: &Part) -> EventList {
        let mut list = EventList::new("sfx");
        for &Step { window, start } in &part.steps {
            if let Some((sound, delay)) = &window.sound
                && *delay <= window.length
                && let Some(name) = self.sounds.name_or_stand_in(sound)
            {
                list.add(start + delay, format!("sound(\"{name}\")"));
            }
        }
        list
    }
}

/// Sets the flags that say where a move can go, and how it ends.
fn add_move_flags(list: &mut EventList, plan: &SubactionPlan) {
    let SubactionPlan { attack, part, kind, name, .. } = *plan;
    let works_anywhere = match kind {
        MoveKind::Ground | MoveKind::Smash | MoveKind::Taunt => attack.category != Category::Ground,
        MoveKind::Aerial => attack.category != Category::Ground && attack.landing_lag.is_none(),
        MoveKind::Special | MoveKind::Extra => false,
    };
    if works_anywhere {
        list.add(1, "works_anywhere = true");
    }
    if let Some(lag) = attack.landing_lag.filter(|_| !works_anywhere) {
        list.add(1, format!("landing_lag = {}", lag.ceil()));
    }
    if attack.slides_off_ledges && attack.category != Category::Air {
        list.add(1, "stops_at_edges = false");
    }
    // The up special's action makes it end in a helpless fall already.
    if part.last_step().window.end == WindowEnd::Pratfall && name != UP_SPECIAL {
        list.add(1, "helpless = true");
    }
}

fn add_invincibility(list: &mut EventList, part: &Part) {
    let mut is_intangible = false;
    for &Step { window, start } in &part.steps {
        if window.is_invincible != is_intangible {
            is_intangible = window.is_invincible;
            list.add(start, format!("intangible = {is_intangible}"));
        }
    }
}

/// Makes each window that has whiff lag last half as long again, rounded up, if nothing has been hit.
fn add_whiff_lag(list: &mut EventList, part: &Part, hitboxes: &[TimedHitbox]) {
    let mut is_slowed = false;
    for &step in &part.steps {
        // Whiff lag does not lengthen a hitbox, so it waits for any that lasts into the window.
        let closings =
            hitboxes.iter().map(|timed| timed.closes).filter(|&closes| closes < step.end());
        let start = closings.fold(step.start, u32::max);
        if is_slowed {
            list.add(step.start, "speed(1)");
        }
        is_slowed = step.window.has_whiff_lag;
        if is_slowed {
            let frames = step.end() - start;
            let extra = step.window.length.div_ceil(2);
            list.add(start, format!("whiff_lag(frames: {frames}, extra: {extra})"));
        }
    }
}

fn cancel_list(plan: &SubactionPlan) -> EventList {
    let mut list = EventList::new("combo");
    let Step { window, start } = plan.part.last_step();
    if let (Some(next), Some((button, delay))) = (plan.next_name, window.cancel) {
        let frame = start + delay.min(window.length - 1);
        list.add(frame, format!("loop {{\nif take({button}) {{ play {next} }}\nwait 1\n}}"));
    }
    list
}
