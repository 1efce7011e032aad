//! What a level adds to the scene: caves, the false rock over secrets, and a brawl's gates.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::modes::adventure::{AmbienceZone, Level};
use passframe_runtime::{Rect, WorldView};

use super::color::{GOLD, INK, rgb};
use super::{Canvas, terrain};

pub trait InLevel<'a> {
    fn level(self) -> Option<&'a Level>;
    fn room(self) -> Option<Rect>;
    fn mood(self, part: fn(&AmbienceZone) -> &String) -> Option<&'a str>;
}
impl<'a> InLevel<'a> for WorldView<'a> {
    fn level(self) -> Option<&'a Level> {
        self.simulation.config().stage.level.as_ref()
    }

    /// The room that the players are locked in.
    fn room(self) -> Option<Rect> {
        Some(self.level()?.brawls[usize::from(self.world.progress().brawl?.index)])
    }

    /// One thing of the mood that the first player who is up stands in. It is empty if no mood there has
    /// it, and `None` while all are down.
    fn mood(self, part: fn(&AmbienceZone) -> &String) -> Option<&'a str> {
        let middle = self.fighters().next()?.bounds().centre();
        let moods = self
            .level()
            .into_iter()
            .flat_map(|level| level.moods.iter().rev())
            .filter(|mood| mood.bounds.contains(middle));
        Some(moods.map(part).find(|name| !name.is_empty()).map_or("", String::as_str))
    }
}

/// Draws a rectangle with no outline on the sides where it joins more of the same, by drawing it too
/// large there and cutting it off at `lap`.
fn seamless(
    canvas: &mut Canvas,
    area: Rect,
    lap: f32,
    is_joined: impl Fn(Vec2) -> bool,
    draw: impl FnOnce(&mut Canvas, Rect),
) {
    const FAR: f32 = 40.0;
    let (mut drawn, mut cut) = (area, area.expanded(FAR));
    for axis in 0..2 {
        let joins = |side: f32| {
            [0.1, 0.5, 0.9].into_iter().any(|share| {
                let mut place = area.min.lerp(area.max, share);
                place[axis] = side;
                is_joined(place)
            })
        };
        if joins(area.min[axis] - 2.0) {
            (drawn.min[axis], cut.min[axis]) = (area.min[axis] - FAR, area.min[axis] - lap);
        }
        if joins(area.max[axis] + 2.0) {
            (drawn.max[axis], cut.max[axis]) = (area.max[axis] + FAR, area.max[axis] + lap);
        }
    }
    canvas.within(cut, |canvas| draw(canvas, drawn));
}

/// Under the terrain.
pub(super) fn behind(canvas: &mut Canvas, now: WorldView, level: &Level, seen: Rect) {
    let caves: Vec<_> = level
        .caves
        .iter()
        .chain(&level.secrets)
        .copied()
        .filter(|cave| cave.intersects(seen))
        .collect();
    for &cave in &caves {
        let is_joined = |place| caves.iter().any(|other| other.contains(place));
        seamless(canvas, cave, 0.0, is_joined, |canvas, rock| {
            terrain::draw_scenery(canvas, now, rock, false);
        });
        canvas.gradient(cave.min, cave.max, [INK.with_w(0.62); 2]);
    }
}

/// Over the entities.
pub(super) fn in_front(canvas: &mut Canvas, now: WorldView, level: &Level, seen: Rect) {
    for (index, &secret) in level.secrets.iter().enumerate() {
        if now.world.progress().secrets_found >> index & 1 == 0 && secret.intersects(seen) {
            let solids = now.simulation.terrain(now.world).solids();
            let is_joined =
                |place| overlap(&Shape::circle(Vec2::ZERO, 0.25), place, &solids).is_some();
            // It reaches over the outline of the real rock round it.
            seamless(canvas, secret, 2.0, is_joined, |canvas, rock| {
                terrain::draw_scenery(canvas, now, rock, true);
            });
        }
    }
    let Some(room) = now.room() else { return };
    for (x, outward) in [(room.min.x, -1.0), (room.max.x, 1.0)] {
        let (middle, top) = (x + outward * 4.0, seen.max.y);
        canvas.rectangle(vec2(middle - 3.0, room.min.y), vec2(middle + 3.0, top), 1.0, INK);
        canvas.gradient(vec2(middle - 3.0, room.min.y), vec2(middle + 3.0, top), [GOLD; 2]);
        for stripe in (0..((top - room.min.y) / 14.0).min(200.0) as u8)
            .map(|stripe| room.min.y + 14.0 * f32::from(stripe))
        {
            let corners = [(-3.0, 0.0), (3.0, 4.0), (3.0, 10.0), (-3.0, 6.0)]
                .map(|(x, y)| vec2(middle + x, stripe + y));
            canvas.polygon(&corners, 0.0, rgb(0x3a2f4f));
        }
    }
}

/// Returns the name of the tune that should be playing, or `none`.
pub fn current_music(now: WorldView<'_>) -> &str {
    let of_stage = &now.simulation.config().stage.scenery.music;
    now.mood(|mood| &mood.music)
        .map_or("none", |music| if music.is_empty() { of_stage } else { music })
}
