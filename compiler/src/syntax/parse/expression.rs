//! The grammar of expressions.

use chumsky::pratt::{infix, left, postfix, prefix};
use chumsky::prelude::*;

use super::combinators::{ident_if, keyword, name, parenthesized_list, punct};
use super::labels::{SILENT, VALUE};
use super::{BoxedRule, Rule};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Name, Operator};
use crate::syntax::lex::{RESERVED_WORDS, Token, unquote};

/// Parses an expression with its operators. A higher precedence binds more tightly.
pub(super) fn expression<'t>() -> BoxedRule<'t, Expr> {
    use Operator::*;
    let unary = |precedence, symbol, make_kind: fn(Box<Expr>) -> ExprKind| {
        let operator = punct(symbol).labelled(VALUE);
        prefix(precedence, operator, move |operator_span: Span, operand: Expr, _| Expr {
            span: operator_span.to(operand.span),
            kind: make_kind(Box::new(operand)),
        })
    };
    let cast = |precedence| {
        let target = keyword("as").labelled(SILENT).ignore_then(name());
        postfix(precedence, target, |operand: Expr, target: Name, _| Expr {
            span: operand.span.to(target.span),
            kind: ExprKind::Cast(Box::new(operand), target),
        })
    };
    let binary = |precedence, operators| {
        infix(left(precedence), binary_operator(operators), |lhs: Expr, operator, rhs: Expr, _| {
            Expr {
                span: lhs.span.to(rhs.span),
                kind: ExprKind::Binary(operator, Box::new([lhs, rhs])),
            }
        })
    };
    recursive(|expression| {
        atom_with_suffixes(expression).pratt((
            unary(8, "-", ExprKind::Negate),
            unary(8, "!", ExprKind::Not),
            cast(7),
            binary(6, &[Multiply, Divide, Remainder]),
            binary(5, &[Add, Subtract]),
            binary(4, &[Less, LessOrEqual, Greater, GreaterOrEqual]),
            binary(3, &[Equal, NotEqual]),
            binary(2, &[And]),
            binary(1, &[Or]),
        ))
    })
    .boxed()
}

/// Parses any one of `operators`.
fn binary_operator<'t>(operators: &'static [Operator]) -> impl Rule<'t, Operator> {
    select! {
        Token::Punct(symbol) => operators.iter().copied().find(|operator| operator.symbol() == symbol),
    }
    .filter(Option::is_some)
    .unwrapped()
    .labelled(SILENT)
}

/// `.name`, `.name(…)` or `[index]` after an expression.
enum Suffix {
    Field(Name),
    MethodCall(Name),
    Index(Expr),
}

fn atom_with_suffixes<'t>(expression: impl Rule<'t, Expr>) -> BoxedRule<'t, Expr> {
    let field_or_method = punct(".")
        .ignore_then(name())
        .then(arguments(expression.clone()).labelled(SILENT).or_not())
        .map(|(name, arguments)| match arguments {
            Some(_) => Suffix::MethodCall(name),
            None => Suffix::Field(name),
        });
    let index = expression.clone().delimited_by(punct("["), punct("]")).map(Suffix::Index);
    let suffixes = choice((field_or_method, index)).labelled(SILENT).repeated();
    atom(expression)
        .foldl_with(suffixes, |operand, suffix, extra| {
            let kind = match suffix {
                Suffix::Field(name) => ExprKind::Field(Box::new(operand), name),
                Suffix::MethodCall(name) => ExprKind::MethodCall(name),
                Suffix::Index(index) => ExprKind::Index(Box::new([operand, index])),
            };
            Expr { kind, span: extra.span() }
        })
        .boxed()
}

/// Parses an expression that has no operator or suffix outside its brackets.
fn atom<'t>(expression: impl Rule<'t, Expr>) -> BoxedRule<'t, Expr> {
    choice((
        literal(),
        name_or_call(expression.clone()),
        group_or_vec(expression.clone()),
        array(expression),
    ))
    .map_with(|kind, extra| Expr { kind, span: extra.span() })
    .labelled(VALUE)
    .boxed()
}

pub(super) fn literal<'t>() -> impl Rule<'t, ExprKind> {
    select! {
        Token::Ident("none") => ExprKind::None,
        Token::Ident("true") => ExprKind::Bool(true),
        Token::Ident("false") => ExprKind::Bool(false),
        // The lexer has checked numbers and strings, so only an integer's size can still be wrong.
        Token::Number(text) if text.contains('.') => ExprKind::Float(text.parse().unwrap_or(0.0)),
        Token::Number(text) => ExprKind::Int(text.parse().unwrap_or(i64::MAX)),
        Token::Str(quoted) => ExprKind::Str(unquote(quoted).unwrap_or_default()),
    }
    .labelled(VALUE)
}

fn name_or_call<'t>(expression: impl Rule<'t, Expr>) -> impl Rule<'t, ExprKind> {
    ident_if(|word| word == "super" || !RESERVED_WORDS.contains(&word))
        .then(arguments(expression).labelled(SILENT).or_not())
        .map(|(name, arguments)| match arguments {
            Some(arguments) => ExprKind::Call(name, arguments),
            None => ExprKind::Name(name.text),
        })
}

/// Parses `(1, radius: 9)`. The name of an argument may be a reserved word.
pub(super) fn arguments<'t>(expression: impl Rule<'t, Expr>) -> BoxedRule<'t, Vec<Argument>> {
    let argument_name = ident_if(|_| true).labelled(VALUE).then_ignore(punct(":").labelled(SILENT));
    let argument = argument_name.or_not().then(expression);
    parenthesized_list(argument.map(|(name, value)| Argument { name, value }))
}

/// Parses `(value)` or `(x, y)`.
fn group_or_vec<'t>(expression: impl Rule<'t, Expr>) -> impl Rule<'t, ExprKind> {
    let trailing_comma = punct(",").labelled(SILENT).or_not();
    let second = punct(",").ignore_then(expression.clone()).then_ignore(trailing_comma);
    let contents = expression.then(second.or_not()).delimited_by(punct("("), punct(")"));
    contents.map(|(first, second)| match second {
        Some(second) => ExprKind::Vec(Box::new([first, second])),
        None => first.kind,
    })
}

/// Parses `[a, b, c]` or `[element; length]`.
fn array<'t>(expression: impl Rule<'t, Expr>) -> impl Rule<'t, ExprKind> {
    let elements =
        expression.clone().separated_by(punct(",")).allow_trailing().at_least(1).collect();
    let length = punct(";").labelled(SILENT).ignore_then(expression);
    let contents = elements.then(length.or_not()).delimited_by(punct("["), punct("]"));
    contents.map_with(|(mut elements, length): (Vec<Expr>, _), extra| {
        let Some(length) = length else { return ExprKind::Array(elements) };
        // `[a, b; 3]` is parsed as `[[a, b]; 3]`, which the checker then reports.
        let element = match elements.len() {
            1 => elements.remove(0),
            _ => Expr { kind: ExprKind::Array(elements), span: extra.span() },
        };
        ExprKind::ArrayRepeat(Box::new([element, length]))
    })
}
