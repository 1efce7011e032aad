//! Fair play: a host's rules, and judging a fighter by them. It needs only the package.

mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod thing;

use std::sync::Arc;

use glam::Vec2;
use passframe_compiler::{Violation, ViolationKind, ViolationSite};
use passframe_frames::{MoveSummary, move_summaries};
use passframe_runtime::fair::hurtbox_size;
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Kind, Program};
pub use rules::{FairPlayRules, rules_title};
use scan::Scan;
use serde::Serialize;
pub use thing::Stat;

use crate::error::Result;
use crate::{Fighter, link_fighters};

/// The variables that say how fast a fighter goes. The first is the one that is costed.
const SPEEDS: [&str; 4] = ["run_speed", "dash_speed", "walk_speed", "air_speed"];
/// Ticks in which a fighter settles into its stance.
const SETTLING: u32 = 10;

pub struct FairPlayReport {
    pub violations: Vec<Violation>,
    pub costs: Vec<StatCost>,
}

#[derive(Serialize)]
pub struct StatCost {
    pub thing: Stat,
    /// For what belongs to a move, the mean over the fighter's moves.
    pub value: f32,
    pub cost: f32,
}

impl FairPlayReport {
    pub fn total_cost(&self) -> f32 {
        self.costs.iter().map(|cost| cost.cost).sum::<f32>().round() + 0.0
    }

    /// What keeps the fighter out.
    pub fn disqualifications(&self) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(|breach| breach.kind != ViolationKind::Clamped)
    }
}

struct Judge<'r> {
    rules: &'r FairPlayRules,
    breaches: Vec<Violation>,
    costs: Vec<StatCost>,
}

pub fn check_fighter(fighter: &Fighter, rules: &FairPlayRules) -> Result<FairPlayReport> {
    let (program, _, kinds) = link_fighters(&[fighter], &[])?;
    let (program, mut judge) =
        (Arc::new(program), Judge { rules, breaches: vec![], costs: vec![] });
    let scan = Scan::new(fighter.package.code(), &program, kinds[0]);
    for written in &scan.written {
        // A slow step in a move is no slow fighter.
        if written.thing != Stat::Speed
            || rules[Stat::Speed].max.is_some_and(|max| written.value > max)
        {
            judge.hold(
                written.thing,
                written.value,
                written.what,
                &written.spot,
                ViolationKind::PastLimit,
            );
        }
    }
    judge.moves(&move_summaries(&program, kinds[0]), &scan);
    judge.body(program, kinds[0]);

    let Judge { breaches, mut costs, .. } = judge;
    costs.sort_by_key(|cost| cost.thing);
    let mut verdict = FairPlayReport { violations: breaches, costs };
    if let Some(budget) = rules.budget.filter(|&budget| verdict.total_cost() > budget) {
        let excess = |cost: &&StatCost| cost.cost - rules[cost.thing].cost;
        let dearest = verdict.costs.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)));
        verdict.violations.push(Violation {
            kind: ViolationKind::OverBudget,
            site: ViolationSite::Fighter,
            message: format!(
                "{} costs {}, and the budget is {budget}",
                fighter.title,
                verdict.total_cost()
            ),
            hint: format!(
                "its {} is the farthest from the usual",
                dearest.map_or("", |cost| cost.thing.label())
            ),
        });
    }
    Ok(verdict)
}

impl Judge<'_> {
    /// Notes a breach if a value is past a limit. `what` has the value.
    fn hold(
        &mut self,
        thing: Stat,
        value: f32,
        what: &str,
        spot: &ViolationSite,
        offence: ViolationKind,
    ) {
        let allowed = self.rules[thing].bounds().clamp(value);
        if allowed == value {
            return;
        }
        let (bound, way) = if allowed < value { ("most", "lower") } else { ("least", "raise") };
        let shown = (value * 10.0).round() / 10.0;
        let words = if thing == Stat::HitboxSize { "radius" } else { thing.label() };
        let message = format!("{what} has {words} {shown}, and the {bound} is {allowed}");
        let hint = match offence {
            ViolationKind::Clamped => format!("under these rules the match holds it to {allowed}"),
            _ => thing.advice(way),
        };
        let breach = Violation { kind: offence, site: spot.clone(), message, hint };
        self.breaches.extend((!self.breaches.contains(&breach)).then_some(breach));
    }

    fn charge(&mut self, thing: Stat, values: &[f32]) {
        let (limit, count) = (self.rules[thing], values.len().max(1) as f32);
        let value = values.iter().map(|&value| limit.bounds().clamp(value)).sum::<f32>() / count;
        if limit.cost > 0.0 && !values.is_empty() {
            self.costs.push(StatCost { thing, value, cost: limit.cost * thing.worth(value) });
        }
    }

    /// As they were played, so with whatever they work out.
    fn moves(&mut self, moves: &[MoveSummary], scan: &Scan) {
        for thing in [Stat::Damage, Stat::Knockback, Stat::HitboxSize, Stat::Startup] {
            let mut values = Vec::new();
            for MoveSummary { name, subaction, coverage: hits, strength, .. } in moves {
                let value = match thing {
                    Stat::Damage => strength.damage,
                    Stat::Knockback => strength.knockback,
                    Stat::HitboxSize => strength.radius,
                    _ => hits.map_or(0.0, |hits| hits.0 as f32),
                };
                if value <= 0.0 {
                    continue;
                }
                values.push(value);
                let spot = scan.blame(subaction.as_deref(), thing);
                if thing == Stat::Startup {
                    self.hold(thing, value, name, &spot, ViolationKind::PastLimit);
                } else if !scan.written.iter().any(|it| (it.thing, it.value) == (thing, value)) {
                    self.hold(thing, value, name, &spot, ViolationKind::Clamped);
                }
            }
            self.charge(thing, &values);
        }
    }

    fn body(&mut self, program: Arc<Program>, kind: Kind) {
        let title = program.kind_name(kind).to_owned();
        let mut rehearsal = Sandbox::new(program, &[(kind, Vec2::ZERO)], BLAST_ZONE)
            .expect("one fighter fits the plain stage");
        (0..SETTLING).for_each(|_| rehearsal.step(&[]));
        let fighter = rehearsal.fighter(0);
        let number = |name| fighter.number(name).unwrap_or(0.0).abs();
        for (thing, value, spot) in [
            (Stat::HurtboxSize, hurtbox_size(fighter.hurtboxes()), ViolationSite::Hurtboxes),
            (Stat::Speed, number(SPEEDS[0]), ViolationSite::StartingValue(SPEEDS[0])),
            (Stat::Weight, number("weight"), ViolationSite::StartingValue("weight")),
        ] {
            self.hold(thing, value, &title, &spot, ViolationKind::PastLimit);
            self.charge(thing, &[value]);
        }
        for name in SPEEDS[1..]
            .iter()
            .filter(|name| self.rules[Stat::Speed].max.is_some_and(|max| number(name) > max))
        {
            self.hold(
                Stat::Speed,
                number(name),
                &title,
                &ViolationSite::StartingValue(name),
                ViolationKind::PastLimit,
            );
        }
    }
}
