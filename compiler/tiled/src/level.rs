//! What a level has that a stage has not: entities, brawls, secrets, moods and caves.

use glam::Vec2;
use passframe_movesets::{GRADES, TUNES};
use passframe_runtime::Rect;
use passframe_runtime::limits::{BRAWLS_OR_SECRETS, PLACEMENTS};
use passframe_runtime::modes::adventure::{AmbienceZone, Level, Placement};

use crate::gather::{Thing, Things};
use crate::limits::CAPTION_LINES;
use crate::problem::Problems;
use crate::role::Role;

pub(crate) fn read(things: &Things, problems: &mut Problems) -> Level {
    let mut of = |role, most: usize| {
        let mut found: Vec<_> = things.objects.iter().filter(|thing| thing.role == role).collect();
        if let Some(extra) = found.get(most) {
            problems.error(&extra.place, format!("a level can have only {most} of its sort"));
        }
        found.truncate(most);
        found.retain(|thing| {
            role == Role::Entity || problems.note(&thing.place, thing.area()).is_some()
        });
        found
    };
    let (brawls, secrets, entities) = (
        of(Role::Brawl, BRAWLS_OR_SECRETS),
        of(Role::Secret, BRAWLS_OR_SECRETS),
        of(Role::Entity, PLACEMENTS),
    );
    let [moods, caves] = [Role::Mood, Role::Cave].map(|role| of(role, PLACEMENTS));
    let [rooms, secrets, caves]: [Vec<_>; 3] =
        [&brawls, &secrets, &caves].map(|all| all.iter().map(|thing| thing.bounds()).collect());
    let placements: Vec<_> = entities
        .iter()
        .filter_map(|thing| problems.note(&thing.place, placement(thing, &rooms)))
        .collect();
    for (index, thing) in (0..).zip(brawls) {
        if !problems.has_errors()
            && !placements.iter().any(|it| it.wave.is_some_and(|wave| wave.0 == index))
        {
            problems.warn(
                &thing.place,
                "nothing comes in it; give the entities inside it a `wave`, from 1",
            );
        }
    }
    for thing in &moods {
        if thing.settings.text("caption").is_some_and(|text| text.lines().count() > CAPTION_LINES) {
            let message =
                format!("only the first {CAPTION_LINES} lines of its `caption` are shown");
            problems.warn(&thing.place, message);
        }
    }
    let moods = moods.iter().filter_map(|thing| problems.note(&thing.place, mood(thing))).collect();
    Level { placements, brawls: rooms, secrets, moods, caves }
}

fn placement(thing: &Thing, rooms: &[Rect]) -> Result<Placement, String> {
    let (position, wave) = (thing.feet(), thing.settings.number("wave", 0.0, 0.0, 255.0)? as u8);
    let room = rooms.iter().position(|room| room.expanded(1.0).contains(position));
    let wave = (wave > 0)
        .then(|| {
            room.map(|room| (room as u8, wave))
                .ok_or("it has a `wave`, and is not inside a `brawl`")
        })
        .transpose()?;
    Ok(Placement {
        entity: thing.class.clone(),
        position,
        faces_left: thing.faces_left()?.unwrap_or(true),
        values: thing.settings.values(),
        tile_values: thing.tile_values.clone(),
        wave,
    })
}

fn mood(thing: &Thing) -> Result<AmbienceZone, String> {
    let [grade, music] = [("grade", GRADES), ("music", TUNES)]
        .map(|(key, choices)| thing.settings.choice(key, choices));
    let caption = thing.settings.text("caption").unwrap_or_default().into();
    Ok(AmbienceZone {
        bounds: thing.bounds(),
        grade: grade?.unwrap_or_default().into(),
        music: music?.unwrap_or_default().into(),
        caption,
    })
}

pub(crate) fn shift(level: &mut Level, by: Vec2) {
    level.placements.iter_mut().for_each(|placement| placement.position += by);
    let moods = level.moods.iter_mut().map(|mood| &mut mood.bounds);
    moods
        .chain(&mut level.brawls)
        .chain(&mut level.secrets)
        .chain(&mut level.caves)
        .for_each(|area| *area = area.translated(by));
}
