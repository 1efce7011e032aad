//! Checks a `command`, and reduces it to a constant of type `button` that holds its notation.

use passframe_runtime::{Button, Command, CommandStep};

use super::Scope;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{COMMAND_STEPS, COMMAND_TICKS};
use crate::model::tree::Expr;
use crate::model::{Definition, Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Operator};

const SETTINGS: [(&str, bool); 2] = [("window", false), ("either_side", false)];

const EXAMPLE_HINT: &str = "write it as in `command wave = down, down + forward, forward, special`";

impl Scope<'_, '_, '_> {
    pub(super) fn check_command(&mut self, syntax: &ast::Command, span: Span) -> Expr {
        let errors_before = self.checker.context.diagnostics.len();
        let mut command = Command {
            name: syntax.name.text.clone(),
            steps: Vec::new(),
            window: Command::default_window(syntax.steps.len()),
            either_side: false,
        };
        let (settings, _) =
            self.checker.context.match_settings(&syntax.name, &SETTINGS, &syntax.settings);
        for (index, value) in settings {
            match SETTINGS[index] {
                ("window", _) => command.window = self.check_ticks(value, "`window`"),
                _ => {
                    command.either_side =
                        self.check_as(value, &Ty::BOOL).constant_bool() == Some(true)
                }
            }
        }
        for step in &syntax.steps {
            command.steps.push(self.check_step(step));
        }
        if self.checker.context.diagnostics.len() == errors_before
            && let Some(error) = whole_command_error(&command, syntax)
        {
            self.report(error);
        }
        if self.checker.context.diagnostics.len() > errors_before {
            return Expr::broken(span);
        }
        Expr::scalar(Scalar::Name(command.to_string()), Ty::BUTTON, span)
    }

    /// Checks a window or a charge. After an error, any number stands in.
    fn check_ticks(&mut self, syntax: &ast::Expr, subject: &str) -> u32 {
        let value = self.check_as(syntax, &Ty::INT);
        self.check_range(&value, subject, 1.0, COMMAND_TICKS as f32);
        value.constant_int().map_or(1, i32::cast_unsigned)
    }

    fn check_step(&mut self, syntax: &ast::CommandStep) -> CommandStep {
        let mut step = CommandStep::default();
        self.add_inputs(&mut step, &syntax.inputs);
        if let Some(charge) = &syntax.charge {
            step.charge = self.check_ticks(charge, "a charge");
        }
        for [first, second] in [[Button::Left, Button::Right], [Button::Up, Button::Down]] {
            if step.contains(first) && step.contains(second) {
                let [first, second] = [first, second].map(CommandStep::input_name);
                let message = format!("a stick cannot point both `{first}` and `{second}`");
                let error = Diagnostic::new(Code::BadCommand, syntax.inputs.span, message);
                self.report(
                    error.hint("`+` means at the same time, and `,` means one after the other"),
                );
            }
        }
        step
    }

    /// Adds the inputs of a sum such as `down + attack` to a step.
    fn add_inputs(&mut self, step: &mut CommandStep, inputs: &ast::Expr) {
        let hint = match &inputs.kind {
            ExprKind::Binary(Operator::Add, operands) => {
                for operand in operands.iter() {
                    self.add_inputs(step, operand);
                }
                return;
            }
            ExprKind::Name(name) => return self.add_input(step, name, inputs.span),
            ExprKind::Binary(Operator::Subtract, _) => "a diagonal is written `down + forward`",
            ExprKind::Int(_) => {
                "numpad notation such as 236 is written `down, down + forward, forward`"
            }
            _ => EXAMPLE_HINT,
        };
        let message = "a step of a command is directions and buttons, joined by `+`";
        self.report(Diagnostic::new(Code::BadCommand, inputs.span, message).hint(hint));
    }

    fn add_input(&mut self, step: &mut CommandStep, name: &str, span: Span) {
        let definition = |&button: &Button| match button {
            Button::Left | Button::Right => Definition::Keyword(CommandStep::input_name(button)),
            _ => Definition::Button(button),
        };
        self.offer_completions(name, |_| Button::ALL.iter().map(definition).collect());
        if let Some(button) = CommandStep::input_named(name) {
            self.record_name_ref(span, definition(&button));
            step.add(button);
            return;
        }
        let names = Button::ALL.iter().map(|&button| CommandStep::input_name(button));
        let hint = match name {
            "left" | "right" => {
                Some("write `forward` or `back`, so that it works on both sides".into())
            }
            _ => suggest_choices(name, names),
        };
        let message = format!("a command has no direction or button `{name}`");
        self.report(
            Diagnostic::new(Code::BadCommand, span, message).label("not found").maybe_hint(hint),
        );
    }
}

/// Checks the rules that concern more than one step.
fn whole_command_error(command: &Command, syntax: &ast::Command) -> Option<Diagnostic> {
    if let Some(excess) = syntax.steps.get(COMMAND_STEPS) {
        return Some(Diagnostic::too_many(
            excess.inputs.span,
            COMMAND_STEPS,
            "steps in one command",
        ));
    }
    if let Some(charge) = &syntax.steps.last()?.charge {
        let hint = "add the step that lets it go, as in `back for 40, forward + special`; to charge a \
                    move by holding its button, use `hold`";
        let message = "a command cannot end with a charge";
        return Some(Diagnostic::new(Code::BadCommand, charge.span, message).hint(hint));
    }
    let fewest_ticks = command.fewest_ticks();
    if command.window >= fewest_ticks {
        return None;
    }
    let message = format!("nobody can enter `{}` within its `window`", command.name);
    let error = Diagnostic::new(Code::BadCommand, syntax.name.span, message);
    Some(
        error.hint(format!("it takes at least {fewest_ticks} ticks, so give it a longer `window`")),
    )
}
