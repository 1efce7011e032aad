//! What stands in a list, a function or an action's block.

use chumsky::prelude::*;

use super::explain::{SILENT, STATEMENT, TYPE};
use super::expression::{broken, expression};
use super::*;
use crate::diagnostic::Code;
use crate::syntax::ast::{
    Binding, Block, Condition, Expr, Operator, Statement, StatementKind, Type,
};
use crate::syntax::{BARE_NODES, VALUED_NODES};

pub(super) fn written_type<'t>() -> Rule<'t, Type> {
    recursive(|item| {
        let allowed = |word: &str| {
            ["action", "subaction", "entity"].contains(&word) || !RESERVED_WORDS.contains(&word)
        };
        let array =
            item.then_ignore(sign(";")).then(expression()).delimited_by(sign("["), sign("]"));
        let array = array.map(|(item, length)| Type::Array(Box::new(item), length));
        word_if(allowed).map(Type::Named).or(array).labelled(TYPE)
    })
    .boxed()
}

/// A value that ends its statement.
pub(super) fn last_value<'t>() -> Rule<'t, Expr> {
    let skip = rest_of_statement().map(broken);
    expression().then_ignore(statement_end()).recover_with(via_parser(skip)).boxed()
}

/// `name: type = value`
pub(super) fn binding<'t>() -> Rule<'t, Binding> {
    let ty = sign(":").labelled(SILENT).ignore_then(written_type()).or_not();
    let binding = name().then(ty).then_ignore(sign("=")).then(last_value());
    binding.map(|((name, ty), value)| Binding { name, ty, value }).boxed()
}

/// A value that comes before a block.
fn leading_value<'t>() -> Rule<'t, Expr> {
    expression()
        .then_ignore(sign("{").rewind())
        .recover_with(via_parser(up_to_block().map(broken)))
        .boxed()
}

fn with_block<'t>(block: impl Parses<'t, Block>) -> Rule<'t, Statement> {
    use StatementKind::*;
    let bound = keyword("let").labelled(SILENT).ignore_then(name()).then_ignore(sign("="));
    let condition = bound.or_not().then(leading_value());
    let condition = condition.map(|(binds, value)| Condition { bound_name: binds, value });
    let skip =
        unsure(up_to_block()).map(|span| Condition { bound_name: None, value: broken(span) });
    let branch = condition.recover_with(via_parser(skip)).then(block.clone());
    let otherwise = keyword("else").labelled(SILENT);
    let branches = branch.separated_by(otherwise.then(keyword("if"))).at_least(1).collect();
    let choose = branches.then(otherwise.ignore_then(block.clone()).or_not());

    let range = name().then_ignore(keyword("in")).then(expression()).then_ignore(sign(".."));
    let range = range.then(expression()).map(|((name, from), to)| (name, from, to));
    let body = block.clone().or(statement_end().map(|()| Block::new()));
    let held = keyword("while").ignore_then(expression()).then(body);
    // These words are not reserved, so with no block after them they are names like any other.
    let bare = word_if(|word| BARE_NODES.contains(&word)).map(|word| (word, None));
    let valued = word_if(|word| VALUED_NODES.contains(&word)).then(expression().map(Some));
    let node = bare.or(valued).then_ignore(sign("{").rewind()).labelled(SILENT).then(block.clone());
    choice((
        node.map(|((word, value), body)| (word.span, TreeNode(word, value, body))),
        keyword("if").then(choose.map(|(branches, otherwise)| If {
            branches,
            else_block: otherwise.unwrap_or_default(),
        })),
        keyword("repeat")
            .then(leading_value().then(block.clone()).map(|(n, body)| Repeat(n, body))),
        keyword("for")
            .then(header(range).then(block.clone()).map(|(range, body)| For(range, body))),
        keyword("while").then(leading_value().then(block.clone()).map(|(c, body)| While(c, body))),
        keyword("loop").then(block.map(Loop)),
        keyword("hold").then(held.map(|(condition, body)| Hold(condition, body))),
    ))
    .map(|(span, kind)| Statement { kind, span })
    .boxed()
}

fn simple<'t>() -> Rule<'t, Statement> {
    use StatementKind::*;
    let operator = select! {
        Token::Punct("=") => None,
        Token::Punct("+=") => Some(Operator::Add),
        Token::Punct("-=") => Some(Operator::Subtract),
        Token::Punct("*=") => Some(Operator::Multiply),
        Token::Punct("/=") => Some(Operator::Divide),
    };
    let assignment = operator.labelled(SILENT).then(last_value());
    let effect = expression().then(assignment.or_not()).map(|statement| match statement {
        (target, Some((operator, value))) => Assign { target, operator, value },
        (value, None) => Expr(value),
    });
    let member = select! { Token::Ident(word @ ("var" | "flag")) = e => (word, e.span()) };
    let member = member.labelled(STATEMENT).validate(|(word, span), _, emitter| {
        let error =
            Diagnostic::new(Code::Misplaced, span, format!("`{word}` cannot stand in a block"))
                .hint(format!(
                    "write `let` for a local value, or move this `{word}` out to the entity"
                ));
        emitter.emit(Rich::custom(span, error));
    });
    let from = keyword("from").labelled(SILENT).ignore_then(expression());
    choice((
        keyword("let").ignored().or(member).ignore_then(binding()).map(Let),
        keyword("break").map(|_| Break),
        keyword("continue").map(|_| Continue),
        keyword("return").ignore_then(expression().or_not()).map(Return),
        keyword("wait").ignore_then(last_value()).map(Wait),
        keyword("at").ignore_then(last_value()).map(At),
        keyword("play").ignore_then(expression()).then(from.or_not()).map(|(s, n)| Play(s, n)),
        keyword("pass").ignore_then(last_value()).map(Pass),
        keyword("goto").ignore_then(last_value()).map(Goto),
        effect,
    ))
    .map_with(|kind, extra| Statement { kind, span: extra.span() })
    .then_ignore(statement_end())
    .boxed()
}

pub(super) fn block<'t>() -> Rule<'t, Block> {
    recursive(|block| {
        let declares = one_of(["let", "var", "flag", "const"].map(Token::Ident)).rewind();
        let skip = declares.ignore_then(unsure(broken_statement())).or(broken_statement());
        let skip = skip.map(|span| Statement { kind: StatementKind::Broken, span });
        let statement = with_block(block).or(simple()).labelled(STATEMENT);
        in_braces(lines(statement.recover_with(via_parser(skip)).map(Some)))
    })
    .boxed()
}
