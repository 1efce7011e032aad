//! The move view: any subaction, tick by tick, with its timeline.

mod panels;
mod reel;
mod run;
mod stage;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;

use egui::{Context, RichText};
use glam::{Vec2, vec2};
use passframe_audio::Mixer;
use passframe_render::{Canvas, MatchRenderer, RenderOptions};
use passframe_runtime::{Entrance, Kind, Program, Rect};
use passframe_session::load::{fighter_kinds, find_entity_with_move};
use reel::Reel;
use run::{Run, SUBJECT, Setup};
use timeline::Click;

use super::style::{self, FAINT, GOLD, RED};
use super::transport::Transport;
use super::view::{Camera, Scenery};
use super::{Built, Desk, Focus};
use crate::error::Result;

#[derive(Default)]
pub(super) struct Moves {
    setup: Setup,
    screening: Option<Screening>,
    transport: Transport,
    camera: Camera,
    filter: String,
    /// A mark of the reel.
    chosen: Option<usize>,
    /// The rig and the animation that were last handed to the other tabs.
    pointed_out: (String, String),
    hides_hitboxes: bool,
    shows_hurtboxes: bool,
    shows_bones: bool,
}

/// A setup in one version of the moveset. To go back, it is played again from the start.
struct Screening {
    of: (Arc<Program>, Setup),
    reel: Reel,
    run: Run,
    picture: MatchRenderer,
}

fn begin(built: &Built, setup: &Setup) -> Option<(Run, MatchRenderer)> {
    let run = Run::new(&built.program, setup)?;
    let picture =
        MatchRenderer::with_grade(run.now(), built.art.clone(), RenderOptions::default(), "");
    Some((run, picture))
}

impl Screening {
    fn seek(&mut self, built: &Built, tick: u32, mut speaker: Option<&mut Mixer>) {
        if let Some(start) = (tick < self.run.tick).then(|| begin(built, &self.of.1)).flatten() {
            (self.run, self.picture) = start;
        }
        // Only what has just gone by is heard, and not all that a jump passes over.
        speaker.take_if(|_| tick > self.run.tick + 6);
        while self.run.tick < tick {
            self.run.step();
            let (now, events) = (self.run.now(), &self.run.rehearsal.state.events);
            self.picture.update(now, events);
            speaker.iter_mut().for_each(|speaker| speaker.update(now, events, |_| 0.0));
        }
    }
}

impl Moves {
    pub(super) fn start_with(
        &mut self,
        built: Option<&Built>,
        entity: Option<String>,
        subaction: Option<String>,
    ) -> Result {
        self.setup.entity = entity.clone().unwrap_or_default();
        self.setup.subaction = subaction.clone().unwrap_or_default();
        let Some(Built { program, .. }) = built else { return Ok(()) };
        if let Some(subaction) = subaction {
            let kind = find_entity_with_move(
                program,
                entity.as_deref(),
                Entrance::Subaction(&subaction, 1),
            )?;
            self.setup.entity = program.kind_name(kind).into();
        } else if let Some(entity) = entity {
            passframe_session::load::find_entity(program, 0, &entity)?;
        }
        Ok(())
    }

    /// Puts the focus on what the move shows, and gives the frame that it is on.
    /// A choice made on another tab stands until the move shows another animation.
    pub(super) fn point_out(&mut self, built: &Built, focus: &mut Focus) -> Option<u32> {
        let subject = self.screening.as_ref()?.run.rehearsal.fighter(SUBJECT);
        let kind = built.kind(&self.setup.entity)?;
        let animation = subject.subaction().and_then(|it| built.program.animation(kind, it));
        let shown = (
            built.program.rig(kind).source_name().to_owned(),
            animation.map_or(focus.animation.clone(), |it| it.name.clone()),
        );
        if std::mem::replace(&mut self.pointed_out, shown.clone()) != shown {
            (focus.rig, focus.animation) = shown;
        }
        animation.filter(|it| it.name == focus.animation).map(|_| subject.frame())
    }

    /// Makes do with another entity or subaction, if the chosen one is not there.
    fn settle(&mut self, built: &Built) -> Option<Kind> {
        let (program, setup) = (&built.program, &mut self.setup);
        let kind = built
            .kind(&setup.entity)
            .or(fighter_kinds(program, 0).pop())
            .or(program.kinds(0).next())?;
        setup.entity = program.kind_name(kind).into();
        let all = panels::subactions(built, kind);
        let has = |name: &str| all.iter().any(|found| found.0 == name);
        if !has(&setup.subaction) {
            let first = all.iter().find(|found| *found == &("Jab1", true)).or(all.first());
            setup.subaction = first.map_or("", |first| first.0).into();
        }
        setup.pass.take_if(|pass| !has(&pass.0));
        Some(kind)
    }

    fn screen(&mut self, built: &Built) {
        let old = self.screening.take();
        let was = old.as_ref().map(|old| (&old.of.1.entity, &old.of.1.subaction));
        if was != Some((&self.setup.entity, &self.setup.subaction)) {
            self.camera.reset_for(&self.setup.entity);
            self.transport.rewind();
            self.chosen = None;
        }
        let is_current =
            |old: &Screening| Arc::ptr_eq(&old.of.0, &built.program) && old.of.1 == self.setup;
        self.screening = old.filter(is_current).or_else(|| {
            let (reel, (run, picture)) =
                (Reel::new(&built.program, &self.setup)?, begin(built, &self.setup)?);
            Some(Screening { of: (built.program.clone(), self.setup.clone()), reel, run, picture })
        });
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        desk: &mut Desk,
        speaker: Option<&mut Mixer>,
    ) {
        let built = desk.built;
        if let Some(kind) = self.settle(built) {
            style::left_panel(context, |ui| {
                panels::list(ui, built, kind, &mut self.setup, &mut self.filter)
            });
        }
        let kind = self.settle(built);
        self.screen(built);
        let Some((kind, screening)) = kind.zip(self.screening.as_mut()) else {
            egui::CentralPanel::default().show(context, |ui| {
                style::hint(ui, "There is no subaction to show. Write one, and save.")
            });
            return;
        };
        let (reel, setup, transport) = (&screening.reel, &mut self.setup, &mut self.transport);
        let length = reel.ticks.len() as u32;
        style::right_panel(context, |ui| {
            let now = transport.at().min(length);
            panels::scene(ui, setup, reel);
            panels::pass(ui, built, kind, setup, reel, now);
            match self.chosen.and_then(|index| reel.marks.get(index)) {
                Some(mark) => panels::event(ui, desk, kind, mark),
                None => {
                    style::heading(ui, "Source");
                    style::hint(
                        ui,
                        "Click an event on the timeline to see its line. Drag a hitbox by its middle or its rim.",
                    );
                }
            }
            panels::variables(ui, built, reel, now);
        });
        style::bottom_panel(context, |ui| {
            ui.horizontal(|ui| {
                transport.show(ui, length, desk.command);
                let now = &reel.ticks[transport.at() as usize - 1];
                ui.separator();
                ui.label(format!("{}, frame {}", now.subaction, now.frame));
                ui.label(
                    RichText::new(format!("tick {} of {length}", transport.at())).color(FAINT),
                );
                reel.fault.iter().for_each(|fault| {
                    _ = ui.add(egui::Label::new(RichText::new(fault).color(RED)).truncate())
                });
            });
            match timeline::show(
                ui,
                reel,
                transport.at(),
                self.chosen,
                setup.pass.as_ref().map(|pass| pass.1),
            ) {
                Some(Click::Tick(tick)) => transport.stop_at(tick.min(length)),
                Some(Click::Mark(index)) => {
                    self.chosen = Some(index);
                    transport.stop_at(reel.marks[index].tick.min(length));
                }
                None => {}
            }
        });
        let speaker = speaker.and_then(|speaker| {
            speaker.set_sound_bank(&built.bank);
            speaker.set_paused(!transport.is_playing);
            transport.is_playing.then_some(speaker)
        });
        screening.seek(built, transport.at(), speaker);
        self.picture(context, canvas, desk, kind);
    }

    fn picture(&mut self, context: &Context, canvas: &mut Canvas, desk: &mut Desk, kind: Kind) {
        let Some(Screening { reel, run, picture, of }) = &mut self.screening else { return };
        let (built, subject) = (desk.built, run.rehearsal.fighter(SUBJECT));
        picture.set_options(RenderOptions {
            hitboxes: !self.hides_hitboxes,
            no_hurtboxes: !self.shows_hurtboxes,
            no_shake: true,
            ..RenderOptions::default()
        });
        let fitted = || {
            let size = built
                .sitter(built.program.rig(kind), "", 1.0)
                .bounds()
                .size()
                .max(Vec2::splat(44.0));
            Rect { min: vec2(-size.x, -0.25 * size.y), max: vec2(1.6 * size.x, 1.6 * size.y) }
        };
        // It keeps the subject in view, unless that moves only a little.
        let travel = subject.position() - of.1.place;
        let anchor = of.1.place + travel - travel.clamp(Vec2::splat(-24.0), Vec2::splat(24.0));
        let (scenery, command) = (Scenery { anchor, floor: stage::FLOOR }, desk.command);
        self.camera.show(context, canvas, command, (scenery, fitted), |view, canvas| {
            picture.draw_entities(canvas, run.now());
            if self.shows_bones {
                stage::bones(view, subject);
            }
            if of.1.has_dummy {
                stage::flight(view, &reel.flight);
                let feet = vec2(of.1.place.x + of.1.dummy.distance, 0.0);
                let held = view.handle("dummy", feet, 10.0, GOLD);
                held.response.on_hover_text("Where the dummy starts");
                self.setup.dummy.distance =
                    held.to.map_or(self.setup.dummy.distance, |to| (to.x - of.1.place.x).round());
            }
            if let Some(index) = (!self.hides_hitboxes)
                .then(|| stage::hitboxes(view, desk, subject, reel, run.tick))
                .flatten()
            {
                (self.chosen, self.transport.is_playing) = (Some(index), false);
            }
            view.toolbar(|ui| {
                self.hides_hitboxes ^= ui.checkbox(&mut !self.hides_hitboxes, "Hitboxes").changed();
                ui.checkbox(&mut self.shows_hurtboxes, "Hurtboxes");
                ui.checkbox(&mut self.shows_bones, "Bones");
            });
        });
    }
}
