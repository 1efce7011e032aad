//! The Combos tab, which runs a quick search for combos and loops in the background, and plays each result.

use std::rc::Rc;
use std::sync::Arc;

use egui::{CentralPanel, Context, RichText, Ui};
use glam::{Vec2, vec2};
use passframe_combos::{
    Demonstration, Matchup, OneThread, Playthrough, QUICK_DEPTH, Report, Scope, search,
};
use passframe_platform::Task;
use passframe_render::{Art, Canvas, MatchRenderer, RenderOptions};
use passframe_runtime::sandbox::{LEDGE_X, TestStage, WALL_X};
use passframe_runtime::{Input, Kind, Rect};
use passframe_session::load::fighter_kinds;

use crate::build::{Build, MOVESET_INDEX};
use crate::tab_context::TabContext;
use crate::widgets::playback::Playback;
use crate::widgets::theme::{RED, TEXT};
use crate::widgets::viewport::{Backdrop, Camera};
use crate::widgets::{controls, layout};

/// The area around the attacker that the camera fits itself to, in art pixels with `y` up.
const VIEW_BOUNDS: Rect = Rect { min: vec2(-130.0, -30.0), max: vec2(130.0, 170.0) };
/// How deep the floor is drawn, and how far one with no ledges is drawn to each side, in pixels.
const FLOOR_DEPTH: f32 = 60.0;
const FAR: f32 = 10_000.0;
/// How long a result plays on after its last hit, before it starts again.
const AFTERMATH_TICKS: usize = 60;
const ATTACKER_PORT: usize = 0;

#[derive(Default)]
pub(crate) struct CombosTab {
    /// The search that is running.
    running: Option<(Subject, Task<Report>)>,
    /// The latest search that has finished.
    finished: Option<(Subject, Report)>,
    /// The index of the selected result.
    selected: usize,
    player: Option<Player>,
    playback: Playback,
    camera: Camera,
}

/// The version of the fighter that a search is about. The results stay playable after an edit.
struct Subject {
    matchup: Matchup,
    art: Rc<Art>,
}

/// One result, as it plays.
struct Player {
    playthrough: Playthrough,
    renderer: MatchRenderer,
    /// The attacker's inputs that are still to come.
    inputs: std::vec::IntoIter<Input>,
    /// The time that has passed but is not yet simulated, in ticks.
    pending_ticks: f32,
}

impl CombosTab {
    /// `entity` names the fighter to search. If it is no fighter, the moveset's last one is searched.
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &TabContext,
        entity: &str,
    ) {
        let mut fighters = fighter_kinds(&tab.build.program, MOVESET_INDEX);
        let chosen = tab.build.find_entity(entity).filter(|kind| fighters.contains(kind));
        self.poll_search();
        layout::right_panel(context, |ui| {
            self.show_search_button(ui, tab.build, chosen.or(fighters.pop()));
            self.show_results(ui);
        });
        self.show_viewport(context, canvas, tab);
    }

    pub(crate) fn start_search(&mut self, build: &Build, fighter: Kind) {
        let matchup = Matchup { program: build.program.clone(), fighter, opponent: None };
        let subject = Subject { matchup: matchup.clone(), art: build.art.clone() };
        let task =
            Task::spawn(move || search(&matchup, Scope::Everything, QUICK_DEPTH, &OneThread));
        self.running = Some((subject, task));
    }

    fn poll_search(&mut self) {
        let Some((subject, task)) = self.running.take_if(|(_, task)| task.is_finished()) else {
            return;
        };
        self.finished = task.join().map(|report| (subject, report));
        self.selected = 0;
        self.player = None;
    }

    fn show_search_button(&mut self, ui: &mut Ui, build: &Build, fighter: Option<Kind>) {
        controls::heading(ui, "Combos and loops");
        let Some(fighter) = fighter else {
            return controls::hint(ui, "This moveset has no fighter.");
        };
        if self.running.is_some() {
            ui.horizontal(|ui| {
                ui.spinner();
                ui.label("Searching. You can go on editing.");
            });
            return;
        }
        if ui.button(format!("Search {}", build.program.kind_name(fighter))).clicked() {
            self.start_search(build, fighter);
        }
        let is_stale = |(subject, _): &(Subject, Report)| {
            !Arc::ptr_eq(&subject.matchup.program, &build.program)
        };
        if self.finished.as_ref().is_some_and(is_stale) {
            controls::hint(ui, "These results are from before your latest edit.");
        }
    }

    fn show_results(&mut self, ui: &mut Ui) {
        let Some((_, report)) = &self.finished else { return };
        ui.separator();
        for (index, finding) in report.findings().enumerate() {
            let is_selected = index == self.selected;
            // Red is hard to read on the colour of the selection.
            let color = if finding.is_fault() && !is_selected { RED } else { TEXT };
            let heading = RichText::new(finding.heading()).color(color);
            if ui.selectable_label(is_selected, heading).clicked() {
                self.selected = index;
                self.player = None;
            }
            if index == self.selected {
                controls::hint(ui, finding.details().join(" "));
            }
        }
        ui.separator();
        controls::hint(ui, report.search.text());
    }

    fn show_viewport(&mut self, context: &Context, canvas: &mut Canvas, tab: &TabContext) {
        let Some((subject, report)) = &self.finished else {
            return show_placeholder(context, "Search, and then choose a result to watch it.");
        };
        let Some(finding) = report.findings().nth(self.selected) else {
            return show_placeholder(context, "The search has found no combo.");
        };
        let demonstration = finding.demonstration();
        if self.player.as_ref().is_none_or(Player::has_ended) {
            self.player = Player::new(subject, demonstration);
        }
        let Some(player) = &mut self.player else { return };

        let backdrop =
            Backdrop { anchor: player.camera_anchor(), floor: floor_of(demonstration.setup.stage) };
        self.camera.show(
            context,
            canvas,
            tab.command,
            backdrop,
            || VIEW_BOUNDS,
            |viewport, canvas| {
                player.renderer.draw_entities(canvas, player.playthrough.view());
                player.advance(self.playback.elapsed_ticks(viewport.ui));
                if demonstration.setup.stage == TestStage::Wall {
                    viewport.paint_line(vec2(WALL_X, 0.0), vec2(WALL_X, FAR), TEXT);
                }
                viewport.toolbar(|ui| self.playback.show_speed_buttons(ui));
            },
        );
    }
}

impl Player {
    fn new(subject: &Subject, demonstration: &Demonstration) -> Option<Player> {
        let playthrough = Playthrough::new(subject.matchup.simulation(&demonstration.setup)?);
        let options = RenderOptions { no_shake: true, ..RenderOptions::default() };
        let no_grade = "";
        let renderer =
            MatchRenderer::with_grade(playthrough.view(), subject.art.clone(), options, no_grade);
        let inputs: Vec<_> =
            demonstration.attacker_inputs().chain([Input::default(); AFTERMATH_TICKS]).collect();
        Some(Player { playthrough, renderer, inputs: inputs.into_iter(), pending_ticks: 0.0 })
    }

    fn has_ended(&self) -> bool {
        self.inputs.len() == 0
    }

    fn advance(&mut self, ticks: f32) {
        self.pending_ticks += ticks;
        for input in self.inputs.by_ref().take(self.pending_ticks as usize) {
            self.playthrough.step(input);
            self.renderer.update(self.playthrough.view(), self.playthrough.events());
        }
        self.pending_ticks = self.pending_ticks.fract();
    }

    /// Returns the point on the floor under the attacker, which the camera follows.
    fn camera_anchor(&self) -> Vec2 {
        let view = self.playthrough.view();
        let attacker = view.simulation.fighter(view.world, ATTACKER_PORT);
        attacker.map_or(Vec2::ZERO, |attacker| attacker.position().with_y(0.0))
    }
}

fn floor_of(stage: TestStage) -> Rect {
    let half_width = if stage == TestStage::Plain { LEDGE_X } else { FAR };
    Rect { min: vec2(-half_width, -FLOOR_DEPTH), max: vec2(half_width, 0.0) }
}

fn show_placeholder(context: &Context, text: &str) {
    CentralPanel::default().show(context, |ui| controls::hint(ui, text));
}
