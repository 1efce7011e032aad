//! Entities and their members, rigs, and whatever else stands at the top of a file.

use chumsky::prelude::*;

use super::explain::{ACTION_PART, ITEM, LIST, MEMBER, SILENT, TITLE};
use super::expression::{arguments, expression, literal};
use super::statement::{binding, block, last_value, written_type};
use super::*;
use crate::diagnostic::Code;
use crate::syntax::ast::*;
use crate::syntax::lex::unquote;

fn base<'t>() -> impl Parses<'t, Option<Name>> {
    sign(":").ignore_then(name()).or_not()
}

fn parameters<'t>() -> Rule<'t, Vec<Parameter>> {
    let ty = sign(":").ignore_then(written_type()).or_not();
    let parameter = name().then(ty).then(sign("=").ignore_then(expression()).or_not());
    in_parentheses(parameter.map(|((name, ty), default)| Parameter { name, ty, default }))
}

fn function<'t>(block: Rule<'t, Block>) -> Rule<'t, Function> {
    let signature = parameters().then(sign("->").ignore_then(written_type()).or_not());
    let function = keyword("fn").ignore_then(name()).then(header(signature)).then(block);
    function.map(|((name, signature), body)| Function { name, signature, body }).boxed()
}

fn hook<'t>(block: Rule<'t, Block>) -> Rule<'t, MemberKind> {
    let details = header(in_parentheses(name()).or_not()).map(|d| d.flatten().unwrap_or_default());
    let hook = keyword("on").ignore_then(name()).then(details).then(block);
    hook.map(|((name, details), body)| MemberKind::Hook(Hook { name, details, body })).boxed()
}

fn test<'t>(block: Rule<'t, Block>) -> Rule<'t, MemberKind> {
    let title = select! { Token::Str(quoted) = e => Name { text: unquote(quoted).unwrap_or_default(), span: e.span() } };
    let test = title
        .labelled(TITLE)
        .then(block.clone())
        .map(|(title, body)| MemberKind::Test(title, body));
    keyword("test")
        .ignore_then(test.or(function(block).labelled(SILENT).map(MemberKind::TestFunction)))
        .boxed()
}

fn member<'t>(kind: impl Parses<'t, MemberKind>, label: &'static str) -> impl Parses<'t, Member> {
    let member = keyword("override").or_not().then(kind.labelled(label));
    member.map(|(overrides, kind)| Member { override_span: overrides, kind }).labelled(label)
}

/// Statements that stand where a block of them belongs. A run of them is one mistake.
fn loose_statements<'t, T: 't>(error: fn(Span) -> Diagnostic) -> Rule<'t, Option<T>> {
    const KEYWORDS: [&str; 11] =
        ["wait", "at", "hold", "play", "pass", "goto", "let", "if", "repeat", "for", "loop"];
    let signs = one_of(["(", "=", "+=", "-=", "."].map(Token::Punct)).labelled(SILENT);
    let start =
        one_of(KEYWORDS.map(Token::Ident)).to_span().or(name().to_span().then_ignore(signs));
    let statement =
        start.labelled(SILENT).then_ignore(rest_of_statement()).then_ignore(separators());
    let run = statement.clone().then_ignore(statement.repeated());
    run.validate(move |span, _, emitter| emitter.emit(Rich::custom(span, error(span))))
        .map(|()| None)
        .boxed()
}

/// The parts of an action or a subaction.
fn parts<'t, T: 't>(part: impl Parses<'t, T>, loose: fn(Span) -> Diagnostic) -> Rule<'t, Vec<T>> {
    let skip = unsure(broken_statement()).map(|_| None);
    in_braces(lines(part.map(Some).or(loose_statements(loose)).recover_with(via_parser(skip))))
}

fn action<'t>(block: Rule<'t, Block>) -> Rule<'t, Action> {
    let part = choice((
        keyword("var").ignore_then(binding()).map(MemberKind::Var),
        hook(block.clone()),
        name().then(block).map(|(name, body)| MemberKind::Block(name, body)),
    ));
    let parts = parts(member(part, ACTION_PART), |span| {
        Diagnostic::new(Code::Misplaced, span, "an action's statements belong in its blocks")
            .hint("put them in `enter { … }` to run once, or in `step { … }` to run on every tick")
    });
    let parameters = header(parameters().or_not().map(Option::unwrap_or_default));
    let action = keyword("action").ignore_then(name()).then(parameters).then(parts);
    action.map(|((name, parameters), members)| Action { name, parameters, members }).boxed()
}

fn subaction<'t>(block: Rule<'t, Block>) -> Rule<'t, Subaction> {
    let lists = parts(name().then(block).labelled(LIST), |span| {
        Diagnostic::new(Code::Misplaced, span, "a subaction's statements belong in a list")
            .hint("put them inside `main { … }`")
    });
    let settings = arguments(expression()).or_not().map(Option::unwrap_or_default);
    let subaction = keyword("subaction").ignore_then(name()).then(header(base().then(settings)));
    subaction.then(lists).map(|((name, header), lists)| Subaction { name, header, lists }).boxed()
}

fn entity_body<'t>(block: Rule<'t, Block>) -> Rule<'t, Vec<Member>> {
    let setting = name().then_ignore(sign("=")).then(last_value());
    let kind = choice((
        keyword("const").ignore_then(binding()).map(MemberKind::Const),
        keyword("var").ignore_then(binding()).map(MemberKind::Var),
        keyword("flag").ignore_then(binding()).map(MemberKind::Flag),
        function(block.clone()).map(MemberKind::Function),
        action(block.clone()).map(MemberKind::Action),
        subaction(block.clone()).map(MemberKind::Subaction),
        test(block.clone()),
        hook(block),
        setting.map(|(name, value)| MemberKind::Setting(name, value)),
    ));
    in_braces(declarations(member(kind, MEMBER)))
}

/// A rig or a particle, by its first word.
fn drawing<'t>(word: &'static str) -> Rule<'t, RigNode> {
    let node = recursive(|node| {
        let label = literal().or(name().map(|name| ExprKind::Name(name.text))).labelled(SILENT);
        let label = label.map_with(|kind, extra| Expr { kind, span: extra.span() });
        let arguments = arguments(expression()).or_not().map(Option::unwrap_or_default);
        let value = sign("=").labelled(SILENT).ignore_then(expression()).or_not();
        let children = in_braces(declarations(node)).or(statement_end().map(|()| Vec::new()));
        group((name(), label.or_not(), base(), arguments, value, children)).map(
            |(word, label, base, arguments, value, children)| RigNode {
                first_word: word,
                label,
                base,
                arguments,
                value,
                children,
            },
        )
    });
    keyword(word).rewind().ignore_then(node).boxed()
}

fn enumeration<'t>() -> Rule<'t, Item> {
    let members = declarations(name().then_ignore(sign(",").ignored().or(statement_end())));
    let enumeration = keyword("enum").ignore_then(name()).then(in_braces(members));
    enumeration.map(|(name, members)| Item::Enum { name, members }).boxed()
}

pub(super) fn file<'t>() -> Rule<'t, Vec<Item>> {
    let block = block();
    let entity = name().then(header(base())).then(entity_body(block.clone()));
    let entity = entity.map(|((name, base), members)| Entity { name, base, members }).boxed();
    // `rig` is not reserved, so `extend rig {` continues an entity of that name.
    let named_rig =
        keyword("rig").then(name()).labelled(SILENT).rewind().ignore_then(drawing("rig"));
    let item = choice((
        keyword("entity").ignore_then(entity.clone()).map(Item::Entity),
        keyword("extend").ignore_then(named_rig).map(Item::ExtendRig),
        keyword("extend").ignore_then(entity).map(Item::ExtendEntity),
        keyword("const").ignore_then(binding()).map(Item::Const),
        function(block).map(Item::Function),
        enumeration(),
        drawing("rig").map(Item::Rig),
        drawing("particle").map(Item::Particle),
    ));
    declarations(item.labelled(ITEM))
}
