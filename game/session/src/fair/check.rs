//! Checking a fighter against fair play rules: the constants in its code, then its moves as they play,
//! then its body, and last its total cost.
//!
//! The rules limit each of a fighter's stats. They may also *charge* for a stat, which adds a cost
//! that counts against a budget.

use std::sync::Arc;

use glam::Vec2;
use passframe_compiler::{Violation, ViolationKind, ViolationSite};
use passframe_frames::{MoveSummary, move_summaries};
use passframe_runtime::fair::hurtbox_size;
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Kind, Program};

use super::scan::CodeScan;
use super::stat::{Correction, OTHER_SPEEDS, RUN_SPEED, Stat};
use super::{FairPlayReport, FairPlayRules, StatCost};
use crate::error::Result;
use crate::fighter::{Fighter, LinkedFighters};

/// How long a fighter is left to settle into its standing pose, before its body is measured.
const SETTLE_TICKS: u32 = 10;

/// Reports the rules that a fighter breaks, and what it costs. Fails only if its code does not link.
pub fn check_fighter(fighter: &Fighter, rules: &FairPlayRules) -> Result<FairPlayReport> {
    let linked = LinkedFighters::new(&[fighter], &[])?;
    let kind = linked.kinds[0];
    let program = Arc::new(linked.program);
    let scan = CodeScan::new(fighter.package.code(), &program, kind);

    let report = FairPlayReport { violations: Vec::new(), costs: Vec::new() };
    let mut checker = Checker { rules, report };
    checker.check_constants(&scan);
    let forms = program.forms_of(kind).into_iter();
    let moves: Vec<_> = forms.flat_map(|form| move_summaries(&program, form)).collect();
    checker.check_moves(&moves, &scan);
    checker.check_body(program, kind);
    checker.report.costs.sort_by_key(|stat_cost| stat_cost.stat);
    checker.check_budget(&fighter.title);
    Ok(checker.report)
}

/// Builds the report on one fighter.
struct Checker<'a> {
    rules: &'a FairPlayRules,
    report: FairPlayReport,
}

impl Checker<'_> {
    /// Checks the stats that the fighter's code sets to constants.
    fn check_constants(&mut self, scan: &CodeScan) {
        for constant in &scan.constants {
            let stat = constant.stat;
            // A slow step in a move does not make a fighter slow, so a speed's `min` does not apply.
            if stat == Stat::Speed && !self.rules.limit(stat).is_above_max(constant.value) {
                continue;
            }
            let kind = ViolationKind::PastLimit;
            self.check_limit(stat, constant.value, constant.subject, &constant.site, kind);
        }
    }

    /// Checks and charges for the moves as they were played, which shows the values that they compute.
    fn check_moves(&mut self, moves: &[MoveSummary], scan: &CodeScan) {
        self.check_move_stat(Stat::Damage, moves, scan, |summary| summary.strength.damage);
        self.check_move_stat(Stat::Knockback, moves, scan, |summary| summary.strength.knockback);
        self.check_move_stat(Stat::HitboxSize, moves, scan, |summary| summary.strength.radius);
        self.check_move_stat(Stat::Startup, moves, scan, |summary| {
            summary.coverage.map_or(0.0, |coverage| coverage.first_frame as f32)
        });
    }

    /// Checks one stat of each move, and charges for the mean. A move that measures 0 is left out.
    fn check_move_stat(
        &mut self,
        stat: Stat,
        moves: &[MoveSummary],
        scan: &CodeScan,
        measure: fn(&MoveSummary) -> f32,
    ) {
        let mut values = Vec::new();
        for summary in moves {
            let value = measure(summary);
            if value <= 0.0 {
                continue;
            }
            values.push(value);
            let kind = if stat == Stat::Startup {
                // A match cannot clamp startup.
                ViolationKind::PastLimit
            } else if scan.has_constant(stat, value) {
                // The constant has been checked at its own line.
                continue;
            } else {
                ViolationKind::Clamped
            };
            let site = scan.likely_site(summary.subaction.as_deref(), stat);
            self.check_limit(stat, value, &summary.name, &site, kind);
        }
        self.add_cost(stat, &values);
    }

    /// Checks and charges for the hurtboxes, the speeds and the weight of the fighter as it stands.
    fn check_body(&mut self, program: Arc<Program>, kind: Kind) {
        let title = program.kind_name(kind).to_owned();
        let mut sandbox = Sandbox::new(program, &[(kind, Vec2::ZERO)], BLAST_ZONE)
            .expect("one fighter fits the plain stage");
        for _ in 0..SETTLE_TICKS {
            sandbox.step(&[]);
        }
        let fighter = sandbox.fighter(0);
        let magnitude_of = |variable| fighter.number(variable).unwrap_or(0.0).abs();

        let measurements = [
            (Stat::HurtboxSize, hurtbox_size(fighter.hurtboxes()), ViolationSite::Hurtboxes),
            (Stat::Speed, magnitude_of(RUN_SPEED), ViolationSite::StartingValue(RUN_SPEED)),
            (Stat::Weight, magnitude_of("weight"), ViolationSite::StartingValue("weight")),
        ];
        for (stat, value, site) in measurements {
            self.check_limit(stat, value, &title, &site, ViolationKind::PastLimit);
            self.add_cost(stat, &[value]);
        }
        for variable in OTHER_SPEEDS {
            let speed = magnitude_of(variable);
            if self.rules.limit(Stat::Speed).is_above_max(speed) {
                let site = ViolationSite::StartingValue(variable);
                self.check_limit(Stat::Speed, speed, &title, &site, ViolationKind::PastLimit);
            }
        }
    }

    /// Adds a violation if the total cost is over the budget. Its hint names the stat that costs the
    /// most above its usual cost.
    fn check_budget(&mut self, fighter_title: &str) {
        let total = self.report.total_cost();
        if let Some(budget) = self.rules.budget
            && total > budget
        {
            let excess = |cost: &StatCost| cost.cost - self.rules.limit(cost.stat).cost;
            let costliest = self.report.costs.iter().max_by(|a, b| excess(a).total_cmp(&excess(b)));
            let label = costliest.map_or("", |cost| cost.stat.label());
            self.report.violations.push(Violation {
                kind: ViolationKind::OverBudget,
                site: ViolationSite::Fighter,
                message: format!("{fighter_title} costs {total}, and the budget is {budget}"),
                hint: format!("its {label} is the farthest from the usual"),
            });
        }
    }

    /// Adds a violation if a value is outside its limits, unless the report has the same one already.
    /// `subject` is what the message says has the value.
    fn check_limit(
        &mut self,
        stat: Stat,
        value: f32,
        subject: &str,
        site: &ViolationSite,
        kind: ViolationKind,
    ) {
        let clamped = self.rules.limit(stat).bounds().clamp(value);
        if clamped == value {
            return;
        }
        let correction = if clamped < value { Correction::Lower } else { Correction::Raise };
        let bound = match correction {
            Correction::Lower => "most",
            Correction::Raise => "least",
        };
        let label = if stat == Stat::HitboxSize { "radius" } else { stat.label() };
        // The message shows one decimal place.
        let rounded = (value * 10.0).round() / 10.0;
        let message = format!("{subject} has {label} {rounded}, and the {bound} is {clamped}");
        let hint = match kind {
            ViolationKind::Clamped => format!("under these rules the match holds it to {clamped}"),
            _ => stat.hint(correction),
        };
        let violation = Violation { kind, site: site.clone(), message, hint };
        if !self.report.violations.contains(&violation) {
            self.report.violations.push(violation);
        }
    }

    /// Charges for the mean of a stat's values, each clamped to the limits, if the rules give it a
    /// cost.
    fn add_cost(&mut self, stat: Stat, values: &[f32]) {
        let limit = self.rules.limit(stat);
        if limit.cost > 0.0 && !values.is_empty() {
            let sum: f32 = values.iter().map(|&value| limit.bounds().clamp(value)).sum();
            let mean = sum / values.len() as f32;
            let cost = limit.cost * stat.cost_multiplier(mean);
            self.report.costs.push(StatCost { stat, value: mean, cost });
        }
    }
}
