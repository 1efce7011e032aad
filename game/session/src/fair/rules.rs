//! A rules file.

use std::ops::Index;
use std::path::Path;

use passframe_platform::Storage;
use passframe_runtime::fair::{Bounds, Clamps};
use serde::{Deserialize, Serialize};

use super::Stat;
use crate::error::{Error, Result};
use crate::text::title_case;
use crate::toml;

const VERSION: i64 = 1;
const STANDARD: &str = "standard";

/// "Friday night" from `friday_night.rules.toml`
pub fn rules_title(file: &Path) -> String {
    title_case(&file.file_prefix().unwrap_or_default().to_string_lossy())
}

/// The names of the fields are those in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FairPlayRules {
    version: u32,
    pub budget: Option<f32>,
    damage: Limit,
    knockback: Limit,
    hitbox_size: Limit,
    startup: Limit,
    hurtbox_size: Limit,
    speed: Limit,
    weight: Limit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `min`, `max` or `cost`")]
pub struct Limit {
    pub(super) min: Option<f32>,
    pub(super) max: Option<f32>,
    /// What the usual amount takes from the budget.
    pub(super) cost: f32,
}

impl Limit {
    pub(super) fn bounds(self) -> Bounds {
        Bounds { min: self.min, max: self.max }
    }
}

impl Index<Stat> for FairPlayRules {
    type Output = Limit;

    fn index(&self, thing: Stat) -> &Limit {
        let FairPlayRules {
            damage,
            knockback,
            hitbox_size,
            startup,
            hurtbox_size,
            speed,
            weight,
            ..
        } = self;
        [damage, knockback, hitbox_size, startup, hurtbox_size, speed, weight][thing as usize]
    }
}

impl FairPlayRules {
    pub fn standard() -> FairPlayRules {
        FairPlayRules::parse(include_str!("../../standard.rules.toml")).expect("they are tested")
    }

    /// A file, or `standard` if nothing on disk has that name.
    pub fn load(storage: &'static dyn Storage, path: &Path) -> Result<FairPlayRules> {
        let wrong = |why| Error::Request(format!("{}: {why}", path.display()));
        match storage.read_text(path).map_err(wrong)? {
            Some(text) => FairPlayRules::parse(&text).map_err(wrong),
            None if path.as_os_str().eq_ignore_ascii_case(STANDARD) => {
                Ok(FairPlayRules::standard())
            }
            None => Err(Error::Request(format!(
                "there is no rules file `{}`; give one, or `{STANDARD}` for the bundled rules",
                path.display()
            ))),
        }
    }

    pub(super) fn parse(text: &str) -> Result<FairPlayRules, String> {
        let (_, rules): (_, FairPlayRules) = toml::parse(text, VERSION)?;
        rules.problem().map_or(Ok(rules), Err)
    }

    /// What the types of the fields cannot say.
    pub fn problem(&self) -> Option<String> {
        const MOST: f32 = 1e6;
        let is_wild = |number: &f32| !(0.0..=MOST).contains(number);
        let of_thing = |thing: Stat| {
            let (Limit { min, max, cost }, name) = (self[thing], thing.label().replace(' ', "_"));
            if min.iter().chain(&max).chain([&cost]).any(is_wild) {
                return Some(format!("each number of `{name}` must be from 0 to {MOST}"));
            }
            (min? > max?).then(|| format!("the `min` of `{name}` is above its `max`"))
        };
        if self.budget.as_ref().is_some_and(is_wild) {
            Some(format!("`budget` must be from 0 to {MOST}"))
        } else if *self == (FairPlayRules { version: self.version, ..FairPlayRules::default() }) {
            Some("it has no rules in it".into())
        } else if self.budget.is_some() && Stat::ALL.iter().all(|&thing| self[thing].cost == 0.0) {
            Some("there is a `budget`, but nothing has a `cost`".into())
        } else {
            Stat::ALL.into_iter().find_map(of_thing)
        }
    }

    pub fn clamps(&self) -> Clamps {
        Clamps {
            damage: self.damage.bounds(),
            knockback: self.knockback.bounds(),
            hitbox_radius: self.hitbox_size.bounds(),
            least_hurtbox: self.hurtbox_size.min,
            top_speed: self.speed.max,
            weight: self.weight.bounds(),
        }
    }
}
