//! Reading and validating a file of fair play rules, which limit how strong a fighter may be.

use std::path::Path;

use passframe_cpu::LEVELS;
use passframe_platform::Storage;
use passframe_runtime::fair::{Bounds, Clamps, OutcomeLimits};
use serde::{Deserialize, Serialize};

use super::Stat;
use super::outcomes::{Leniency, OverTimeTable, ReachTable};
use crate::error::{Error, Result};
use crate::text::title_case;
use crate::toml;

/// The latest version of the file format.
const VERSION: i64 = 1;
/// What commands call the bundled rules.
const STANDARD_NAME: &str = "standard";
/// The largest number that a rules file may have.
const MAX_NUMBER: f32 = 1e6;

/// Returns what menus call a rules file: "Friday night" for `friday_night.rules.toml`.
pub fn rules_title(file: &Path) -> String {
    title_case(&file.file_prefix().unwrap_or_default().to_string_lossy())
}

/// A limit on each [`Stat`], and a budget for their costs. The field names are keys of a rules file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FairPlayRules {
    version: u32,
    /// The most that a fighter may cost in total.
    pub budget: Option<f32>,
    damage: Limit,
    knockback: Limit,
    hitbox_size: Limit,
    startup: Limit,
    hurtbox_size: Limit,
    speed: Limit,
    weight: Limit,
    sparring: SparringTable,
    over_time: OverTimeTable,
    reach: ReachTable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with a `level`")]
struct SparringTable {
    /// The level of the CPU that plays the fighter in a test match, if there is one.
    level: Option<u8>,
}

/// The allowed range and the cost of one stat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `min`, `max` or `cost`")]
pub(super) struct Limit {
    min: Option<f32>,
    max: Option<f32>,
    /// What the stat's [usual value](Stat::usual_value) takes from the budget.
    pub(super) cost: f32,
}

impl Limit {
    pub(super) fn bounds(self) -> Bounds {
        Bounds { min: self.min, max: self.max }
    }

    pub(super) fn is_above_max(self, value: f32) -> bool {
        self.max.is_some_and(|max| value > max)
    }

    /// Checks the limit's numbers. `table_name` is what the error calls the limit.
    fn validate(self, table_name: &str) -> Result<(), String> {
        let are_numbers_valid = self.min.is_none_or(is_valid_number)
            && self.max.is_none_or(is_valid_number)
            && is_valid_number(self.cost);
        if !are_numbers_valid {
            return Err(format!("each number of `{table_name}` must be from 0 to {MAX_NUMBER}"));
        }
        if self.min.is_some_and(|min| self.is_above_max(min)) {
            return Err(format!("the `min` of `{table_name}` is above its `max`"));
        }
        Ok(())
    }
}

impl FairPlayRules {
    /// Returns the rules that come with the game.
    pub fn standard() -> FairPlayRules {
        FairPlayRules::parse(include_str!("../../standard.rules.toml"))
            .expect("the standard rules are tested")
    }

    /// Reads a rules file. The path `standard` means the bundled rules, unless a file has that name.
    pub fn load(storage: &'static dyn Storage, path: &Path) -> Result<FairPlayRules> {
        let file_error = |reason| Error::Request(format!("{}: {reason}", path.display()));
        if let Some(text) = storage.read_text(path).map_err(file_error)? {
            return FairPlayRules::parse(&text).map_err(file_error);
        }
        if path.as_os_str().eq_ignore_ascii_case(STANDARD_NAME) {
            return Ok(FairPlayRules::standard());
        }
        Err(Error::Request(format!(
            "there is no rules file `{}`; give one, or `{STANDARD_NAME}` for the bundled rules",
            path.display()
        )))
    }

    pub(super) fn parse(text: &str) -> Result<FairPlayRules, String> {
        let (_, rules) = toml::parse::<FairPlayRules>(text, VERSION)?;
        rules.validate()?;
        Ok(rules)
    }

    /// Checks what the types of the fields cannot: that the numbers are in range and make sense
    /// together.
    fn validate(&self) -> Result<(), String> {
        if !self.budget.is_none_or(is_valid_number) {
            return Err(format!("`budget` must be from 0 to {MAX_NUMBER}"));
        }
        let empty = FairPlayRules { version: self.version, ..FairPlayRules::default() };
        if *self == empty {
            return Err("it has no rules in it".into());
        }
        if self.budget.is_some() && Stat::ALL.iter().all(|&stat| self.limit(stat).cost == 0.0) {
            return Err("there is a `budget`, but nothing has a `cost`".into());
        }
        for stat in Stat::ALL {
            let table_name = stat.label().replace(' ', "_");
            self.limit(stat).validate(&table_name)?;
        }
        if !self.over_time.numbers().all(is_valid_number) {
            return Err(format!("each number of `over_time` must be from 0 to {MAX_NUMBER}"));
        }
        if !self.reach.numbers().all(|number| number >= 1.0 && is_valid_number(number)) {
            return Err(format!("each number of `reach` must be from 1 to {MAX_NUMBER}"));
        }
        if self.sparring.level.is_some_and(|level| !LEVELS.contains(&level)) {
            return Err("the `level` of `sparring` must be from 1 to 9".into());
        }
        Ok(())
    }

    pub(super) fn sparring_level(&self) -> Option<u8> {
        self.sparring.level
    }

    pub(super) fn outcome_limits(&self) -> OutcomeLimits {
        let standard = FairPlayRules::standard();
        let leniency_of = |stat| {
            let [own, usual] =
                [self, &standard].map(|rules| rules.limit(stat).max.unwrap_or(MAX_NUMBER));
            (own / usual).max(1.0)
        };
        let leniency = Leniency {
            damage: leniency_of(Stat::Damage),
            knockback: leniency_of(Stat::Knockback),
            speed: leniency_of(Stat::Speed),
        };
        self.over_time.or(standard.over_time, leniency, self.reach.or(standard.reach))
    }

    pub(super) fn limit(&self, stat: Stat) -> Limit {
        match stat {
            Stat::Damage => self.damage,
            Stat::Knockback => self.knockback,
            Stat::HitboxSize => self.hitbox_size,
            Stat::Startup => self.startup,
            Stat::HurtboxSize => self.hurtbox_size,
            Stat::Speed => self.speed,
            Stat::Weight => self.weight,
        }
    }

    /// Returns the limits that the engine applies during a match.
    pub fn clamps(&self) -> Clamps {
        Clamps {
            damage: self.damage.bounds(),
            knockback: self.knockback.bounds(),
            hitbox_radius: self.hitbox_size.bounds(),
            least_hurtbox: self.hurtbox_size.min,
            top_speed: self.speed.max,
            weight: self.weight.bounds(),
            outcomes: Some(self.outcome_limits()),
        }
    }
}

fn is_valid_number(number: f32) -> bool {
    (0.0..=MAX_NUMBER).contains(&number)
}
