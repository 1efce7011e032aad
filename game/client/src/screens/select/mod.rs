//! Joining, and choosing fighters. Each person has a card and a cursor, and can fill the rest with CPUs.

mod card;
mod picture;

pub(super) use card::{Card, entrants, team_name};
use card::{Line, teams};
use passframe_audio::MenuSound;
use passframe_render::{Canvas, ColorScheme};

use super::cast::Cast;
use super::levels::Levels;
use super::menu::Act;
use super::stages::Stages;
use super::{Flow, GameContext, Screen};
use crate::error::Result;
use crate::input::{Cue, Device, InputFrame, Press};

/// Fighters in the strip at once.
const STRIP: usize = 11;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Versus,
    /// One or two people, and no CPU.
    Adventure,
    /// The second card is the dummy.
    Training,
}

#[derive(Clone, Copy, PartialEq)]
enum Focus {
    /// With the card as it was, for undoing.
    Editing { slot: usize, line: usize, before: Option<Card> },
    /// Ready, and pointing at a card.
    Over(usize),
    /// Ready, and on the button that leads on.
    Onward,
}

pub(super) struct Select {
    mode: Mode,
    cards: Vec<Option<Card>>,
    cursors: Vec<(Device, Focus)>,
    /// The card that was changed last, whose fighter the strip follows.
    latest: usize,
    cast: Cast,
}

impl Select {
    /// Whoever opened it has joined, and has an opponent.
    pub(super) fn new(game: &GameContext, mode: Mode) -> Result<Select> {
        let cards = vec![None; if mode == Mode::Versus { 4 } else { 2 }];
        let mut select =
            Select { mode, cards, cursors: Vec::new(), latest: 0, cast: Cast::default() };
        select.join(game, game.device);
        select.cards[1] = Some(Card { is_stand_in: true, ..Card::new(game, 1, None) })
            .filter(|_| mode != Mode::Adventure);
        select.call_cast(game).map(|()| select)
    }

    fn strip(&self, game: &GameContext) -> std::ops::Range<usize> {
        let first = self.cards[self.latest].map_or(0, |card| card.fighter) / STRIP * STRIP;
        first..(first + STRIP).min(game.content.fighters.len() + 1)
    }

    fn call_cast(&mut self, game: &GameContext) -> Result {
        let wanted = self.strip(game).chain(self.cards.iter().flatten().map(|card| card.fighter));
        self.cast.call(&game.content.fighters, wanted)
    }

    fn own_slot(&self, device: Device) -> Option<usize> {
        self.cards.iter().position(|card| card.is_some_and(|card| card.owner == Some(device)))
    }

    /// Whether a device may change a card: its own, or one that is nobody's and is not being changed.
    fn is_open(&self, slot: usize, device: Device) -> bool {
        let is_busy = self
            .cursors
            .iter()
            .any(|cursor| matches!(cursor.1, Focus::Editing { slot: busy, .. } if busy == slot));
        self.cards[slot].and_then(|card| card.owner).is_none_or(|owner| owner == device) && !is_busy
    }

    /// A person takes the place of the opponent that nobody asked for, or an empty one, or a CPU's.
    fn join(&mut self, game: &GameContext, device: Device) {
        let open = (0..self.cards.len()).filter(|&slot| self.is_open(slot, device));
        if let Some(slot) = open.min_by_key(|&slot| {
            self.cards[slot].map_or(1, |card| if card.is_stand_in { 0 } else { 2 })
        }) {
            (self.cards[slot], self.latest) = (Some(Card::new(game, slot, Some(device))), slot);
            self.cursors.push((device, Focus::Editing { slot, line: 0, before: None }));
            self.dress_apart(slot, Act::Turn(1));
        }
    }

    /// Two cards of one fighter get different costumes, while there are enough.
    fn dress_apart(&mut self, slot: usize, way: Act) {
        let Some(mut card) = self.cards[slot].take() else { return };
        let costumes = self.costumes(card);
        for _ in 0..costumes {
            if self
                .cards
                .iter()
                .flatten()
                .any(|other| (other.fighter, other.costume) == (card.fighter, card.costume))
            {
                card.costume = way.turned(card.costume, costumes) as u8;
            }
        }
        self.cards[slot] = Some(card);
    }

    fn costumes(&self, card: Card) -> usize {
        self.cast
            .model(card.fighter, ColorScheme::default())
            .map_or(1, |model| model.costumes().count())
    }

    /// Why the match cannot begin yet.
    fn obstacle(&self) -> Option<String> {
        let choosing = self.cursors.iter().find(|cursor| matches!(cursor.1, Focus::Editing { .. }));
        let cards: Vec<_> = self.cards.iter().flatten().collect();
        if let Some(slot) = choosing.and_then(|cursor| self.own_slot(cursor.0)) {
            Some(format!("Waiting for P{}", slot + 1))
        } else if cards.len() < 2 && self.mode != Mode::Adventure {
            Some("Add an opponent".into())
        } else {
            cards
                .iter()
                .all(|card| card.team.is_some() && card.team == cards[0].team)
                .then(|| "All are on one team".into())
        }
    }

    /// A keyboard that has not joined steers the one that has, so a lone player can use either set of
    /// directions. Only its own attack or jump key joins it.
    fn cursor_for(&self, press: Press) -> Option<usize> {
        let own = self.cursors.iter().position(|cursor| cursor.0 == press.device);
        let borrows = !press.device.is_pad() && (press.is_shared || press.cue != Cue::Confirm);
        own.or(self.cursors.iter().position(|cursor| borrows && !cursor.0.is_pad()))
    }

    /// Gives the cursor's next focus, or none if its player has left.
    fn steer(
        &mut self,
        game: &GameContext,
        (device, focus): (Device, Focus),
        cue: Cue,
    ) -> Result<Option<Focus>> {
        let (own, slots) = (self.own_slot(device).unwrap_or(0), self.cards.len());
        let way = Act::Turn(if matches!(cue, Cue::Up | Cue::Left) { -1 } else { 1 });
        let edit = |cards: &[Option<Card>], slot: usize| Focus::Editing {
            slot,
            line: 0,
            before: cards[slot],
        };
        Ok(Some(match (focus, cue) {
            (Focus::Editing { slot, line, before }, Cue::Up | Cue::Down) => {
                Focus::Editing { slot, line: way.turned(line, Line::all(self.mode).len()), before }
            }
            (Focus::Editing { slot, line, .. }, Cue::Left | Cue::Right) => {
                let Some(card) = self.cards[slot] else { return Ok(Some(focus)) };
                (self.cards[slot], self.latest) = (
                    Some(card.turned(game, Line::all(self.mode)[line], way, self.costumes(card))),
                    slot,
                );
                self.call_cast(game)?;
                self.dress_apart(slot, way);
                focus
            }
            (Focus::Editing { slot, .. }, Cue::Confirm | Cue::Start) => {
                self.cards[slot].take_if(|card| card.owner.is_none() && card.level.is_none());
                Focus::Onward
            }
            (Focus::Editing { slot, .. }, Cue::Back) if slot == own => {
                self.cards[slot] = None;
                return Ok(None);
            }
            (Focus::Editing { slot, before, .. }, Cue::Back) => {
                self.cards[slot] = before;
                Focus::Over(slot)
            }
            (_, Cue::Back) => edit(&self.cards, own),
            _ if self.mode == Mode::Adventure => focus,
            (Focus::Onward, Cue::Up | Cue::Left | Cue::Right) => Focus::Over(
                (0..slots).find(|&slot| slot != own && self.is_open(slot, device)).unwrap_or(own),
            ),
            (Focus::Over(slot), Cue::Left | Cue::Right) => Focus::Over(way.turned(slot, slots)),
            (Focus::Over(_), Cue::Down) => Focus::Onward,
            (Focus::Over(slot), Cue::Confirm) if self.is_open(slot, device) => {
                let focus = edit(&self.cards, slot);
                self.cards[slot].get_or_insert_with(|| Card::new(game, slot, None)).is_stand_in =
                    false;
                self.latest = slot;
                self.dress_apart(slot, way);
                focus
            }
            _ => focus,
        }))
    }
}

impl Screen for Select {
    fn tick(&mut self, game: &mut GameContext, hands: &InputFrame) -> Result<Flow> {
        game.play_menu_tune();
        for &press in &hands.presses {
            let (is_choice, before) = (
                matches!(press.cue, Cue::Confirm | Cue::Start),
                (self.cards.clone(), self.cursors.clone()),
            );
            match self.cursor_for(press).map(|index| (index, self.cursors[index].1)) {
                None if is_choice => self.join(game, press.device),
                // Esc must lead out even if all who joined have walked away with their pads.
                None if press.pauses() => return Ok(Flow::Back),
                None => {}
                Some((_, focus))
                    if is_choice
                        && (focus == Focus::Onward || press.cue == Cue::Start)
                        && self.obstacle().is_none() =>
                {
                    game.blip(MenuSound::Confirm);
                    return Ok(Flow::Open(match self.mode {
                        Mode::Adventure => Box::new(Levels::new(self.cards.clone())),
                        mode => Box::new(Stages::new(mode, self.cards.clone())),
                    }));
                }
                Some((index, _)) => match self.steer(game, self.cursors[index], press.cue)? {
                    Some(focus) => self.cursors[index].1 = focus,
                    None => _ = self.cursors.remove(index),
                },
            }
            if (&self.cards, &self.cursors) != (&before.0, &before.1) {
                game.blip(if is_choice {
                    MenuSound::Confirm
                } else if press.cue == Cue::Back {
                    MenuSound::Back
                } else {
                    MenuSound::Move
                });
            }
        }
        // Somebody whose pad is gone has left, and keeps nobody waiting.
        for &device in &hands.unplugged {
            self.own_slot(device).into_iter().for_each(|slot| self.cards[slot] = None);
            self.cursors.retain(|cursor| cursor.0 != device);
        }
        self.call_cast(game)?;
        Ok(if self.cursors.is_empty() { Flow::Back } else { Flow::Stay })
    }

    fn draw(&self, canvas: &mut Canvas, game: &GameContext) {
        self.picture(canvas, game);
    }
}
