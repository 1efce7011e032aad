//! Checking a fighter against fair play rules: the constants in its code, then its moves as they play,
//! its body and its total cost, the limits that act on it in a match, and last how it does in sparring.
//!
//! The rules limit each of a fighter's stats. They may also *charge* for a stat, which adds a cost
//! that counts against a budget.

use std::sync::Arc;

use glam::Vec2;
use passframe_compiler::{Violation, ViolationKind, ViolationSite};
use passframe_frames::{MoveSummary, Trigger, form_summaries};
use passframe_runtime::fair::{Limit, hurtbox_size};
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Kind, Program};

use super::scan::CodeScan;
use super::sparring::Sparring;
use super::stat::{Correction, OTHER_SPEEDS, RUN_SPEED, Stat};
use super::trial::{BlamedLine, Sighting, Trial};
use super::warnings::wording;
use super::{FairPlayReport, FairPlayRules, StatCost};
use crate::error::Result;
use crate::fighter::{Fighter, LinkedFighters};

/// How long a fighter is left to settle into its standing pose, before its body is measured.
const SETTLE_TICKS: u32 = 10;

/// A fighter is refused if it runs out of work on more than this share of a trial's ticks.
const MAX_SHARE_OUT_OF_WORK: f32 = 0.1;

/// Reports the rules that a fighter breaks, and what it costs. Fails only if its code does not link.
/// Each step is bounded by the work that scripts do, so this takes a few seconds at most.
pub fn check_fighter(fighter: &Fighter, rules: &FairPlayRules) -> Result<FairPlayReport> {
    let linked = LinkedFighters::new(&[fighter], &[])?;
    let kind = linked.kinds[0];
    let program = Arc::new(linked.program);
    let scan = CodeScan::new(fighter.package.code(), &program, kind);

    let report = FairPlayReport { violations: Vec::new(), costs: Vec::new() };
    let mut checker = Checker { rules, report };
    checker.check_constants(&scan);
    let summaries = form_summaries(&program, kind);
    let moves: Vec<_> = summaries.moves.into_values().flatten().collect();
    checker.check_moves(&moves, &scan);
    checker.check_body(program.clone(), kind);
    checker.report.costs.sort_by_key(|stat_cost| stat_cost.stat);
    checker.check_budget(&fighter.title);

    let trial = Trial::play(&program, kind, rules.clamps());
    checker.check_work(&trial, summaries.is_complete, &fighter.title);
    for sighting in &trial.sightings {
        checker.warn_of(sighting, &trial, &program, kind);
    }
    // Sparring is the slowest step, and can only refuse the fighter.
    if let Some(level) = rules.sparring_level()
        && checker.report.disqualifications().next().is_none()
    {
        let sparring = Sparring::play(fighter, level, rules.clamps())?;
        checker.check_sparring(&sparring, level, &fighter.title);
    }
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
        // A move that comes out of another has had that one's startup too.
        self.check_move_stat(Stat::Startup, moves, scan, |summary| match summary.coverage {
            Some(coverage) if summary.starts_from_stance() => coverage.first_frame as f32,
            _ => 0.0,
        });
    }

    /// Checks one stat of each move, both tapped and charged, and charges for the mean of the moves
    /// that one press gives. A move that measures 0 is left out.
    fn check_move_stat(
        &mut self,
        stat: Stat,
        moves: &[MoveSummary],
        scan: &CodeScan,
        measure: fn(&MoveSummary) -> f32,
    ) {
        for summary in moves {
            let charged = summary.charged.as_deref().map(measure).filter(|_| stat != Stat::Startup);
            let value = measure(summary).max(charged.unwrap_or(0.0));
            if value <= 0.0 {
                continue;
            }
            let kind = if stat == Stat::Startup {
                // A match cannot clamp startup.
                ViolationKind::PastLimit
            } else if scan.has_constant(stat, value) {
                // The constant has been checked at its own line.
                continue;
            } else {
                ViolationKind::Clamped
            };
            let is_charged = value > measure(summary);
            let subject = format!("{}{}", summary.name, if is_charged { ", charged," } else { "" });
            let site = scan.likely_site(summary.subaction.as_deref(), stat);
            self.check_limit(stat, value, &subject, &site, kind);
        }
        let is_one_press = |summary: &&MoveSummary| {
            matches!(summary.trigger, Trigger::Press | Trigger::Command)
                && !summary.needs_preparation
        };
        let mut values: Vec<_> = moves.iter().filter(is_one_press).map(measure).collect();
        values.retain(|&value| value > 0.0);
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
            (Stat::HurtboxSize, hurtbox_size(fighter.all_hurtboxes()), ViolationSite::Hurtboxes),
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

    /// Warns of a script that has run out of work. A fighter is refused if that keeps happening, or if
    /// its scripts are too heavy for all its moves to be measured.
    fn check_work(&mut self, trial: &Trial, are_all_moves_measured: bool, fighter_title: &str) {
        let is_frequent =
            trial.ticks_out_of_work as f32 > MAX_SHARE_OUT_OF_WORK * trial.ticks as f32;
        let is_refused = is_frequent || !are_all_moves_measured;
        let kind = if is_refused { ViolationKind::PastLimit } else { ViolationKind::Limited };
        let (site, message) = match &trial.work_fault {
            Some(fault) => (
                ViolationSite::Line { file: fault.file.clone(), line: fault.line, highlight: "" },
                format!("{fighter_title}'s scripts do too much work in one tick"),
            ),
            None if is_refused => (
                ViolationSite::Fighter,
                format!("{fighter_title}'s scripts do too much work for its moves to be measured"),
            ),
            None => return,
        };
        let hint =
            "use shorter loops or fewer spawns; a script that runs out of work has a fault".into();
        self.report.violations.push(Violation { kind, site, message, hint });
    }

    /// Warns of a limit that has acted in the trial, unless the report already says as much.
    fn warn_of(&mut self, sighting: &Sighting, trial: &Trial, program: &Program, fighter: Kind) {
        let limit = sighting.limit;
        let site = match &sighting.line {
            Some(BlamedLine { file, line, word }) => {
                ViolationSite::Line { file: file.clone(), line: *line, highlight: word }
            }
            None if trial
                .sightings
                .iter()
                .any(|other| other.limit == limit && other.line.is_some()) =>
            {
                return;
            }
            None => starting_value_site(sighting.causes, program, fighter),
        };
        let is_of_one_value = matches!(
            limit,
            Limit::HitDamage
                | Limit::HitKnockback
                | Limit::HitboxSize
                | Limit::HurtboxSize
                | Limit::Speed
                | Limit::Weight
        );
        let is_known = |violation: &Violation| match site {
            ViolationSite::Line { .. } => is_same_line(&violation.site, &site),
            _ => violation.message.contains(limit.label()),
        };
        if is_of_one_value && self.report.violations.iter().any(is_known) {
            return;
        }
        let words = wording(limit, &self.rules.outcome_limits());
        let message = format!("{} {}", program.kind_name(fighter), words.action);
        let is_clamped = is_of_one_value || matches!(limit, Limit::Multiplier | Limit::BodySize);
        let kind = if is_clamped { ViolationKind::Clamped } else { ViolationKind::Limited };
        let violation = Violation { kind, site, message, hint: words.hint };
        let is_repeat = |other: &Violation| {
            other.message == violation.message
                && (other.site == violation.site || is_same_line(&other.site, &violation.site))
        };
        if !self.report.violations.iter().any(is_repeat) {
            self.report.violations.push(violation);
        }
    }

    fn check_sparring(&mut self, sparring: &Sparring, level: u8, fighter_title: &str) {
        if sparring.has_fighter_lost() {
            return;
        }
        let Sparring { opponent_title, matches, losses, was_too_slow } = sparring;
        let mut hint = format!(
            "a level {level} CPU played it against a level 9 {opponent_title}, and should have lost most \
             matches; it lost {losses} of {matches}"
        );
        if *was_too_slow {
            hint += ", but its scripts do so much work on each tick that a match was cut short";
        }
        self.report.violations.push(Violation {
            kind: ViolationKind::TooStrong,
            site: ViolationSite::Fighter,
            message: format!("{fighter_title} is too hard to beat"),
            hint,
        });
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

fn is_same_line(first: &ViolationSite, second: &ViolationSite) -> bool {
    match (first, second) {
        (
            ViolationSite::Line { file, line, .. },
            ViolationSite::Line { file: other_file, line: other_line, .. },
        ) => file == other_file && line == other_line,
        _ => false,
    }
}

/// Returns the site of a starting value that could explain a limit, because it differs from the standard
/// fighter's. With none, the site is the fighter as a whole.
fn starting_value_site(causes: &[&'static str], program: &Program, fighter: Kind) -> ViolationSite {
    let standard = program.library_kind("Fighter").unwrap_or(fighter);
    let variable = causes.iter().find(|name| {
        program.starting_value(fighter, name) != program.starting_value(standard, name)
    });
    variable.map_or(ViolationSite::Fighter, |name| ViolationSite::StartingValue(name))
}
