//! Carrying out what a test calls: [`TESTING`], and the engine's own queries.

use glam::Vec2;
use passframe_runtime::builtins::{Builtin, Literal, Parameter, TEST_BUILTINS, WHO_PARAMETER};
use passframe_runtime::bytecode::Word;
use passframe_runtime::{Button, Input, TICKS_PER_SECOND};

use super::values::Words;
use super::walk::{Run, Walked, failure, nobody};
use crate::limits;
use crate::model::Ty;
use crate::model::tree::Expr;
use crate::source::Span;

/// What `restart` forgets.
pub(super) struct Round {
    pub(super) ticks: u32,
    /// In order of port.
    hands: Vec<Hand>,
    /// The kind and the handle of all that has been spawned, oldest first.
    spawned: Vec<(Word, Word)>,
}

#[derive(Clone, Default)]
struct Hand {
    pressed: Vec<Button>,
    tapped: Vec<Button>,
    stick: Vec2,
}

impl Round {
    pub(super) fn new(fighters: usize) -> Round {
        Round { ticks: 0, hands: vec![Hand::default(); fighters], spawned: Vec::new() }
    }

    /// For the next tick.
    fn inputs(&self) -> Vec<Input> {
        let input = |hand: &Hand| {
            let input = Input::holding(hand.pressed.iter().chain(&hand.tapped).copied());
            if hand.stick == Vec2::ZERO { input } else { input.with_stick(hand.stick) }
        };
        self.hands.iter().map(input).collect()
    }
}

impl Run<'_> {
    pub(super) fn tick(&mut self, span: Span) -> Walked {
        let minutes = limits::TEST_TICKS / TICKS_PER_SECOND / 60;
        let endless = || failure(span, format!("a test can play for at most {minutes} minutes"));
        self.ticks_left = self.ticks_left.checked_sub(1).ok_or_else(endless)?;
        let inputs = self.round.inputs();
        self.rehearsal.step(&inputs);
        self.round.hands.iter_mut().for_each(|hand| hand.tapped.clear());
        self.round.ticks += 1;
        self.timeline.add(self.round.ticks, &self.rehearsal, &inputs);
        self.take_in_tick(span)
    }

    pub(super) fn take_in_tick(&mut self, span: Span) -> Walked {
        for (kind, handle) in self.rehearsal.slot_occupants() {
            let known = (kind.word(), handle.word());
            if !self.fighters.contains(&known.1)
                && !self.round.spawned.iter().rev().any(|old| *old == known)
            {
                self.round.spawned.push(known);
            }
        }
        let fault = self
            .rehearsal
            .fault()
            .map(|fault| failure(span, fault).label("while the test was here"));
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The ticks up to this one, and a few after it.
    pub(super) fn timeline(&mut self) -> String {
        self.timeline.mark(self.round.ticks, &self.rehearsal);
        for tick in (self.round.ticks + 1..).take(10) {
            let inputs = self.round.inputs();
            self.rehearsal.step(&inputs);
            self.round.hands.iter_mut().for_each(|hand| hand.tapped.clear());
            self.timeline.add(tick, &self.rehearsal, &inputs);
        }
        self.timeline.to_string()
    }

    pub(super) fn builtin(
        &mut self,
        builtin: &'static Builtin,
        written: &[(&Parameter, Expr)],
        call: &Expr,
    ) -> Walked<Words> {
        let given =
            |name: &str| written.iter().find(|given| given.0.name == name).map(|given| &given.1);
        let mut words = Words::new();
        // A condition is worked out only when it is wanted.
        for parameter in builtin
            .parameters
            .iter()
            .filter(|parameter| !["condition", WHO_PARAMETER.name].contains(&parameter.name))
        {
            let default = parameter.default.unwrap_or(Literal::None).to_words();
            let default = default[..parameter.ty.map_or(1, |ty| ty.words())].to_vec();
            words.extend(given(parameter.name).map_or(Ok(default), |value| self.value(value))?);
        }
        let who = given(WHO_PARAMETER.name).map_or(Ok(self.fighters[0]), |who| self.word(who))?;
        let who_span = given(WHO_PARAMETER.name).unwrap_or(call).span;
        self.rehearsal.entity(who).ok_or_else(|| nobody(who_span))?;

        let answer = match (builtin.name, given("condition")) {
            ("log", _) => {
                let value = self.show(&written[0].1.ty, &words);
                self.logs.push(format!("tick {}: {value}", self.round.ticks));
                0
            }
            ("assert", Some(condition)) => self.wait_until(condition, 0, call.span, |tick| {
                format!("this assertion is false on tick {tick}")
            })?,
            ("wait_until", Some(condition)) => {
                let within = words[0].cast_signed().max(0).cast_unsigned();
                self.wait_until(condition, within, call.span, |tick| {
                    format!("this is still false on tick {tick}, after a wait of {within}")
                })?
            }
            (name, _) if TEST_BUILTINS.iter().any(|verb| verb.name == name) => {
                self.verb(name, &words, who, who_span)?
            }
            _ => {
                let answer = self.rehearsal.call_query(
                    who,
                    builtin,
                    builtin.has_int_overload() && call.ty == Ty::INT,
                    &words,
                );
                return Ok(answer.map_err(|cause| failure(call.span, cause))?
                    [..call.ty.word_count()]
                    .to_vec());
            }
        };
        Ok(vec![answer])
    }

    fn wait_until(
        &mut self,
        condition: &Expr,
        within: u32,
        call: Span,
        message: impl Fn(u32) -> String,
    ) -> Walked<Word> {
        for waited in 0..=within {
            if waited > 0 {
                self.tick(call)?;
            }
            self.seen.clear();
            if self.word(condition)? != 0 {
                return Ok(waited);
            }
        }
        Err(self.refute(condition, message(self.round.ticks)).into())
    }

    /// `words` are its arguments, apart from `who`.
    fn verb(&mut self, name: &str, words: &[Word], who: Word, who_span: Span) -> Walked<Word> {
        let not_a_fighter =
            || failure(who_span, format!("`{name}` is about a fighter")).label("this was spawned");
        let port = self
            .fighters
            .iter()
            .position(|&fighter| fighter == who)
            .or((name == "hitboxes").then_some(0))
            .ok_or_else(not_a_fighter)?;
        let (tally, first) =
            (self.rehearsal.state.hit_stats[port], words.first().copied().unwrap_or(0));
        let (hand, button) =
            (&mut self.round.hands[port], Button::ALL.get(first as usize).copied());
        let mut of_kind = self.round.spawned.iter().filter(|spawned| spawned.0 == first);
        match name {
            "tap" => hand.tapped.extend(button.filter(|button| !hand.tapped.contains(button))),
            "press" => hand.pressed.extend(button.filter(|button| !hand.pressed.contains(button))),
            "release" => hand.pressed.retain(|&held| Some(held) != button),
            "push_stick" => hand.stick = Vec2::new(f32::from_bits(first), f32::from_bits(words[1])),
            "restart" => {
                self.rehearsal.state.clone_from(&self.start);
                self.round = Round::new(self.fighters.len());
                self.timeline.clear();
                self.take_in_tick(who_span)?;
            }
            "place" => {
                self.placed += 1;
                return Ok(self.fighters[self.placed]);
            }
            "ticks" => return Ok(self.round.ticks),
            "hits" => return Ok(tally.hits),
            "combo" => return Ok(tally.combo),
            "knockouts" => return Ok(tally.knockouts),
            "falls" => return Ok(tally.falls),
            "hitboxes" => {
                return Ok(self
                    .rehearsal
                    .state
                    .hitboxes
                    .iter()
                    .filter(|hitbox| hitbox.entity.word() == who)
                    .count() as Word);
            }
            "can_act" => return Ok(self.rehearsal.can_act(port, &self.round.inputs()).into()),
            "spawned" => return Ok(of_kind.count() as Word),
            "newest" => return Ok(of_kind.next_back().map_or(0, |spawned| spawned.1)),
            _ => unreachable!("`{name}` is in the table"),
        }
        Ok(0)
    }
}
