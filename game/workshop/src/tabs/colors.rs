//! The Colours tab, which edits a rig's named colours and the palettes that override them.
//!
//! The palette called `plain` is the rig's colours as they are declared. A palette's cycle is a
//! list of colours that take one another's places over time.

use egui::menu::menu_custom_button;
use egui::{Button, Context, RichText, Ui};
use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::PALETTE;
use passframe_render::Canvas;
use passframe_runtime::rig::{Color, PLAIN, Rig};

use crate::draft::check_name;
use crate::edits::colors::ColorChange;
use crate::tab_context::TabContext;
use crate::widgets::declarations::{rename_and_delete_buttons, rig_menu};
use crate::widgets::inspector::schema::NEW_COLOR_LITERAL;
use crate::widgets::inspector::{Inspector, color_names};
use crate::widgets::playback::real_time_ticks;
use crate::widgets::theme::{FAINT, TEXT};
use crate::widgets::viewport::Camera;
use crate::widgets::{controls, layout};

/// The number of places by which a palette's cycling colours move on each tick of the preview.
const CYCLE_SPEED: f32 = 0.08;

#[derive(Default)]
pub(super) struct ColorsTab {
    camera: Camera,
    selected_palette: String,
    /// The time for which the preview has played, in ticks.
    elapsed_ticks: f32,
}

impl ColorsTab {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        rig: &Rig,
    ) {
        if !rig.palettes.contains_key(&self.selected_palette) {
            self.selected_palette = PLAIN.into();
        }
        // A palette that is selected during this frame is not shown until the next.
        let palette = self.selected_palette.clone();
        layout::left_panel(context, |ui| self.show_list(ui, tab, rig, &palette));
        layout::right_panel(context, |ui| self.show_palette(ui, tab, rig, &palette));

        let rest_preview = tab.build.rest_preview(rig);
        self.camera.show_rig(context, canvas, tab.command, rest_preview, |viewport, canvas| {
            self.elapsed_ticks += real_time_ticks(viewport.ui);
            let preview = tab.build.animation_preview(rig, "idle", 1.0 + self.elapsed_ticks);
            preview.draw_in_palette(canvas, &palette, self.elapsed_ticks * CYCLE_SPEED);
        });
    }

    fn show_list(&mut self, ui: &mut Ui, tab: &mut TabContext, rig: &Rig, palette: &str) {
        rig_menu(ui, tab);
        if let Some(name) = controls::name_prompt(ui, "New palette…", "") {
            self.selected_palette.clone_from(&name);
            add_to_rig(tab, rig, "palette", name, "{}");
        }
        layout::scroll_area(ui, |ui| {
            let draft = &tab.build.draft;
            for name in [PLAIN].into_iter().chain(rig.palettes.keys().map(String::as_str)) {
                let is_own = name == PLAIN || draft.own_node(&rig.name, "palette", name).is_some();
                if controls::list_row(ui, name, name == palette, is_own) {
                    self.selected_palette = name.into();
                }
            }
            controls::hint(ui, "Players can pick any palette whose name starts with costume_.");
        });
    }

    /// Shows a palette's settings, and then each of the rig's colours as it is in that palette.
    fn show_palette(&mut self, ui: &mut Ui, tab: &mut TabContext, rig: &Rig, palette: &str) {
        let draft = &tab.build.draft;
        let palette_node = draft.own_node(&rig.name, "palette", palette);
        controls::heading(ui, palette);
        if let Some(node) = palette_node {
            self.show_palette_settings(ui, tab, rig, node);
        } else if palette == PLAIN
            && let Some(name) = controls::name_prompt(ui, "New colour…", "")
        {
            add_to_rig(tab, rig, "color", name, &format!("= {NEW_COLOR_LITERAL}"));
        }
        ui.separator();

        for (name, plain_color) in &rig.colors {
            let color = palette_color(rig, palette, name).unwrap_or(*plain_color);
            let node = if palette == PLAIN {
                draft.own_node(&rig.name, "color", name)
            } else {
                // An entry has no keyword, so the colour's name is both its first word and its
                // name.
                palette_node.and_then(|palette_node| palette_node.child(name, name))
            };
            let row = ColorRow { rig, palette, name, color, node };
            ui.push_id(name, |ui| ui.horizontal(|ui| row.show(ui, tab)));
        }
    }

    fn show_palette_settings(
        &mut self,
        ui: &mut Ui,
        tab: &mut TabContext,
        rig: &Rig,
        node: &SourceNode,
    ) {
        ui.horizontal(|ui| {
            if let Some(new_name) = rename_and_delete_buttons(ui, tab, node) {
                self.selected_palette = new_name;
            }
        });
        if !node.arguments.is_empty() {
            Inspector::for_rig(tab, rig).show_arguments(ui, node, PALETTE, &[]);
        } else if let Some(first) =
            controls::option_menu(ui, "Add colour cycle…", &color_names(rig))
        {
            let changes = node.set_arguments(PALETTE, &[("cycle", format!("[{first}]"))]);
            tab.request_changes("Add cycle", changes);
        }
    }
}

/// Returns the value that a palette gives to a named colour, if it gives one.
fn palette_color(rig: &Rig, palette: &str, color_name: &str) -> Option<Color> {
    let overrides = &rig.palettes.get(palette)?.colors;
    let (_, color) = overrides.iter().rfind(|(name, _)| name == color_name)?;
    Some(*color)
}

/// Asks for the node `keyword name body` to be added to a rig.
fn add_to_rig(tab: &mut TabContext, rig: &Rig, keyword: &'static str, name: String, body: &str) {
    let rig_name = rig.name.clone();
    let snippet = format!("{keyword} {name} {body}");
    tab.request_edit(format!("New {keyword}"), move |draft| {
        check_name(&name)?;
        draft.add_to_rig(&rig_name, keyword, &snippet)
    });
}

/// One named colour in one palette.
struct ColorRow<'a> {
    rig: &'a Rig,
    palette: &'a str,
    name: &'a str,
    color: Color,
    /// The node that sets the colour in this palette, or `None` if the colour is inherited.
    node: Option<&'a SourceNode>,
}

impl ColorRow<'_> {
    /// Shows a colour picker, and then the name. The name opens a menu unless the colour is inherited.
    fn show(&self, ui: &mut Ui, tab: &mut TabContext) {
        if let Some(literal) = controls::color_picker(ui, self.color.rgb) {
            let change = ColorChange { name: self.name.into(), literal, is_team: self.color.team };
            let rig_name = self.rig.name.clone();
            let palette = self.palette.to_owned();
            tab.request_edit("Change colour", move |draft| {
                change.apply(draft, &rig_name, &palette)
            });
        }

        let suffix = if self.color.team { " × team" } else { "" };
        let label = RichText::new(format!("{}{suffix}", self.name));
        let Some(node) = self.node else {
            ui.label(label.color(FAINT));
            return;
        };
        menu_custom_button(ui, Button::new(label.color(TEXT)).frame(false), |ui| {
            if self.palette == PLAIN {
                rename_and_delete_buttons(ui, tab, node);
            } else if ui.button("Reset to default").clicked() {
                tab.request_changes("Reset colour", vec![node.remove()]);
            }
        });
    }
}
