//! The grammar of statements, which make up functions, hooks, an action's blocks and a subaction's
//! lists.

use chumsky::prelude::*;

use super::combinators::{
    at_block, at_statement_end, entries, header, ident_if, in_braces, keyword, name, punct,
    record_skipped, skip_rest_of_statement, skip_statement, skip_to_block,
};
use super::expression::expression;
use super::labels::{SILENT, STATEMENT, TYPE};
use super::{BoxedRule, Rule};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{
    Binding, Block, Condition, Expr, ExprKind, Operator, Statement, StatementKind, Type,
};
use crate::syntax::behavior_trees::{NODES_WITH_VALUE, NODES_WITHOUT_VALUE};
use crate::syntax::lex::{RESERVED_WORDS, Token};

/// Parses `{ statements }`. A statement that fails to parse becomes a `Broken` one.
pub(super) fn block<'t>() -> BoxedRule<'t, Block> {
    recursive(|block| {
        // A broken declaration has its words recorded, so that the name it meant is not unknown.
        let at_declaration = one_of(["let", "var", "flag", "const"].map(Token::Ident)).rewind();
        let recovery = at_declaration
            .ignore_then(record_skipped(skip_statement()))
            .or(skip_statement())
            .map(|span| Statement { kind: StatementKind::Broken, span });
        let statement = compound_statement(block).or(simple_statement()).labelled(STATEMENT);
        in_braces(entries(statement.recover_with(via_parser(recovery)).map(Some)))
    })
    .boxed()
}

/// Parses `name: type = value`, where the type is optional.
pub(super) fn binding<'t>() -> BoxedRule<'t, Binding> {
    let ty = punct(":").labelled(SILENT).ignore_then(type_annotation()).or_not();
    let value = punct("=").ignore_then(final_expression());
    group((name(), ty, value)).map(|(name, ty, value)| Binding { name, ty, value }).boxed()
}

/// Parses the name of a type, or `[element; length]`.
pub(super) fn type_annotation<'t>() -> BoxedRule<'t, Type> {
    recursive(|element| {
        let type_name = ident_if(|word| {
            matches!(word, "action" | "subaction" | "entity") || !RESERVED_WORDS.contains(&word)
        });
        let array = element
            .then_ignore(punct(";"))
            .then(expression())
            .delimited_by(punct("["), punct("]"))
            .map(|(element, length)| Type::Array(Box::new(element), length));
        type_name.map(Type::Named).or(array).labelled(TYPE)
    })
    .boxed()
}

fn broken_expression(span: Span) -> Expr {
    Expr { kind: ExprKind::Broken, span }
}

/// Parses an expression that ends its statement. If it is broken, skips to the statement's end.
pub(super) fn final_expression<'t>() -> BoxedRule<'t, Expr> {
    let recovery = skip_rest_of_statement().map(broken_expression);
    expression().then_ignore(at_statement_end()).recover_with(via_parser(recovery)).boxed()
}

/// Parses an expression that a block follows. If it is broken, skips to the block.
fn expression_before_block<'t>() -> BoxedRule<'t, Expr> {
    let recovery = skip_to_block().map(broken_expression);
    expression().then_ignore(at_block()).recover_with(via_parser(recovery)).boxed()
}

/// Parses a statement that can have a block. Its span is that of its keyword.
fn compound_statement<'t>(block: impl Rule<'t, Block>) -> BoxedRule<'t, Statement> {
    use StatementKind::{For, ForEach, Hold, Loop, Repeat, While};
    let value_and_block = expression_before_block().then(block.clone());
    let range_end = punct("..").ignore_then(expression()).or_not();
    let for_header = header(group((name().then_ignore(keyword("in")), expression(), range_end)));
    let for_loop = for_header.then(block.clone()).map(|(header, body)| match header {
        Some((counter, start, Some(end))) => For(Some((counter, start, end)), body),
        Some((name, entities, None)) => ForEach(name, entities, body),
        None => For(None, body),
    });
    let optional_block = block.clone().or(at_statement_end().map(|()| Block::new()));
    let hold = keyword("while").ignore_then(expression()).then(optional_block);
    choice((
        tree_node(block.clone()),
        keyword("if").then(if_branches(block.clone())),
        keyword("repeat").then(value_and_block.clone().map(|(count, body)| Repeat(count, body))),
        keyword("for").then(for_loop),
        keyword("while").then(value_and_block.map(|(condition, body)| While(condition, body))),
        keyword("loop").then(block.map(Loop)),
        keyword("hold").then(hold.map(|(condition, body)| Hold(condition, body))),
    ))
    .map(|(span, kind)| Statement { kind, span })
    .boxed()
}

/// Parses a behaviour tree's node, and gives the span of its keyword. Those keywords are not
/// reserved, so without a block after them they are ordinary names.
fn tree_node<'t>(block: impl Rule<'t, Block>) -> impl Rule<'t, (Span, StatementKind)> {
    let without_value =
        ident_if(|word| NODES_WITHOUT_VALUE.contains(&word)).map(|keyword| (keyword, None));
    let with_value = ident_if(|word| NODES_WITH_VALUE.contains(&word)).then(expression().map(Some));
    let header = without_value.or(with_value).then_ignore(at_block()).labelled(SILENT);
    header.then(block).map(|((keyword, value), body)| {
        (keyword.span, StatementKind::TreeNode(keyword, value, body))
    })
}

/// Parses all that follows an `if`, with each `else if` and any `else`.
fn if_branches<'t>(block: impl Rule<'t, Block>) -> impl Rule<'t, StatementKind> {
    let bound_name = keyword("let").labelled(SILENT).ignore_then(name()).then_ignore(punct("="));
    let recovery = record_skipped(skip_to_block())
        .map(|span| Condition { bound_name: None, value: broken_expression(span) });
    let condition = bound_name
        .or_not()
        .then(expression_before_block())
        .map(|(bound_name, value)| Condition { bound_name, value })
        .recover_with(via_parser(recovery));

    let else_keyword = keyword("else").labelled(SILENT);
    let branch = condition.then(block.clone());
    let branches = branch.separated_by(else_keyword.then(keyword("if"))).at_least(1).collect();
    let else_block = else_keyword.ignore_then(block).or_not().map(Option::unwrap_or_default);
    branches
        .then(else_block)
        .map(|(branches, else_block)| StatementKind::If { branches, else_block })
}

/// Parses a statement that cannot have a block.
fn simple_statement<'t>() -> BoxedRule<'t, Statement> {
    use StatementKind::{At, Break, Continue, Goto, Let, Pass, Play, Return, Wait};
    let start_frame = keyword("from").labelled(SILENT).ignore_then(expression()).or_not();
    let play = expression().then(start_frame).map(|(subaction, frame)| Play(subaction, frame));
    choice((
        keyword("let").ignored().or(misplaced_member_keyword()).ignore_then(binding()).map(Let),
        keyword("break").map(|_| Break),
        keyword("continue").map(|_| Continue),
        keyword("return").ignore_then(expression().or_not()).map(Return),
        keyword("wait").ignore_then(final_expression()).map(Wait),
        keyword("at").ignore_then(final_expression()).map(At),
        keyword("play").ignore_then(play),
        keyword("pass").ignore_then(final_expression()).map(Pass),
        keyword("goto").ignore_then(final_expression()).map(Goto),
        expression_or_assignment(),
    ))
    .map_with(|kind, extra| Statement { kind, span: extra.span() })
    .then_ignore(at_statement_end())
    .boxed()
}

/// Accepts `var` or `flag` in place of `let`, and reports it.
fn misplaced_member_keyword<'t>() -> impl Rule<'t, ()> {
    select! { Token::Ident(word @ ("var" | "flag")) = extra => (word, extra.span()) }
        .labelled(STATEMENT)
        .validate(|(word, span), _, emitter| {
            let message = format!("`{word}` cannot stand in a block");
            let hint =
                format!("write `let` for a local value, or move this `{word}` out to the entity");
            let error = Diagnostic::new(Code::Misplaced, span, message).hint(hint);
            emitter.emit(Rich::custom(span, error));
        })
}

fn expression_or_assignment<'t>() -> impl Rule<'t, StatementKind> {
    let operator = select! {
        Token::Punct("=") => None,
        Token::Punct("+=") => Some(Operator::Add),
        Token::Punct("-=") => Some(Operator::Subtract),
        Token::Punct("*=") => Some(Operator::Multiply),
        Token::Punct("/=") => Some(Operator::Divide),
    };
    let assignment = operator.labelled(SILENT).then(final_expression());
    expression().then(assignment.or_not()).map(|(first, assignment)| match assignment {
        Some((operator, value)) => StatementKind::Assign { target: first, operator, value },
        None => StatementKind::Expr(first),
    })
}
