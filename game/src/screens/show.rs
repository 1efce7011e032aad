//! Showing a match: its picture, its sound, and what it tells the terminal.

use std::io::Write;
use std::rc::Rc;

use passframe_runtime::{Event, EventKind, Fault};

use super::Game;
use crate::draw::{Art, Banner, Canvas, Moment, Options, Picture};
use crate::failure::{Outcome, tell};
use crate::sound::Bank;

pub(super) struct Show {
    pub(super) picture: Picture,
    pub(super) art: Rc<Art>,
    bank: Rc<Bank>,
    /// Each is told once, since a broken move faults whenever it is used.
    faults: Vec<Fault>,
}

impl Show {
    pub(super) fn new(now: Moment) -> Outcome<Show> {
        let (art, bank) =
            (Art::load(now.simulation.program())?, Bank::load(now.simulation.program())?);
        Ok(Show {
            picture: Picture::new(now, art.clone(), Options::default()),
            art,
            bank: Rc::new(bank),
            faults: Vec::new(),
        })
    }

    /// Takes in a tick of a match that is being played again up to the present, `left` ticks from now.
    pub(super) fn catch_up(&mut self, now: Moment, events: &[Event], left: usize) {
        /// Ticks in which the camera settles, and most effects pass.
        const MEMORY: usize = 120;
        match left {
            MEMORY => self.picture.restart(now),
            ..MEMORY => self.picture.follow(now, events),
            _ => {}
        }
    }

    /// Call it on every tick of the screen, whether or not the match moves.
    pub(super) fn keep_up(&mut self, game: &mut Game, is_paused: bool) {
        self.picture.set_options(game.options());
        game.sound(|speaker| {
            speaker.use_bank(&self.bank);
            speaker.set_paused(is_paused);
        });
    }

    /// Takes in a tick that has just been played.
    pub(super) fn follow(&mut self, game: &mut Game, now: Moment, events: &[Event]) {
        self.picture.follow(now, events);
        game.sound(|speaker| {
            let music = now.mood(|mood| &mood.music).map(|music| {
                if music.is_empty() { &now.simulation.config().stage.scenery.music } else { music }
            });
            speaker.announce(Banner::of(now), music.unwrap_or("none"));
            speaker.follow(now, events, |position| self.picture.across(position));
        });
        for Event { tick, entity, kind, .. } in events {
            match kind {
                EventKind::Log(value) => {
                    let player =
                        now.find(*entity).map(|from| format!(", player {}", from.port() + 1));
                    say(format_args!("tick {tick}{}: {value}", player.unwrap_or_default()));
                }
                EventKind::Fault(fault) if !self.faults.contains(fault) => {
                    tell(fault);
                    self.faults.push(Fault::clone(fault));
                }
                _ => {}
            }
        }
    }

    /// It leaves the canvas on the page.
    pub(super) fn draw(&self, canvas: &mut Canvas, now: Moment) {
        self.picture.draw(canvas, now);
        canvas.veil(0.0);
    }
}

/// The match goes on even if nobody is reading.
pub(super) fn say(line: std::fmt::Arguments) {
    _ = writeln!(std::io::stdout(), "{line}");
}
