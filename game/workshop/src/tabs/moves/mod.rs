//! The Moves tab, which plays any subaction tick by tick, above a timeline of its events.
//!
//! A subaction is a move's timeline of frames. The subject is the entity that plays it, and the
//! dummy is a fighter that stands by to be hit.
//! - `simulation` plays the move, `recording` notes what happens on every tick, and `player` seeks
//!   within it.
//! - `subactions` lists the moves to choose from.
//! - `panels`, `timeline` and `overlays` are the side panels, the bottom panel and what is drawn
//!   over the move.

mod overlays;
mod panels;
mod player;
pub(crate) mod recording;
pub(crate) mod simulation;
pub(crate) mod subactions;
mod timeline;

use egui::{CentralPanel, Context, Label, RichText};
use glam::{Vec2, vec2};
use passframe_audio::Mixer;
use passframe_render::{Canvas, RenderOptions};
use passframe_runtime::{Entrance, Kind, Rect};
use passframe_session::load::{fighter_kinds, find_entity, find_entity_with_move};
use player::MovePlayer;
use simulation::MoveSetup;
use subactions::{default_subaction, subactions};
use timeline::{Timeline, TimelineClick};

use crate::build::{Build, MOVESET_INDEX};
use crate::command::Command;
use crate::error::Result;
use crate::tab_context::{MoveChoice, Selection, TabContext};
use crate::widgets::playback::Playback;
use crate::widgets::theme::RED;
use crate::widgets::viewport::{Backdrop, Camera};
use crate::widgets::{controls, layout};

/// The distance that the subject can move from its start before the camera follows, in pixels.
const CAMERA_DEAD_ZONE: f32 = 24.0;
/// The camera is fitted as if the subject were at least this wide and tall, in pixels.
const MIN_SUBJECT_SIZE: f32 = 44.0;

#[derive(Default)]
pub(crate) struct MovesTab {
    /// The setup as the panels have it. `player` catches up with a change on the next frame.
    setup: MoveSetup,
    player: Option<MovePlayer>,
    playback: Playback,
    camera: Camera,
    /// The text in the search box above the list of subactions.
    search: String,
    /// The index of the selected event in the recording.
    selected_event: Option<usize>,
    /// The names that were last put in the shared selection.
    exported: RigAndAnimation,
    overlays: OverlayOptions,
    /// The frame to pause on, once `player` has caught up with a move that another tab has opened.
    opening_frame: Option<u32>,
}

#[derive(Default, PartialEq)]
struct RigAndAnimation {
    rig: String,
    animation: String,
}

struct OverlayOptions {
    shows_hitboxes: bool,
    shows_hurtboxes: bool,
    shows_bones: bool,
}

impl Default for OverlayOptions {
    fn default() -> OverlayOptions {
        OverlayOptions { shows_hitboxes: true, shows_hurtboxes: false, shows_bones: false }
    }
}

impl MovesTab {
    /// Selects an entity and a subaction by name. The names are checked only if there is a build.
    pub(crate) fn select_move(
        &mut self,
        build: Option<&Build>,
        entity: Option<String>,
        subaction: Option<String>,
    ) -> Result {
        self.setup.entity = entity.clone().unwrap_or_default();
        self.setup.subaction = subaction.clone().unwrap_or_default();
        let Some(Build { program, .. }) = build else { return Ok(()) };
        if let Some(subaction) = subaction {
            let first_frame = 1;
            let entrance = Entrance::Subaction(&subaction, first_frame);
            let kind = find_entity_with_move(program, entity.as_deref(), entrance)?;
            self.setup.entity = program.kind_name(kind).into();
        } else if let Some(entity) = entity {
            find_entity(program, MOVESET_INDEX, &entity)?;
        }
        Ok(())
    }

    /// Returns the name of the entity whose moves are shown.
    pub(super) fn entity_name(&self) -> &str {
        &self.setup.entity
    }

    /// Shows a move, paused on one of its frames.
    pub(crate) fn open(&mut self, choice: MoveChoice) {
        self.setup.entity = choice.entity;
        self.setup.subaction = choice.subaction;
        self.opening_frame = Some(choice.frame);
    }

    /// Selects the move's rig and animation for the other tabs. A choice that was made on another tab
    /// stands until the move shows something else. Returns the move's frame, if its animation is the
    /// selected one.
    pub(super) fn export_selection(
        &mut self,
        build: &Build,
        selection: &mut Selection,
    ) -> Option<u32> {
        let subject = self.player.as_ref()?.simulation.subject();
        let entity = build.find_entity(&self.setup.entity)?;
        let animation = subject.subaction().and_then(|name| build.program.animation(entity, name));
        let shown = RigAndAnimation {
            rig: build.program.rig(entity).source_name().to_owned(),
            animation: animation.map_or(&selection.animation, |animation| &animation.name).clone(),
        };
        if shown != self.exported {
            selection.rig.clone_from(&shown.rig);
            selection.animation.clone_from(&shown.animation);
            self.exported = shown;
        }
        (animation?.name == selection.animation).then(|| subject.frame())
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        mixer: Option<&mut Mixer>,
    ) {
        let build = tab.build;
        if let Some(entity) = self.validate_setup(build) {
            layout::left_panel(context, |ui| {
                panels::show_list(ui, build, entity, &mut self.setup, &mut self.search);
            });
        }
        // The left panel may have changed the entity.
        let entity = self.validate_setup(build);
        self.update_player(build);
        if let Some(frame) = self.opening_frame.take() {
            self.playback.pause_at(frame);
        }
        let Some(entity) = entity else { return show_placeholder(context) };
        if self.player.is_none() {
            return show_placeholder(context);
        }

        self.show_right_panel(context, tab, entity);
        self.show_bottom_panel(context, tab.command);
        self.seek_to_playhead(build, mixer);
        self.show_viewport(context, canvas, tab, entity);
    }

    /// Replaces any name in the setup that the build lacks, and returns the setup's entity. Returns
    /// `None` if the moveset has no entity.
    fn validate_setup(&mut self, build: &Build) -> Option<Kind> {
        let setup = &mut self.setup;
        // Bases are listed first, so the last fighter is not the base of another.
        let entity = build
            .find_entity(&setup.entity)
            .or_else(|| fighter_kinds(&build.program, MOVESET_INDEX).pop())
            .or_else(|| build.entities().next())?;
        setup.entity = build.program.kind_name(entity).into();

        let entries = subactions(build, entity);
        let exists = |name: &str| entries.iter().any(|entry| entry.name == name);
        if !exists(&setup.subaction) {
            setup.subaction = default_subaction(&entries).unwrap_or_default().into();
        }
        if setup.pass.as_ref().is_some_and(|pass| !exists(&pass.subaction)) {
            setup.pass = None;
        }
        Some(entity)
    }

    /// Records the move again if the build or the setup has changed. Another move starts from its
    /// first tick.
    fn update_player(&mut self, build: &Build) {
        let is_same_move = self.player.as_ref().is_some_and(|player| {
            player.setup.entity == self.setup.entity
                && player.setup.subaction == self.setup.subaction
        });
        if !is_same_move {
            self.camera.set_subject(&self.setup.entity);
            self.playback.rewind();
            self.selected_event = None;
        }
        if !self.player.as_ref().is_some_and(|player| player.is_up_to_date(build, &self.setup)) {
            self.player = MovePlayer::new(build, &self.setup);
        }
    }

    fn show_right_panel(&mut self, context: &Context, tab: &mut TabContext, entity: Kind) {
        let Some(MovePlayer { recording, .. }) = &self.player else { return };
        let tick = self.playback.position().min(recording.tick_count());
        let event = self.selected_event.and_then(|index| recording.events.get(index));
        layout::right_panel(context, |ui| {
            panels::show_scene(ui, &mut self.setup, recording);
            panels::show_pass(ui, tab.build, entity, &mut self.setup, recording, tick);
            panels::show_event(ui, tab, entity, event);
            panels::show_variables(ui, tab.build, recording, tick);
        });
    }

    /// Shows the playback controls and the timeline.
    fn show_bottom_panel(&mut self, context: &Context, command: Option<Command>) {
        let Some(MovePlayer { recording, .. }) = &self.player else { return };
        let length = recording.tick_count();
        layout::bottom_panel(context, |ui| {
            ui.horizontal(|ui| {
                self.playback.show(ui, length, command);
                let tick = self.playback.position();
                let recorded = recording.tick(tick);
                ui.separator();
                ui.label(format!("{}, frame {}", recorded.subaction, recorded.frame));
                controls::faint_label(ui, format!("tick {tick} of {length}"));
                if let Some(fault) = &recording.fault {
                    ui.add(Label::new(RichText::new(fault).color(RED)).truncate());
                }
            });

            let timeline = Timeline {
                recording,
                playhead: self.playback.position(),
                selected_event: self.selected_event,
                pass_tick: self.setup.pass_tick(),
            };
            match timeline.show(ui) {
                Some(TimelineClick::Tick(tick)) => self.playback.pause_at(tick.min(length)),
                Some(TimelineClick::Event(index)) => {
                    self.selected_event = Some(index);
                    self.playback.pause_at(recording.events[index].tick.min(length));
                }
                None => {}
            }
        });
    }

    /// Brings the simulation to the playhead. The move is heard only while it plays.
    fn seek_to_playhead(&mut self, build: &Build, mut mixer: Option<&mut Mixer>) {
        let Some(player) = &mut self.player else { return };
        let is_playing = self.playback.is_playing;
        if let Some(mixer) = &mut mixer {
            mixer.set_sound_bank(&build.sounds);
            mixer.set_paused(!is_playing);
        }
        let audible_mixer = if is_playing { mixer } else { None };
        player.seek(build, self.playback.position(), audible_mixer);
    }

    fn show_viewport(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        entity: Kind,
    ) {
        let Some(player) = &mut self.player else { return };
        player.renderer.set_options(RenderOptions {
            hitboxes: self.overlays.shows_hitboxes,
            no_hurtboxes: !self.overlays.shows_hurtboxes,
            no_shake: true,
            ..RenderOptions::default()
        });
        let build = tab.build;
        let backdrop = Backdrop { anchor: camera_anchor(player), floor: overlays::FLOOR };
        let fit_bounds = || move_bounds(build, entity);

        self.camera.show(context, canvas, tab.command, backdrop, fit_bounds, |viewport, canvas| {
            player.renderer.draw_entities(canvas, player.simulation.view());
            if self.overlays.shows_bones {
                overlays::paint_bones(viewport, player.simulation.subject());
            }
            if player.setup.has_dummy {
                overlays::paint_trajectory(viewport, &player.recording.trajectory);
                if let Some(distance) = overlays::show_dummy_handle(viewport, &player.setup) {
                    self.setup.dummy.distance = distance;
                }
            }
            if self.overlays.shows_hitboxes
                && let Some(event_index) = overlays::show_hitbox_handles(viewport, tab, player)
            {
                self.selected_event = Some(event_index);
                self.playback.is_playing = false;
            }
            viewport.toolbar(|ui| {
                ui.checkbox(&mut self.overlays.shows_hitboxes, "Hitboxes");
                ui.checkbox(&mut self.overlays.shows_hurtboxes, "Hurtboxes");
                ui.checkbox(&mut self.overlays.shows_bones, "Bones");
            });
        });
    }
}

fn show_placeholder(context: &Context) {
    CentralPanel::default().show(context, |ui| {
        controls::hint(
            ui,
            "There is no subaction to show. Write one in your text editor and save.",
        );
    });
}

/// Returns the point that the camera moves with. It follows the subject outside a dead zone.
fn camera_anchor(player: &MovePlayer) -> Vec2 {
    let start = player.setup.start_position;
    let travel = player.simulation.subject().position() - start;
    let dead_zone = Vec2::splat(CAMERA_DEAD_ZONE);
    start + travel - travel.clamp(-dead_zone, dead_zone)
}

/// Returns an area that holds an entity, with space for its attacks above it and in front of it.
/// The area is in art pixels from the entity's feet, with `y` up.
fn move_bounds(build: &Build, entity: Kind) -> Rect {
    let rest_bounds = build.rest_preview(build.program.rig(entity)).bounds();
    let size = rest_bounds.size().max(Vec2::splat(MIN_SUBJECT_SIZE));
    Rect { min: vec2(-size.x, -0.25 * size.y), max: 1.6 * size }
}
