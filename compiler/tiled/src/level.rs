//! Building the parts that only an adventure level has: entities, brawls, secrets, moods and caves.
//!
//! - A *brawl* is an area that locks the players in until they beat its numbered *waves* of
//!   enemies.
//! - A *secret* is a false wall, which vanishes when a player enters it.
//! - A *mood* is an area with its own colour grade, music or caption.
//! - A *cave* is an area that has rock behind it instead of sky.

use glam::Vec2;
use passframe_movesets::{GRADES, TUNES};
use passframe_runtime::Rect;
use passframe_runtime::limits::{BRAWLS_OR_SECRETS, PLACEMENTS};
use passframe_runtime::modes::adventure::{AmbienceZone, Level, Placement};

use crate::item::{MapItem, MapItems};
use crate::limits::CAPTION_LINES;
use crate::problem::Problems;
use crate::role::Role;

/// An entity counts as inside a brawl up to this many pixels outside its area.
const BRAWL_MARGIN: f32 = 1.0;

pub(crate) fn build(items: &MapItems, problems: &mut Problems) -> Level {
    let brawls = select_areas(items, Role::Brawl, BRAWLS_OR_SECRETS, problems);
    let secrets = select_areas(items, Role::Secret, BRAWLS_OR_SECRETS, problems);
    let entities = items.select(Role::Entity, PLACEMENTS, problems);
    let moods = select_areas(items, Role::Mood, PLACEMENTS, problems);
    let caves = select_areas(items, Role::Cave, PLACEMENTS, problems);

    let brawl_areas = bounds_of(&brawls);
    let placements: Vec<Placement> = entities
        .iter()
        .filter_map(|entity| {
            problems.ok_or_report(&entity.location, placement(entity, &brawl_areas))
        })
        .collect();
    // An entity with an error is left out, which could make its brawl seem empty.
    if !problems.has_errors() {
        warn_of_empty_brawls(&brawls, &placements, problems);
    }
    warn_of_long_captions(&moods, problems);
    let moods = moods
        .iter()
        .filter_map(|mood| problems.ok_or_report(&mood.location, ambience_zone(mood)))
        .collect();
    Level {
        placements,
        brawls: brawl_areas,
        secrets: bounds_of(&secrets),
        moods,
        caves: bounds_of(&caves),
    }
}

/// Like [`MapItems::select`], but an object with no area is an error too, and is left out.
fn select_areas<'a>(
    items: &'a MapItems,
    role: Role,
    limit: usize,
    problems: &mut Problems,
) -> Vec<&'a MapItem> {
    let mut objects = items.select(role, limit, problems);
    objects.retain(|object| problems.ok_or_report(&object.location, object.area()).is_some());
    objects
}

fn bounds_of(objects: &[&MapItem]) -> Vec<Rect> {
    objects.iter().map(|object| object.bounds()).collect()
}

fn warn_of_empty_brawls(brawls: &[&MapItem], placements: &[Placement], problems: &mut Problems) {
    for (index, brawl) in (0..).zip(brawls) {
        let mut waves = placements.iter().filter_map(|placement| placement.wave);
        if !waves.any(|(brawl_index, _)| brawl_index == index) {
            let message = "nothing comes in it; give the entities inside it a `wave`, from 1";
            problems.warn(&brawl.location, message);
        }
    }
}

fn warn_of_long_captions(moods: &[&MapItem], problems: &mut Problems) {
    for mood in moods {
        let caption = mood.settings.text("caption").unwrap_or_default();
        if caption.lines().count() > CAPTION_LINES {
            let message =
                format!("only the first {CAPTION_LINES} lines of its `caption` are shown");
            problems.warn(&mood.location, message);
        }
    }
}

fn placement(entity: &MapItem, brawl_areas: &[Rect]) -> Result<Placement, String> {
    let position = entity.feet();
    // Wave 0, the default, is for an entity that belongs to no brawl.
    let wave = match entity.settings.number("wave", 0.0, 0.0..=255.0)? as u8 {
        0 => None,
        wave => {
            let brawl_index = brawl_areas
                .iter()
                .position(|area| area.expanded(BRAWL_MARGIN).contains(position))
                .ok_or("it has a `wave`, and is not inside a `brawl`")?;
            Some((brawl_index as u8, wave))
        }
    };
    Ok(Placement {
        entity: entity.class.clone(),
        position,
        faces_left: entity.faces_left()?.unwrap_or(true),
        values: entity.settings.variables(),
        tile_values: entity.tile_values.clone(),
        wave,
    })
}

fn ambience_zone(mood: &MapItem) -> Result<AmbienceZone, String> {
    Ok(AmbienceZone {
        bounds: mood.bounds(),
        grade: mood.settings.choice("grade", GRADES)?.unwrap_or_default().into(),
        music: mood.settings.choice("music", TUNES)?.unwrap_or_default().into(),
        caption: mood.settings.text("caption").unwrap_or_default().into(),
    })
}

/// Moves everything in a level by an offset.
pub(crate) fn translate(level: &mut Level, offset: Vec2) {
    for placement in &mut level.placements {
        placement.position += offset;
    }
    for mood in &mut level.moods {
        mood.bounds = mood.bounds.translated(offset);
    }
    for area in level.brawls.iter_mut().chain(&mut level.secrets).chain(&mut level.caves) {
        *area = area.translated(offset);
    }
}
