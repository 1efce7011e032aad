//! The builtins that a test can call: `log`, [`TEST_BUILTINS`] and the engine's queries.

use glam::Vec2;
use passframe_runtime::builtins::{Builtin, Literal, Parameter, TEST_BUILTINS, WHO_PARAMETER};
use passframe_runtime::bytecode::Word;
use passframe_runtime::{Button, Command};

use super::interpreter::{Eval, Interpreter, Words, missing_entity, test_failure};
use super::values::NONE_WORD;
use crate::model::Ty;
use crate::model::tree::Expr;
use crate::source::Span;

/// The parameter of `assert` and `wait_until` that is evaluated by the call, and not before it.
const CONDITION_PARAMETER: &str = "condition";

/// What a builtin with no result returns.
const NO_RESULT: Word = 0;

/// The entity that a call is about: its `who` argument, or else the entity under test.
struct Subject {
    handle: Word,
    /// The span of the `who` argument, or of the whole call if there is none.
    span: Span,
}

/// Finds the argument that a call of a builtin gives for a parameter.
pub(super) fn find_argument<'e>(
    arguments: &'e [(&Parameter, Expr)],
    name: &str,
) -> Option<&'e Expr> {
    arguments.iter().find(|(parameter, _)| parameter.name == name).map(|(_, value)| value)
}

impl Interpreter<'_> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[(&Parameter, Expr)],
        call: &Expr,
    ) -> Eval<Words> {
        let words = self.eval_arguments(builtin, arguments)?;
        let subject = self.eval_subject(arguments, call)?;
        let result = match (builtin.name, find_argument(arguments, CONDITION_PARAMETER)) {
            ("log", _) => {
                let (_, logged) = &arguments[0];
                let value = self.decode_value(&logged.ty, &words);
                self.playback.logs.push(format!("tick {}: {value}", self.playback.ticks));
                NO_RESULT
            }
            ("assert", Some(condition)) => {
                let timeout = 0;
                self.wait_until(condition, timeout, call.span, |tick| {
                    format!("this assertion is false on tick {tick}")
                })?
            }
            ("wait_until", Some(condition)) => {
                // The only word is the `within` argument, and a negative one counts as 0.
                let timeout = words[0].cast_signed().max(0).cast_unsigned();
                self.wait_until(condition, timeout, call.span, |tick| {
                    format!("this is still false on tick {tick}, after a wait of {timeout}")
                })?
            }
            ("loops", _) => self.count_loops(words[0].cast_signed(), call.span)?,
            (name, _) if TEST_BUILTINS.iter().any(|test_builtin| test_builtin.name == name) => {
                self.call_test_builtin(name, &words, subject)?
            }
            _ => return self.call_engine_query(builtin, &words, subject, call),
        };
        Ok(vec![result])
    }

    /// Evaluates the arguments, apart from `who` and any condition, and joins their words in the
    /// order of the parameters. An omitted argument takes its default.
    fn eval_arguments(
        &mut self,
        builtin: &Builtin,
        arguments: &[(&Parameter, Expr)],
    ) -> Eval<Words> {
        let mut words = Words::new();
        for parameter in builtin.parameters {
            if parameter.name == CONDITION_PARAMETER || parameter.name == WHO_PARAMETER.name {
                continue;
            }
            if let Some(argument) = find_argument(arguments, parameter.name) {
                words.extend(self.eval(argument)?);
            } else {
                let default = parameter.default.unwrap_or(Literal::None).to_words();
                let word_count = parameter.ty.map_or(1, |ty| ty.words());
                words.extend(&default[..word_count]);
            }
        }
        Ok(words)
    }

    /// Works out which entity a call is about, and fails the test if that entity does not exist.
    fn eval_subject(&mut self, arguments: &[(&Parameter, Expr)], call: &Expr) -> Eval<Subject> {
        let subject = match find_argument(arguments, WHO_PARAMETER.name) {
            Some(who) => Subject { handle: self.eval_word(who)?, span: who.span },
            None => Subject { handle: self.playback.tested_fighter(), span: call.span },
        };
        if self.playback.sandbox.entity(subject.handle).is_none() {
            return Err(missing_entity(subject.span).into());
        }
        Ok(subject)
    }

    /// Plays ticks until a condition is true, and returns how many it played. After `timeout` ticks
    /// the test fails, with a message that is made from the current tick.
    fn wait_until(
        &mut self,
        condition: &Expr,
        timeout: u32,
        call_span: Span,
        failure_message: impl Fn(u32) -> String,
    ) -> Eval<Word> {
        for ticks_waited in 0..=timeout {
            if ticks_waited > 0 {
                self.playback.play_tick(call_span)?;
            }
            // A failure must not show a value from an earlier tick for an operand that was skipped.
            self.last_values.clear();
            if self.eval_bool(condition)? {
                return Ok(ticks_waited);
            }
        }
        Err(self.condition_failure(condition, failure_message(self.playback.ticks)).into())
    }

    /// Has the host search for the tested fighter's loops, and logs each that it finds.
    fn count_loops(&mut self, depth: i32, span: Span) -> Eval<Word> {
        let Some(host) = self.host else {
            return Err(
                test_failure(span, "this needs the game, so run it with `passframe test`").into()
            );
        };
        let (simulation, _) = self.playback.sandbox.simulation_and_world();
        let fighter = simulation.config().players[0].fighter;
        let loops =
            host.find_loops(simulation.program(), fighter, depth.clamp(0, u8::MAX.into()) as u8);
        let count = loops.len() as Word;
        self.playback.logs.extend(loops);
        Ok(count)
    }

    fn call_engine_query(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Word],
        subject: Subject,
        call: &Expr,
    ) -> Eval<Words> {
        let use_int_overload = builtin.has_int_overload() && call.ty == Ty::INT;
        match self.playback.sandbox.call_query(subject.handle, builtin, use_int_overload, arguments)
        {
            Ok(result) => Ok(result[..call.ty.word_count()].to_vec()),
            Err(cause) => Err(test_failure(call.span, cause).into()),
        }
    }

    /// Runs one of the [`TEST_BUILTINS`] that take no condition. `arguments` leaves out `who`.
    fn call_test_builtin(
        &mut self,
        name: &str,
        arguments: &[Word],
        subject: Subject,
    ) -> Eval<Word> {
        let playback = &mut self.playback;
        // Only `hitboxes` can be about any entity. The rest must be about a fighter.
        if name == "hitboxes" {
            let hitboxes = playback.sandbox.state.hitboxes.iter();
            return Ok(
                hitboxes.filter(|hitbox| hitbox.entity.word() == subject.handle).count() as Word
            );
        }
        // A port is a player's index.
        let Some(port) = playback.fighters.iter().position(|&handle| handle == subject.handle)
        else {
            let failure = test_failure(subject.span, format!("`{name}` is about a fighter"));
            return Err(failure.label("this was spawned").into());
        };
        let hit_stats = playback.sandbox.state.hit_stats[port];
        Ok(match name {
            "tap" | "press" | "release" => {
                let text = self.symbols.get(arguments[0] as usize).map_or("", String::as_str);
                if let Some(command) = Command::parse(text) {
                    if name != "tap" {
                        let message =
                            format!("a command cannot be held, so `{name}` takes a plain button");
                        let hint = format!("enter it with `tap({})`", command.name);
                        return Err(test_failure(subject.span, message).hint(hint).into());
                    }
                    playback.enter_command(port, &command, subject.span)?;
                }
                let Some(button) = Button::named(text) else { return Ok(NO_RESULT) };
                let controller = &mut playback.controllers[port];
                match name {
                    "tap" => controller.tap(button),
                    "press" => controller.press(button),
                    _ => controller.release(button),
                }
                NO_RESULT
            }
            "push_stick" => {
                let stick = Vec2::new(f32::from_bits(arguments[0]), f32::from_bits(arguments[1]));
                playback.controllers[port].stick = stick;
                NO_RESULT
            }
            "restart" => {
                playback.restart(subject.span)?;
                NO_RESULT
            }
            // The fighters were placed before the test started, so this only hands out the next
            // one.
            "place" => {
                self.place_calls += 1;
                playback.fighters[self.place_calls]
            }
            // The match was set up with these before the test started.
            "use_stage" | "use_rules" => NO_RESULT,
            "ticks" => playback.ticks,
            "hits" => hit_stats.hits,
            "combo" => hit_stats.combo,
            "knockouts" => hit_stats.knockouts,
            "falls" => hit_stats.falls,
            "can_act" => playback.sandbox.can_act(port, &playback.next_inputs()).into(),
            "spawned" => playback.spawned_handles(arguments[0]).count() as Word,
            "newest" => playback.spawned_handles(arguments[0]).next_back().unwrap_or(NONE_WORD),
            _ => unreachable!("`{name}` is in the table"),
        })
    }
}
