//! The Sprites tab's side panels: the list of animations, and the settings of one and of its open cel.

use egui::{DragValue, Ui};
use glam::{Vec2, vec2};
use passframe_compiler::editing::{SpriteAnimationLayout, format_point};
use passframe_runtime::limits;
use passframe_runtime::rig::Hurtbox;

use super::OpenCel;
use super::cel_row::set_cel_ticks;
use crate::tab_context::{MoveChoice, TabContext};
use crate::widgets::declarations::rig_menu;
use crate::widgets::{controls, layout};

/// The radius of a new hurtbox, in pixels.
const NEW_HURTBOX_RADIUS: f32 = 5.0;

pub(super) fn show_list(ui: &mut Ui, tab: &mut TabContext, layouts: &[SpriteAnimationLayout]) {
    rig_menu(ui, tab);
    layout::scroll_area(ui, |ui| {
        for SpriteAnimationLayout { name, .. } in layouts {
            let is_own = true;
            if controls::list_row(ui, name, *name == tab.selection.animation, is_own) {
                tab.selection.animation.clone_from(name);
            }
        }
    });
}

pub(super) fn show_settings(ui: &mut Ui, tab: &mut TabContext, open: OpenCel) {
    let SpriteAnimationLayout { name, file, frames, cels, origin, .. } = open.layout;
    controls::heading(ui, name);
    controls::hint(ui, format!("{file}\n{} cels, {frames} frames", cels.len()));
    if let Some(origin) = point_row(ui, "origin", *origin) {
        open.edit(tab, "Move animation", move |editor| editor.set("origin", format_point(origin)));
    }
    ui.horizontal(|ui| {
        controls::faint_label(ui, "every cel");
        let mut ticks = (frames / cels.len() as u32).max(1);
        if ui.add(ticks_field(&mut ticks)).changed() {
            open.edit(tab, "Change cel lengths", move |editor| editor.set_ticks(&[ticks]));
        }
    });

    let number = open.number;
    controls::heading(ui, format!("Cel {number}"));
    ui.horizontal(|ui| {
        controls::faint_label(ui, "lasts");
        let mut ticks = open.layout.cel_ticks(number);
        ui.add(ticks_field(&mut ticks));
        set_cel_ticks(tab, open, number, ticks);
    });
    if let Some(origin) = point_row(ui, "origin", cels[number - 1].origin) {
        open.edit(tab, "Move cel", move |editor| editor.set_cel_origin(number, origin));
    }
    show_hurtbox_list(ui, tab, open);
    show_hitbox_menu(ui, tab, open);
}

/// Makes the field for a length. It stops at 1, since a cel of no ticks could not be selected again.
fn ticks_field(ticks: &mut u32) -> DragValue<'_> {
    DragValue::new(ticks).speed(0.1).range(1..=limits::FRAMES).suffix(" ticks")
}

/// Shows a labelled point, and returns its new value if it has been changed.
fn point_row(ui: &mut Ui, label: &str, point: Vec2) -> Option<Vec2> {
    let mut edited = point;
    ui.horizontal(|ui| {
        controls::faint_label(ui, label);
        ui.add(DragValue::new(&mut edited.x).speed(0.2).max_decimals(1));
        ui.add(DragValue::new(&mut edited.y).speed(0.2).max_decimals(1));
    });
    (edited != point).then_some(edited)
}

fn show_hurtbox_list(ui: &mut Ui, tab: &mut TabContext, open: OpenCel) {
    let number = open.number;
    let hurtboxes = &open.layout.cels[number - 1].hurtboxes;
    let node = tab.build.draft.cel_node(&open.preview.rig.name, open.layout, number);
    let is_by_hand = node.is_some_and(|node| !node.children.is_empty() || hurtboxes.is_empty());
    controls::heading(ui, "Hurtboxes");
    controls::hint(
        ui,
        match is_by_hand {
            true => "These are drawn by hand.",
            false => {
                "These are automatic. Choose Hurtboxes above the picture, and drag one to take over."
            }
        },
    );

    let mut edited = hurtboxes.clone();
    for (index, Hurtbox { from, to, radius }) in hurtboxes.iter().enumerate() {
        ui.horizontal(|ui| {
            if ui.button("Delete").clicked() {
                edited.remove(index);
            }
            controls::faint_label(
                ui,
                format!("{} to {}, radius {radius}", format_point(*from), format_point(*to)),
            );
        });
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Add").clicked() {
            let centre = open.preview.bounds().centre().round();
            let half_length = vec2(0.0, NEW_HURTBOX_RADIUS);
            edited.push(Hurtbox {
                from: centre - half_length,
                to: centre + half_length,
                radius: NEW_HURTBOX_RADIUS,
            });
        }
        if number > 1 && ui.button("Copy previous cel's").clicked() {
            edited.clone_from(&open.layout.cels[number - 2].hurtboxes);
        }
        if is_by_hand && ui.button("Make automatic").clicked() {
            open.edit(tab, "Fit hurtboxes", move |editor| editor.refit_hurtboxes(number));
        }
    });
    if edited != *hurtboxes {
        open.edit(tab, "Change hurtboxes", move |editor| editor.set_hurtboxes(number, &edited));
    }
}

/// Offers to add a hitbox on the open cel to each move that plays the animation.
fn show_hitbox_menu(ui: &mut Ui, tab: &mut TabContext, open: OpenCel) {
    let program = &tab.build.program;
    let mut moves = Vec::new();
    for entity in tab
        .build
        .entities()
        .filter(|&entity| program.rig(entity).source_name() == open.preview.rig.name)
    {
        for subaction in program.subaction_names(entity) {
            if program
                .animation(entity, subaction)
                .is_some_and(|animation| animation.name == open.layout.name)
            {
                moves.push((program.kind_name(entity), subaction));
            }
        }
    }
    controls::heading(ui, "Hitboxes");
    if moves.is_empty() {
        let name = &open.layout.name;
        return controls::hint(
            ui,
            format!("No move plays this yet. Give one `animation: \"{name}\"`."),
        );
    }
    controls::hint(
        ui,
        "A new hitbox opens on the Moves tab, where you can drag it. It replaces those of an inherited move.",
    );
    for (entity, subaction) in moves {
        if !ui.button(format!("Add to {subaction} on cel {}", open.number)).clicked() {
            continue;
        }
        let frame = open.layout.cels[open.number - 1].start;
        let choice = MoveChoice { entity: entity.into(), subaction: subaction.into(), frame };
        tab.move_to_open = Some(choice.clone());
        let bounds = open.preview.bounds();
        let offset = vec2(bounds.max.x - NEW_HURTBOX_RADIUS, bounds.centre().y).round();
        let number = open.number;
        open.edit(tab, "Add hitbox", move |editor| {
            editor.add_hitbox(&choice.entity, &choice.subaction, number, offset)
        });
    }
}
