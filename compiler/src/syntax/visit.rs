//! Walks a syntax tree to list the expressions in its code.

use super::ast::{
    Argument, Binding, Block, Expr, ExprKind, Function, Item, Member, MemberKind, Parameter,
    StatementKind, Type,
};

/// Lists every expression outside rigs and particles, in source order. An expression comes before
/// those inside it.
pub(crate) fn all_expressions(items: &[Item]) -> Vec<&Expr> {
    let mut visitor = Visitor { expressions: Vec::new() };
    for item in items {
        visitor.visit_item(item);
    }
    visitor.expressions
}

struct Visitor<'a> {
    expressions: Vec<&'a Expr>,
}

impl<'a> Visitor<'a> {
    fn visit_item(&mut self, item: &'a Item) {
        match item {
            Item::Entity(entity) | Item::ExtendEntity(entity) => {
                self.visit_members(&entity.members);
            }
            Item::Const(binding) => self.visit_binding(binding),
            Item::Function(function) => self.visit_function(function),
            Item::Import(_)
            | Item::Enum { .. }
            | Item::Rig(_)
            | Item::ExtendRig(_)
            | Item::Particle(_) => {}
        }
    }

    fn visit_members(&mut self, members: &'a [Member]) {
        use MemberKind::*;
        for member in members {
            match &member.kind {
                Const(binding) | Var(binding) | Flag(binding) => self.visit_binding(binding),
                Setting(_, value) => self.visit_expr(value),
                Function(function) | TestFunction(function) => self.visit_function(function),
                Hook(hook) => self.visit_block(&hook.body),
                Test(_, body) | Block(_, body) => self.visit_block(body),
                Action(action) => {
                    if let Some(parameters) = &action.parameters {
                        self.visit_parameters(parameters);
                    }
                    self.visit_members(&action.members);
                }
                Subaction(subaction) => {
                    if let Some((_, settings)) = &subaction.header {
                        self.visit_arguments(settings);
                    }
                    for (_, list) in &subaction.lists {
                        self.visit_block(list);
                    }
                }
            }
        }
    }

    fn visit_function(&mut self, function: &'a Function) {
        if let Some((parameters, return_type)) = &function.signature {
            self.visit_parameters(parameters);
            self.visit_type(return_type.as_ref());
        }
        self.visit_block(&function.body);
    }

    fn visit_parameters(&mut self, parameters: &'a [Parameter]) {
        for parameter in parameters {
            self.visit_type(parameter.ty.as_ref());
            self.visit_optional_expr(parameter.default.as_ref());
        }
    }

    fn visit_binding(&mut self, binding: &'a Binding) {
        self.visit_type(binding.ty.as_ref());
        self.visit_expr(&binding.value);
    }

    fn visit_type(&mut self, ty: Option<&'a Type>) {
        if let Some(Type::Array(element, length)) = ty {
            self.visit_type(Some(element));
            self.visit_expr(length);
        }
    }

    fn visit_block(&mut self, block: &'a Block) {
        for statement in block {
            self.visit_statement(&statement.kind);
        }
    }

    fn visit_statement(&mut self, statement: &'a StatementKind) {
        use StatementKind::*;
        match statement {
            Broken | Break | Continue => {}
            Let(binding) => self.visit_binding(binding),
            Assign { target, value, .. } => {
                self.visit_expr(target);
                self.visit_expr(value);
            }
            Expr(value) | Wait(value) | At(value) | Pass(value) | Goto(value) => {
                self.visit_expr(value);
            }
            If { branches, else_block } => {
                for (condition, body) in branches {
                    self.visit_expr(&condition.value);
                    self.visit_block(body);
                }
                self.visit_block(else_block);
            }
            Repeat(value, body)
            | ForEach(_, value, body)
            | While(value, body)
            | Hold(value, body) => {
                self.visit_expr(value);
                self.visit_block(body);
            }
            For(header, body) => {
                if let Some((_, start, end)) = header {
                    self.visit_expr(start);
                    self.visit_expr(end);
                }
                self.visit_block(body);
            }
            Loop(body) => self.visit_block(body),
            TreeNode(_, value, body) => {
                self.visit_optional_expr(value.as_ref());
                self.visit_block(body);
            }
            Return(value) => self.visit_optional_expr(value.as_ref()),
            Play(subaction, frame) => {
                self.visit_expr(subaction);
                self.visit_optional_expr(frame.as_ref());
            }
        }
    }

    fn visit_arguments(&mut self, arguments: &'a [Argument]) {
        for argument in arguments {
            self.visit_expr(&argument.value);
        }
    }

    fn visit_optional_expr(&mut self, expr: Option<&'a Expr>) {
        if let Some(expr) = expr {
            self.visit_expr(expr);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        use ExprKind::*;
        self.expressions.push(expr);
        match &expr.kind {
            Broken | None | Bool(_) | Int(_) | Float(_) | Str(_) | Name(_) | MethodCall(_) => {}
            Not(operand) | Negate(operand) | Cast(operand, _) | Field(operand, _) => {
                self.visit_expr(operand);
            }
            Vec(operands) | ArrayRepeat(operands) | Binary(_, operands) | Index(operands) => {
                let [first, second] = &**operands;
                self.visit_expr(first);
                self.visit_expr(second);
            }
            Array(elements) => {
                for element in elements {
                    self.visit_expr(element);
                }
            }
            Call(_, arguments) | Preset(_, arguments) => self.visit_arguments(arguments),
            Command(command) => {
                self.visit_arguments(&command.settings);
                for step in &command.steps {
                    self.visit_optional_expr(step.charge.as_ref());
                }
            }
        }
    }
}
