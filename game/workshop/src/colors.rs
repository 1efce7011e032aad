//! A rig's colours, and the palettes that change them.

use egui::{Context, RichText, Ui};
use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::PALETTE;
use passframe_render::Canvas;
use passframe_runtime::rig::{PLAIN, Rig};

use super::Desk;
use super::bones::{framing, rename_or_delete, rig_menu};
use super::draft::{Draft, Edited, check_name};
use super::inspector::{Inspector, color_button};
use super::style::{self, FAINT, TEXT};
use super::transport::Transport;
use super::view::{Camera, Scenery};

/// Places that a palette's cycle moves on each tick, in the preview.
const CYCLE: f32 = 0.08;

#[derive(Default)]
pub(super) struct Colors {
    camera: Camera,
    palette: String,
    ticks: f32,
}

/// Gives a colour a value, in quotes: in a palette, or with `plain` in the rig itself.
pub(super) fn paint(
    draft: &mut Draft,
    rig: &str,
    palette: &str,
    (name, is_team): (&str, bool),
    value: &str,
) -> Edited {
    let text = format!("{name}{} = {value}", if is_team { "(team: true)" } else { "" });
    let repaint = |line: &SourceNode| line.value.as_ref().map(|old| line.replace(old, value));
    if palette == PLAIN {
        return match draft.own(rig, "color", name).and_then(repaint) {
            Some(change) => draft.apply([change]),
            None => draft.declare(rig, "color", &format!("color {text}")),
        };
    }
    if draft.own(rig, "palette", palette).is_none() {
        let inherited =
            draft.inherited(rig, "palette").into_iter().find(|line| line.name() == palette);
        draft.declare(
            rig,
            "palette",
            &inherited.map(SourceNode::to_snippet).unwrap_or_default(),
        )?;
    }
    let block = draft.need(rig, "palette", palette)?;
    let change = block
        .child(name, name)
        .and_then(repaint)
        .unwrap_or_else(|| block.insert_child(block.children.last(), &text));
    draft.apply([change])
}

fn ask_for(
    ui: &mut Ui,
    desk: &mut Desk,
    rig: &Rig,
    (button, word): (&str, &'static str),
    rest: &'static str,
) -> Option<String> {
    let (name, rig) = (style::ask_name(ui, button, "")?, rig.name.clone());
    let text = format!("{word} {name} {rest}");
    let checked = check_name(&name);
    desk.edit(format!("New {word}"), move |draft| {
        checked.and_then(|()| draft.declare(&rig, word, &text))
    });
    Some(name)
}

impl Colors {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        desk: &mut Desk,
        rig: &Rig,
    ) {
        let built = desk.built;
        if !rig.palettes.contains_key(&self.palette) {
            self.palette = PLAIN.into();
        }
        let palette = self.palette.clone();
        style::left_panel(context, |ui| {
            rig_menu(ui, desk);
            self.palette = ask_for(ui, desk, rig, ("New palette…", "palette"), "{}")
                .unwrap_or(palette.clone());
            style::scrolling(ui, |ui| {
                for name in [PLAIN].into_iter().chain(rig.palettes.keys().map(String::as_str)) {
                    let is_own =
                        name == PLAIN || built.draft.own(&rig.name, "palette", name).is_some();
                    if style::item(ui, name, name == palette, is_own) {
                        self.palette = name.into();
                    }
                }
                style::hint(ui, "A palette whose name starts with costume_ is offered to players.");
            });
        });
        style::right_panel(context, |ui| self.swatches(ui, desk, rig, &palette));
        let at_rest = built.sitter(rig, "", 1.0);
        self.camera.reset_for(&rig.name);
        self.camera.show(
            context,
            canvas,
            desk.command,
            (Scenery::PLAIN, || framing(at_rest)),
            |view, canvas| {
                self.ticks += Transport::default().passed(view.ui);
                built.sitter(rig, "idle", 1.0 + self.ticks).draw_in_palette(
                    canvas,
                    &palette,
                    self.ticks * CYCLE,
                );
            },
        );
    }

    fn swatches(&mut self, ui: &mut Ui, desk: &mut Desk, rig: &Rig, palette: &str) {
        let draft = &desk.built.draft;
        let block = draft.own(&rig.name, "palette", palette);
        style::heading(ui, palette);
        match block {
            Some(block) => {
                self.palette = ui
                    .horizontal(|ui| rename_or_delete(ui, desk, block))
                    .inner
                    .unwrap_or(self.palette.clone());
                let names = Vec::from_iter(rig.colors.iter().map(|color| color.0.clone()));
                if !block.arguments.is_empty() {
                    Inspector { desk, rig: Some(rig) }.arguments(ui, block, PALETTE, &[]);
                } else if let Some(first) = style::offer(ui, "Cycle colours, from…", &names) {
                    desk.change(
                        "Add cycle",
                        block.set_arguments(PALETTE, &[("cycle", format!("[{first}]"))]),
                    )
                }
            }
            None if palette == PLAIN => {
                _ = ask_for(ui, desk, rig, ("New colour…", "color"), "= \"#f2b632\"")
            }
            None => {}
        }
        ui.separator();
        let changed = rig.palettes.get(palette).map_or(&[][..], |found| &found.colors);
        for (name, plain) in &rig.colors {
            let color = changed.iter().rfind(|it| it.0 == *name).map_or(*plain, |it| it.1);
            let line = if palette == PLAIN {
                draft.own(&rig.name, "color", name)
            } else {
                block.and_then(|it| it.child(name, name))
            };
            ui.push_id(name, |ui| {
                ui.horizontal(|ui| {
                    if let Some(value) = color_button(ui, color.rgb) {
                        let (rig, palette, name) =
                            (rig.name.clone(), palette.to_owned(), name.clone());
                        desk.edit("Change a colour", move |draft| {
                            paint(draft, &rig, &palette, (&name, color.team), &value)
                        });
                    }
                    let label = format!("{name}{}", if color.team { " × team" } else { "" });
                    let label =
                        RichText::new(label).color(if line.is_some() { TEXT } else { FAINT });
                    let Some(line) = line else { return drop(ui.label(label)) };
                    egui::menu::menu_custom_button(
                        ui,
                        egui::Button::new(label).frame(false),
                        |ui| {
                            if palette == PLAIN {
                                rename_or_delete(ui, desk, line);
                            } else if ui.button("Leave it as in plain").clicked() {
                                desk.change("Reset a colour", vec![line.remove()]);
                            }
                        },
                    );
                })
            });
        }
    }
}
