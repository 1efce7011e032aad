//! Particle effects, with one playing over and over.

use egui::Context;
use glam::vec2;
use passframe_compiler::editing::SourceNode;
use passframe_render::{Canvas, ParticlePreview};
use passframe_runtime::Rect;

use super::bones::rename_or_delete;
use super::draft::{Draft, check_name, relabelled};
use super::inspector::Inspector;
use super::transport::Transport;
use super::view::{Camera, Scenery};
use super::{Desk, style};

const BURST: &str = "\
burst(count: 8, life: [16, 24]) {
    ellipse(radius: 3, color: \"#ffd45c\")
    position(velocity: [(-1.5, -1.5), (1.5, 1.5)], drag: 0.05)
    scale(start: 1, velocity: -0.04)
}";

#[derive(Default)]
pub(super) struct Particles {
    camera: Camera,
    transport: Transport,
    name: String,
    /// The place of the burst that is open.
    open: Option<usize>,
    sparks: ParticlePreview,
    /// Ticks that are due.
    due: f32,
    is_stream: bool,
}

impl Particles {
    fn declare(&mut self, desk: &mut Desk, name: String, text: String) {
        (self.name, self.open) = (name.clone(), Some(0));
        desk.edit("New particle", move |draft| {
            check_name(&name).and_then(|()| draft.declare_at_top("particle", &text))
        });
    }

    pub(super) fn show(&mut self, context: &Context, canvas: &mut Canvas, desk: &mut Desk) {
        let built = desk.built;
        let mut all: Vec<_> = built.draft.declared("particle").map(|line| (line, true)).collect();
        let standard = Draft::standard("particle")
            .filter(|line| all.iter().all(|own| own.0.name() != line.name()));
        all.extend(standard.map(|line| (line, false)).collect::<Vec<_>>());
        let Some(&(line, is_own)) = all.iter().find(|it| it.0.name() == self.name).or(all.first())
        else {
            return;
        };
        if self.name != line.name() {
            (self.name, self.open) = (line.name().into(), Some(0));
        }
        style::left_panel(context, |ui| {
            if let Some(name) = style::ask_name(ui, "New particle…", "") {
                let text = format!("particle {name} {{\n    {}\n}}", BURST.replace('\n', "\n    "));
                self.declare(desk, name, text);
            }
            style::scrolling(ui, |ui| {
                for &(other, is_own) in &all {
                    if style::item(ui, other.name(), other.name() == line.name(), is_own) {
                        (self.name, self.open, self.sparks) =
                            (other.name().into(), Some(0), ParticlePreview::default());
                    }
                }
            });
        });
        style::right_panel(context, |ui| self.inspect(ui, desk, line, is_own));
        let scenery = Scenery { floor: Rect::EMPTY, ..Scenery::PLAIN };
        let subject = || Rect { min: vec2(-60.0, -50.0), max: vec2(60.0, 60.0) };
        self.camera.show(context, canvas, desk.command, (scenery, subject), |view, canvas| {
            self.due += self.transport.passed(view.ui);
            (0..self.due as u32)
                .for_each(|_| self.sparks.update(&built.art, line.name(), self.is_stream));
            self.due = self.due.fract();
            self.sparks.draw(canvas);
            view.toolbar(|ui| {
                self.transport.speeds(ui);
                ui.checkbox(&mut self.is_stream, "In a stream");
            });
        });
    }

    fn inspect(&mut self, ui: &mut egui::Ui, desk: &mut Desk, line: &SourceNode, is_own: bool) {
        style::heading(ui, line.name());
        ui.horizontal(|ui| {
            if is_own {
                self.name = rename_or_delete(ui, desk, line).unwrap_or(self.name.clone());
            } else if ui
                .button("Copy it here, to edit")
                .on_hover_text("Yours then takes its place")
                .clicked()
            {
                self.declare(desk, line.name().into(), line.to_snippet());
            }
            if let Some(name) = style::ask_name(ui, "Duplicate…", line.name()) {
                self.declare(desk, name.clone(), relabelled(line, &name));
            }
        });
        if is_own {
            ui.separator();
            Inspector { desk, rig: None }.block(ui, line, &mut self.open);
            if ui.button("Add a burst").clicked() {
                self.open = Some(line.children.len());
                desk.change("Add a burst", vec![line.append_child(BURST)]);
            }
        }
    }
}
