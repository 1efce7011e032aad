//! What is drawn over a move: bones, the handles of its hitboxes, and the dummy's flight.

use egui::{Align2, Color32, FontId, Pos2, Stroke, pos2};
use glam::{Vec2, vec2};
use passframe_compiler::editing::{
    SourceEdit, SourceNode, find_calls, format_number, format_point,
};
use passframe_runtime::sandbox::{BLAST_ZONE, LEDGE_X};
use passframe_runtime::{EntityView, Rect, Value, builtins};

use super::reel::{Fate, Flight, Mark, Reel};
use crate::Desk;
use crate::bones::skeleton;
use crate::draft::Draft;
use crate::style::{FAINT, GOLD, RED, TEXT, WELL};
use crate::view::View;

pub(super) const FLOOR: Rect = Rect { min: vec2(-LEDGE_X, -60.0), max: vec2(LEDGE_X, 0.0) };

/// The call that made an event, with the names of its parameters.
pub(super) fn call(draft: &Draft, mark: &Mark) -> Option<(SourceNode, Vec<&'static str>)> {
    let (note, builtin) = (&mark.note, builtins::find(mark.note.call.name)?);
    let names: Vec<_> = builtin.parameters.iter().map(|parameter| parameter.name).collect();
    let mut found = find_calls(
        &note.file[..].into(),
        draft.any_text(&note.file)?,
        builtin.name,
        note.line as usize,
    );
    // Two on one line differ in their first argument, such as a hitbox's id.
    let first = mark.first().map(Value::to_string);
    let is_same = |call: &SourceNode| {
        let written = names.first().and_then(|name| call.argument_text(&names, name));
        written.map(|text| text.trim_matches('"')) == first.as_deref()
    };
    let place = found.iter().position(is_same).or((found.len() == 1).then_some(0))?;
    Some((found.swap_remove(place), names))
}

/// Changes only those parts of an argument that are plain numbers.
pub(super) fn dragged(
    call: &SourceNode,
    names: &[&str],
    name: &str,
    to: &[f32],
) -> Result<Vec<SourceEdit>, String> {
    let Some(argument) = call.argument(names, name) else {
        let value = if let [x, y] = *to { format_point(vec2(x, y)) } else { format_number(to[0]) };
        return Ok(call.set_arguments(names, &[(name, value)]));
    };
    let parts =
        call.vec_components(&argument.value).map_or(vec![argument.value.clone()], Vec::from);
    let plain: Vec<_> = parts
        .iter()
        .zip(to)
        .filter_map(|(part, &to)| Some((part, to, call.number_literal(part)?)))
        .collect();
    if plain.is_empty() {
        let written = call.text(&argument.value);
        return Err(format!(
            "Its {name} is `{written}`, not a plain number; change it in {}, line {}",
            call.file,
            call.line_number()
        ));
    }
    let changed = plain.into_iter().filter(|part| part.1 != part.2);
    Ok(changed.map(|(part, to, _)| call.replace(part, format_number(to))).collect())
}

/// Gives the mark of one that has been taken hold of.
pub(super) fn hitboxes(
    view: &mut View,
    desk: &mut Desk,
    subject: EntityView,
    reel: &Reel,
    tick: u32,
) -> Option<usize> {
    let mut taken = None;
    for (id, space, offset, radius) in subject.placed_hitboxes() {
        let opens = |mark: &Mark| {
            let is_it = mark.note.call.name == "hitbox" && mark.first() == Some(&Value::Int(id));
            is_it && mark.tick <= tick && mark.fate != Fate::Dropped
        };
        let Some(index) = reel.marks.iter().rposition(opens) else { continue };
        let centre = space.transform_point2(offset);
        view.ui.painter().circle_stroke(
            view.at(centre),
            radius * view.zoom(),
            Stroke::new(1.0, Color32::WHITE),
        );
        let middle = view.handle(
            ("hitbox", id),
            centre,
            (0.3 * radius * view.zoom()).max(8.0),
            Color32::WHITE,
        );
        let rim = view.handle(("radius", id), centre + Vec2::X * radius, 8.0, RED);
        view.ui.painter().text(
            view.at(centre) + egui::vec2(0.0, -7.0),
            Align2::CENTER_BOTTOM,
            id,
            FontId::proportional(13.0),
            Color32::WHITE,
        );
        let wanted = match (middle.to, rim.to) {
            (Some(to), _) => Some((
                "offset",
                view.snap(space.inverse().transform_point2(to)).to_array().to_vec(),
            )),
            (_, Some(to)) => {
                Some(("radius", vec![view.snap(Vec2::splat(to.distance(centre))).x.max(1.0)]))
            }
            _ => None,
        };
        if let Some((name, to)) =
            wanted.filter(|wanted| wanted.1.iter().all(|part| part.is_finite()))
        {
            let changes = call(&desk.built.draft, &reel.marks[index])
                .ok_or_else(|| "Give this hitbox a line of its own to drag it".to_owned())
                .and_then(|(call, names)| dragged(&call, &names, name, &to));
            desk.edit(format!("Drag a hitbox's {name}"), |draft| draft.apply(changes?));
        }
        taken = (middle.response.dragged() || rim.response.dragged()).then_some(index).or(taken);
    }
    taken
}

pub(super) fn bones(view: &View, subject: EntityView) {
    let (rig, pose) = (subject.rig(), subject.pose());
    for (index, shown) in subject.appearance().bones.iter().enumerate().skip(1) {
        if shown.tint.w > 0.0 {
            let [joint, tip] = [Vec2::ZERO, skeleton::tip(rig, index)]
                .map(|at| pose.bone(index).transform_point2(at));
            view.line(joint, tip, TEXT);
            view.ui.painter().circle(view.at(joint), 2.5, TEXT, Stroke::new(1.0, WELL));
        }
    }
}

fn path(view: &View, flight: &Flight, at: impl Fn(Vec2) -> Pos2) {
    for pair in flight.path.windows(2) {
        let color = if pair[1].1 { GOLD } else { Color32::WHITE.gamma_multiply(0.7) };
        view.ui.painter().line_segment([at(pair[0].0), at(pair[1].0)], Stroke::new(2.0, color));
    }
    let corners = BLAST_ZONE.corners().map(&at);
    view.ui.painter().add(egui::Shape::closed_line(corners.into(), Stroke::new(1.5, RED)));
    if let Some(end) = flight.path.last().filter(|_| flight.fall.is_some()) {
        let end = end.0.clamp(BLAST_ZONE.min, BLAST_ZONE.max);
        view.ui.painter().circle(at(end), 5.0, RED, Stroke::new(1.5, Color32::WHITE));
    }
}

/// In the picture, and again in a map of the whole stage.
pub(super) fn flight(view: &View, flight: &Flight) {
    const SCALE: f32 = 0.15;
    path(view, flight, |place| view.at(place));
    let size = egui::Vec2::from((BLAST_ZONE.size() * SCALE).to_array());
    let map = egui::Rect::from_min_size(
        view.ui.max_rect().right_top() + egui::vec2(-size.x - 16.0, 16.0),
        size,
    );
    let at = |place: Vec2| {
        let [x, y] =
            ((place.clamp(BLAST_ZONE.min, BLAST_ZONE.max) - BLAST_ZONE.min) * SCALE).to_array();
        pos2(map.left() + x, map.bottom() - y)
    };
    let painter = view.ui.painter();
    painter.rect_filled(map.expand(9.0).with_max_y(map.bottom() + 28.0), 5, WELL);
    painter.rect_filled(egui::Rect::from_two_pos(at(FLOOR.min), at(FLOOR.max)), 1, FAINT);
    path(view, flight, at);
    let (verdict, color) = match flight.fall {
        _ if flight.hits.is_empty() => ("It is not hit", FAINT),
        Some(true) => ("Knocked out", RED),
        Some(false) => ("It must recover, or fall", GOLD),
        None => ("It lands on the stage", TEXT),
    };
    painter.text(
        map.center_bottom() + egui::vec2(0.0, 7.0),
        Align2::CENTER_TOP,
        verdict,
        FontId::proportional(13.0),
        color,
    );
}
