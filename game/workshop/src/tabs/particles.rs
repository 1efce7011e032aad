//! The Particles tab, which edits a particle effect while it plays over and over.
//!
//! An effect is made of bursts, each of which emits particles that share a shape and a motion.

use egui::{Context, Ui};
use glam::{Vec2, vec2};
use passframe_compiler::editing::SourceNode;
use passframe_render::{Canvas, ParticlePreview};
use passframe_runtime::Rect;

use crate::draft::{Draft, check_name, snippet_with_label};
use crate::tab_context::TabContext;
use crate::widgets::declarations::rename_and_delete_buttons;
use crate::widgets::inspector::Inspector;
use crate::widgets::playback::Playback;
use crate::widgets::viewport::{Backdrop, Camera};
use crate::widgets::{controls, layout};

/// The source of a new burst.
const NEW_BURST: &str = "\
burst(count: 8, life: [16, 24]) {
    ellipse(radius: 3, color: \"#ffd45c\")
    position(velocity: [(-1.5, -1.5), (1.5, 1.5)], drag: 0.05)
    scale(start: 1, velocity: -0.04)
}";

/// The area around the effect that the camera fits itself to, in art pixels with `y` up.
const VIEW_BOUNDS: Rect = Rect { min: vec2(-60.0, -50.0), max: vec2(60.0, 60.0) };

#[derive(Default)]
pub(super) struct ParticlesTab {
    camera: Camera,
    /// The playback controls. Only their speed is used, since an effect has no playhead.
    playback: Playback,
    selected_name: String,
    /// The index of the burst that is expanded in the inspector.
    expanded_burst: Option<usize>,
    preview: ParticlePreview,
    /// The time that has passed but is not yet simulated, in ticks.
    pending_ticks: f32,
    /// Whether the effect starts again every few ticks, as it would behind a projectile.
    is_continuous: bool,
}

#[derive(Clone, Copy)]
struct ParticleEntry<'a> {
    node: &'a SourceNode,
    /// Whether the effect is the moveset's, and not the standard library's.
    is_own: bool,
}

/// Lists the moveset's effects, and then those of the standard library that it does not replace.
fn particle_entries(draft: &Draft) -> Vec<ParticleEntry<'_>> {
    let mut entries = Vec::new();
    for node in draft.declarations("particle") {
        entries.push(ParticleEntry { node, is_own: true });
    }
    for node in Draft::library_declarations("particle") {
        if entries.iter().all(|entry| entry.node.name() != node.name()) {
            entries.push(ParticleEntry { node, is_own: false });
        }
    }
    entries
}

impl ParticlesTab {
    pub(super) fn show(&mut self, context: &Context, canvas: &mut Canvas, tab: &mut TabContext) {
        let entries = particle_entries(&tab.build.draft);
        let selected = entries.iter().find(|entry| entry.node.name() == self.selected_name);
        let Some(&selected) = selected.or(entries.first()) else { return };
        let name = selected.node.name();
        if self.selected_name != name {
            self.select(name);
        }
        layout::left_panel(context, |ui| self.show_list(ui, tab, &entries, name));
        layout::right_panel(context, |ui| self.show_inspector(ui, tab, selected));
        self.show_viewport(context, canvas, tab, name);
    }

    fn select(&mut self, name: &str) {
        self.selected_name = name.into();
        self.expanded_burst = Some(0);
    }

    /// Asks for a new effect to be declared, and selects it.
    fn add_particle(&mut self, tab: &mut TabContext, name: String, snippet: String) {
        self.select(&name);
        tab.request_edit("New particle", move |draft| {
            check_name(&name)?;
            draft.add_declaration("particle", &snippet)
        });
    }

    fn show_list(
        &mut self,
        ui: &mut Ui,
        tab: &mut TabContext,
        entries: &[ParticleEntry],
        selected_name: &str,
    ) {
        if let Some(name) = controls::name_prompt(ui, "New particle…", "") {
            let indented_burst = NEW_BURST.replace('\n', "\n    ");
            let snippet = format!("particle {name} {{\n    {indented_burst}\n}}");
            self.add_particle(tab, name, snippet);
        }
        layout::scroll_area(ui, |ui| {
            for entry in entries {
                let name = entry.node.name();
                if controls::list_row(ui, name, name == selected_name, entry.is_own) {
                    self.select(name);
                    self.preview = ParticlePreview::default();
                }
            }
        });
    }

    fn show_inspector(&mut self, ui: &mut Ui, tab: &mut TabContext, entry: ParticleEntry) {
        let ParticleEntry { node, is_own } = entry;
        controls::heading(ui, node.name());
        ui.horizontal(|ui| {
            if is_own {
                if let Some(new_name) = rename_and_delete_buttons(ui, tab, node) {
                    self.selected_name = new_name;
                }
            } else {
                let button = ui.button("Make an editable copy");
                if button.on_hover_text("Your copy replaces the built-in effect").clicked() {
                    self.add_particle(tab, node.name().into(), node.to_snippet());
                }
            }
            if let Some(name) = controls::name_prompt(ui, "Duplicate…", node.name()) {
                let snippet = snippet_with_label(node, &name);
                self.add_particle(tab, name, snippet);
            }
        });
        if !is_own {
            return;
        }

        ui.separator();
        Inspector::without_rig(tab).show_children(ui, node, &mut self.expanded_burst);
        if ui.button("Add burst").clicked() {
            self.expanded_burst = Some(node.children.len());
            tab.request_changes("Add burst", vec![node.append_child(NEW_BURST)]);
        }
    }

    fn show_viewport(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &TabContext,
        name: &str,
    ) {
        let backdrop = Backdrop { anchor: Vec2::ZERO, floor: Rect::EMPTY };
        let fit_bounds = || VIEW_BOUNDS;
        self.camera.show(context, canvas, tab.command, backdrop, fit_bounds, |viewport, canvas| {
            self.pending_ticks += self.playback.elapsed_ticks(viewport.ui);
            for _ in 0..self.pending_ticks as u32 {
                self.preview.update(&tab.build.art, name, self.is_continuous);
            }
            self.pending_ticks = self.pending_ticks.fract();
            self.preview.draw(canvas);
            viewport.toolbar(|ui| {
                self.playback.show_speed_buttons(ui);
                ui.checkbox(&mut self.is_continuous, "Continuous");
            });
        });
    }
}
