//! Showing a match to a spectator.

use std::rc::Rc;

use passframe_net::{SpectatedMatch, SpectatedTick};
use passframe_render::{Art, Canvas};

use super::overlay::{draw_player_names, draw_waiting_banner};
use crate::context::GameContext;
use crate::error::Result;
use crate::match_view::MatchPresenter;

/// A spectator's view of a match. The lobby's session owns the match itself.
pub(super) struct SpectatorView {
    pub(super) match_number: u32,
    presenter: MatchPresenter,
    /// Whether the spectator has gone back to the lobby. The match goes on, so that they can return.
    pub(super) is_hidden: bool,
}

impl SpectatorView {
    pub(super) fn new(spectated: &SpectatedMatch) -> Result<SpectatorView> {
        Ok(SpectatorView {
            match_number: spectated.params.match_number,
            presenter: MatchPresenter::new(spectated.session.view())?,
            is_hidden: false,
        })
    }

    pub(super) fn art(&self) -> Rc<Art> {
        self.presenter.art.clone()
    }

    pub(super) fn tick(&mut self, context: &mut GameContext, spectated: &mut SpectatedMatch) {
        if !self.is_hidden {
            let is_paused = false;
            self.presenter.begin_tick(context, is_paused);
        }
        spectated.tick(|SpectatedTick { view, events, ticks_to_skip }| match ticks_to_skip {
            Some(ticks_left) => self.presenter.fast_forward(view, events, ticks_left),
            None if self.is_hidden => self.presenter.renderer.update(view, events),
            None => self.presenter.present_tick(context, view, events),
        });
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, spectated: &SpectatedMatch) {
        self.presenter.draw(canvas, spectated.session.view());
        draw_player_names(canvas, &spectated.session.replay.setup);
        if spectated.is_catching_up() {
            draw_waiting_banner(canvas, "Catching up...");
        }
    }
}
