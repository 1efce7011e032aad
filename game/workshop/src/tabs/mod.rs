//! The tabs, each of which keeps its state while another is active.

mod animations;
mod bones;
mod colors;
mod combos;
pub(crate) mod moves;
mod particles;
mod sprites;

use animations::AnimationsTab;
use bones::BonesTab;
use colors::ColorsTab;
use combos::CombosTab;
use egui::Context;
use moves::MovesTab;
use particles::ParticlesTab;
use passframe_audio::Mixer;
use passframe_render::Canvas;
use sprites::SpritesTab;

use crate::build::Build;
use crate::command::TabKind;
use crate::tab_context::{Selection, TabContext};
use crate::widgets::declarations::require_rig;

#[derive(Default)]
pub(crate) struct Tabs {
    pub(crate) active: TabKind,
    pub(crate) moves: MovesTab,
    animations: AnimationsTab,
    bones: BonesTab,
    colors: ColorsTab,
    particles: ParticlesTab,
    sprites: SpritesTab,
    pub(crate) combos: CombosTab,
}

impl Tabs {
    /// Makes a tab active. On leaving a move, the other tabs open on its rig, animation and frame.
    pub(crate) fn activate(
        &mut self,
        kind: TabKind,
        build: Option<&Build>,
        selection: &mut Selection,
    ) {
        if self.active == TabKind::Moves
            && let Some(build) = build
            && let Some(frame) = self.moves.export_selection(build, selection)
        {
            self.animations.playback.pause_at(frame);
            self.sprites.playback.pause_at(frame);
        }
        self.active = kind;
    }

    /// Shows the active tab.
    pub(crate) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        mixer: Option<&mut Mixer>,
    ) {
        match self.active {
            TabKind::Moves => self.moves.show(context, canvas, tab, mixer),
            TabKind::Animations => {
                let Some(rig) = require_rig(context, tab) else { return };
                self.animations.show(context, canvas, tab, rig);
            }
            TabKind::Bones => {
                let Some(rig) = require_rig(context, tab) else { return };
                self.bones.show(context, canvas, tab, rig);
            }
            TabKind::Colors => {
                let Some(rig) = require_rig(context, tab) else { return };
                self.colors.show(context, canvas, tab, rig);
            }
            TabKind::Particles => self.particles.show(context, canvas, tab),
            TabKind::Combos => self.combos.show(context, canvas, tab, self.moves.entity_name()),
            TabKind::Sprites => {
                let Some(rig) = require_rig(context, tab) else { return };
                self.sprites.show(context, canvas, tab, rig);
            }
        }
    }
}
