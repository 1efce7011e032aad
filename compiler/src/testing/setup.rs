//! Starting a test's match from the calls in its first lines, since a world is sized when it is made.

use std::sync::Arc;

use glam::Vec2;
use passframe_runtime::builtins::{Builtin, Parameter, SETUP_BUILTINS};
use passframe_runtime::bytecode::Word;
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox, TestStage, plain_stage};
use passframe_runtime::{Program, Rules, Stage};

use super::TestHost;
use super::builtins::find_argument;
use super::interpreter::test_failure;
use super::playback::Playback;
use super::values::linked_kind;
use crate::diagnostic::Diagnostic;
use crate::model::tree::{Expr, ExprKind, Statement, StatementKind};
use crate::model::{Model, Routine, Scalar};
use crate::source::Span;

type SetupResult<T> = Result<T, Box<Diagnostic>>;

/// A call of `place`, `use_stage` or `use_rules`. The checker has made its arguments constants.
struct SetupCall<'m> {
    builtin: &'static Builtin,
    arguments: &'m [(&'static Parameter, Expr)],
    span: Span,
}

/// Sets up a test's match. Port 0 is the entity under test, and each `place` adds the next port.
pub(super) fn start_match(
    model: &Model,
    program: &Arc<Program>,
    test: &Routine,
    host: Option<&dyn TestHost>,
) -> SetupResult<Playback> {
    let tested = linked_kind(model, program, test.owner.entity.expect("a test is in an entity"));
    let mut fighters = vec![(tested, Vec2::ZERO)];
    let mut titles = vec![program.kind_name(tested).to_owned()];
    let mut stage = plain_stage(BLAST_ZONE);
    let mut rules = Rules::default();
    for statement in &test.body.statements {
        let Some(call) = SetupCall::from_statement(statement) else { break };
        if let Some(&[Scalar::EntityKind(entity)]) = call.constant("kind") {
            let kind = linked_kind(model, program, entity);
            fighters.push((kind, call.vec("at")));
            titles.push(let_name(model, statement).unwrap_or(program.kind_name(kind)).to_owned());
        } else if let Some([Scalar::Name(name)]) = call.constant("name") {
            stage = call.load_stage(name, host)?;
            fighters[0] = (tested, call.vec("at"));
        } else if call.builtin.name == "use_rules" {
            rules = call.rules(host)?;
        } else {
            return Err(Box::new(test_failure(
                call.span,
                "`place` needs an entity, and not `none`",
            )));
        }
    }
    match Sandbox::on_stage(program.clone(), &fighters, stage, rules) {
        Ok(sandbox) => Ok(Playback::new(sandbox, titles)),
        Err(error) => Err(Box::new(test_failure(test.name.span, error))),
    }
}

impl<'m> SetupCall<'m> {
    fn from_statement(statement: &'m Statement) -> Option<SetupCall<'m>> {
        let (StatementKind::Let(_, call) | StatementKind::Call(call)) = &statement.kind else {
            return None;
        };
        let ExprKind::Builtin(builtin, arguments) = &call.kind else { return None };
        SETUP_BUILTINS.contains(&builtin.name).then_some(SetupCall {
            builtin,
            arguments,
            span: call.span,
        })
    }

    fn constant(&self, name: &str) -> Option<&'m [Scalar]> {
        find_argument(self.arguments, name)?.constant()
    }

    /// Returns the words of an argument that is made of numbers or a `bool`, or else of its default.
    fn words(&self, name: &str) -> [Word; 2] {
        let parameter = self.builtin.parameters.iter().find(|parameter| parameter.name == name);
        let default = parameter.and_then(|parameter| parameter.default);
        let mut words = default.expect("the parameter has a default").to_words();
        for (word, scalar) in words.iter_mut().zip(self.constant(name).unwrap_or_default()) {
            *word = scalar.to_word().unwrap_or(*word);
        }
        words
    }

    fn word(&self, name: &str) -> Word {
        self.words(name)[0]
    }

    fn vec(&self, name: &str) -> Vec2 {
        Vec2::from(self.words(name).map(f32::from_bits))
    }

    fn require_host<'h>(&self, host: Option<&'h dyn TestHost>) -> SetupResult<&'h dyn TestHost> {
        let message = "this needs the game's stages and rules, so run it with `passframe test`";
        host.ok_or_else(|| Box::new(test_failure(self.span, message)))
    }

    fn load_stage(&self, name: &str, host: Option<&dyn TestHost>) -> SetupResult<Stage> {
        if let Some(test_stage) = TestStage::named(name) {
            return Ok(test_stage.build());
        }
        let stage = self.require_host(host)?.load_stage(name);
        stage.map_err(|message| Box::new(test_failure(self.span, message)))
    }

    fn rules(&self, host: Option<&dyn TestHost>) -> SetupResult<Rules> {
        let mut rules = Rules::default();
        rules.countdown = self.word("countdown");
        rules.input_buffer = self.word("input_buffer");
        rules.ledge_forgiveness = self.word("ledge_forgiveness") as u8;
        rules.nudge = self.word("nudge") as u8;
        rules.launch_speed *= f32::from_bits(self.word("launch_rate"));
        if self.word("staling") == 0 {
            rules.staling.fill(0.0);
        }
        if self.word("fair_play") != 0 {
            rules.fair_play = Some(self.require_host(host)?.fair_play());
        }
        Ok(rules)
    }
}

/// Reads the name that a `let` declares from its source, since checked code keeps no local's name.
fn let_name<'m>(model: &'m Model, statement: &Statement) -> Option<&'m str> {
    let StatementKind::Let(..) = statement.kind else { return None };
    let keyword_and_name = model.sources.text(statement.span).split(['=', ':']).next()?;
    keyword_and_name.split_whitespace().nth(1)
}
