//! Values.

use chumsky::pratt::{infix, left, postfix, prefix};
use chumsky::prelude::*;

use super::explain::{SILENT, VALUE};
use super::{Parses, Rule, in_parentheses, keyword, name, sign, word_if};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Name, Operator};
use crate::syntax::lex::{RESERVED_WORDS, Token, unquote};

enum Suffix {
    Part(Name),
    Method(Name),
    Index(Expr),
}

pub(super) fn broken(span: Span) -> Expr {
    Expr { kind: ExprKind::Broken, span }
}

/// `(1, radius: 9)`
pub(super) fn arguments<'t>(value: impl Parses<'t, Expr>) -> Rule<'t, Vec<Argument>> {
    let label = word_if(|_| true).labelled(VALUE).then_ignore(sign(":").labelled(SILENT));
    in_parentheses(label.or_not().then(value).map(|(name, value)| Argument { name, value }))
}

pub(super) fn literal<'t>() -> impl Parses<'t, ExprKind> {
    select! {
        Token::Ident("none") => ExprKind::None,
        Token::Ident("true") => ExprKind::Bool(true),
        Token::Ident("false") => ExprKind::Bool(false),
        // The lexer has checked these, so only their size can be wrong.
        Token::Number(text) if text.contains('.') => ExprKind::Float(text.parse().unwrap_or(0.0)),
        Token::Number(text) => ExprKind::Int(text.parse().unwrap_or(i64::MAX)),
        Token::Str(quoted) => ExprKind::Str(unquote(quoted).unwrap_or_default()),
    }
    .labelled(VALUE)
}

fn atom<'t>(value: impl Parses<'t, Expr>) -> Rule<'t, Expr> {
    let named = word_if(|word| word == "super" || !RESERVED_WORDS.contains(&word))
        .then(arguments(value.clone()).labelled(SILENT).or_not())
        .map(|(name, arguments)| match arguments {
            Some(arguments) => ExprKind::Call(name, arguments),
            None => ExprKind::Name(name.text),
        });
    let second =
        sign(",").ignore_then(value.clone()).then_ignore(sign(",").labelled(SILENT).or_not());
    let grouped = value.clone().then(second.or_not()).delimited_by(sign("("), sign(")"));
    let grouped = grouped.map(|pair| match pair {
        (x, Some(y)) => ExprKind::Vec(Box::new([x, y])),
        (only, None) => only.kind,
    });
    let items = value.clone().separated_by(sign(",")).allow_trailing().at_least(1).collect();
    let length = sign(";").labelled(SILENT).ignore_then(value);
    let array = items.then(length.or_not()).delimited_by(sign("["), sign("]"));
    let array = array.map_with(|(mut items, length): (Vec<Expr>, _), extra| match length {
        None => ExprKind::Array(items),
        Some(length) => {
            // With several items before the `;`, the checker finds an array where one is due.
            let item = match items.len() {
                1 => items.remove(0),
                _ => Expr { kind: ExprKind::Array(items), span: extra.span() },
            };
            ExprKind::ArrayRepeat(Box::new([item, length]))
        }
    });
    let kind = choice((literal(), named, grouped, array));
    kind.map_with(|kind, extra| Expr { kind, span: extra.span() }).labelled(VALUE).boxed()
}

pub(super) fn expression<'t>() -> Rule<'t, Expr> {
    use Operator::*;
    recursive(|value| {
        let part =
            sign(".").ignore_then(name()).then(arguments(value.clone()).labelled(SILENT).or_not());
        let suffix = choice((
            part.map(
                |(name, call)| {
                    if call.is_some() { Suffix::Method(name) } else { Suffix::Part(name) }
                },
            ),
            value.clone().delimited_by(sign("["), sign("]")).map(Suffix::Index),
        ));
        let suffixed =
            atom(value).foldl_with(suffix.labelled(SILENT).repeated(), |of, suffix, extra| {
                let kind = match suffix {
                    Suffix::Part(name) => ExprKind::Field(Box::new(of), name),
                    Suffix::Method(name) => ExprKind::MethodCall(name),
                    Suffix::Index(index) => ExprKind::Index(Box::new([of, index])),
                };
                Expr { kind, span: extra.span() }
            });

        let binary = |power, operators: &'static [Operator]| {
            let find = move |sign| operators.iter().copied().find(|o| o.symbol() == sign);
            let operator = select! { Token::Punct(sign) => find(sign) }.filter(Option::is_some);
            infix(
                left(power),
                operator.unwrapped().labelled(SILENT),
                |a: Expr, operator, b: Expr, _| Expr {
                    span: a.span.to(b.span),
                    kind: ExprKind::Binary(operator, Box::new([a, b])),
                },
            )
        };
        let unary = |text, make: fn(Box<Expr>) -> ExprKind| {
            prefix(8, sign(text).labelled(VALUE), move |sign: Span, of: Expr, _| Expr {
                span: sign.to(of.span),
                kind: make(Box::new(of)),
            })
        };
        let narrow = keyword("as").labelled(SILENT).ignore_then(name());
        suffixed.boxed().pratt((
            unary("-", ExprKind::Negate),
            unary("!", ExprKind::Not),
            postfix(7, narrow, |of: Expr, kind: Name, _| Expr {
                span: of.span.to(kind.span),
                kind: ExprKind::Cast(Box::new(of), kind),
            }),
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
