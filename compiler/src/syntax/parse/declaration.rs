//! The grammar of declarations: a file's top-level items, entities and their members, and rigs.

use chumsky::prelude::*;

use super::combinators::{
    at_statement_end, declarations, entries, header, in_braces, keyword, name, optional_base,
    parenthesized_list, punct, record_skipped, separators, skip_rest_of_statement, skip_statement,
};
use super::expression::{arguments, expression, literal};
use super::labels::{ACTION_MEMBER, IMPORT_TARGET, ITEM, LIST, MEMBER, SILENT, TEST_TITLE};
use super::statement::{binding, block, final_expression, type_annotation};
use super::{BoxedRule, Rule};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{
    Action, Binding, Block, Command, CommandStep, Entity, Expr, ExprKind, Function, Hook, Import,
    Item, Member, MemberKind, Name, Parameter, RigNode, Subaction,
};
use crate::syntax::lex::{Token, path_in_quotes, unquote};

/// Parses a whole file.
pub(super) fn file<'t>() -> BoxedRule<'t, Vec<Item>> {
    let block = block();
    let entity = entity(block.clone());
    // `rig` is not reserved, so `extend rig {` extends an entity of that name.
    let at_named_rig = keyword("rig").then(name()).labelled(SILENT).rewind();
    let extended_rig = at_named_rig.ignore_then(rig_declaration("rig"));
    let item = choice((
        keyword("entity").ignore_then(entity.clone()).map(Item::Entity),
        keyword("extend").ignore_then(extended_rig).map(Item::ExtendRig),
        keyword("extend").ignore_then(entity).map(Item::ExtendEntity),
        keyword("const").ignore_then(binding()).map(Item::Const),
        command_or_preset().map(Item::Const),
        import().map(Item::Import),
        function(block).map(Item::Function),
        enumeration(),
        rig_declaration("rig").map(Item::Rig),
        rig_declaration("particle").map(Item::Particle),
    ));
    declarations(item.labelled(ITEM))
}

/// Parses `Name: Base { members }`, which follows `entity` or `extend`.
fn entity<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, Entity> {
    let setting = name().then_ignore(punct("=")).then(final_expression());
    let kind = choice((
        keyword("const").ignore_then(binding()).map(MemberKind::Const),
        command_or_preset().map(MemberKind::Const),
        keyword("var").ignore_then(binding()).map(MemberKind::Var),
        keyword("flag").ignore_then(binding()).map(MemberKind::Flag),
        function(block.clone()).map(MemberKind::Function),
        action(block.clone()).map(MemberKind::Action),
        subaction(block.clone()).map(MemberKind::Subaction),
        test(block.clone()),
        hook(block),
        setting.map(|(name, value)| MemberKind::Setting(name, value)),
    ));
    let members = in_braces(declarations(member(kind, MEMBER)));
    group((name(), header(optional_base()), members))
        .map(|(name, base, members)| Entity { name, base, members })
        .boxed()
}

/// Parses `import name` or `import "path"`.
fn import<'t>() -> BoxedRule<'t, Import> {
    let path = select! { Token::Str(quoted) => path_in_quotes(quoted).to_owned() }.map_with(
        |text, extra| Import { target: Name { text, span: extra.span() }, is_path: true },
    );
    let bundled = name().map(|target| Import { target, is_path: false });
    let target = path.or(bundled).labelled(IMPORT_TARGET);
    keyword("import").ignore_then(target).then_ignore(at_statement_end()).boxed()
}

/// Parses `command name(settings) = steps` or `preset name(arguments)`, each as a constant.
fn command_or_preset<'t>() -> BoxedRule<'t, Binding> {
    let charge = keyword("for").labelled(SILENT).ignore_then(expression()).or_not();
    let step = expression().then(charge).map(|(inputs, charge)| CommandStep { inputs, charge });
    let steps = step.separated_by(punct(",")).at_least(1).collect();
    let settings = arguments(expression()).or_not().map(Option::unwrap_or_default);
    let command = keyword("command")
        .ignore_then(group((name(), settings, punct("=").ignore_then(steps))))
        .map(|(name, settings, steps)| {
            (name.clone(), ExprKind::Command(Box::new(Command { name, settings, steps })))
        });
    let preset = keyword("preset")
        .ignore_then(name().then(arguments(expression())))
        .map(|(name, arguments)| (name.clone(), ExprKind::Preset(name, arguments)));
    command
        .or(preset)
        .map_with(|(name, kind), extra| Binding {
            name,
            ty: None,
            value: Expr { kind, span: extra.span() },
        })
        .then_ignore(at_statement_end())
        .boxed()
}

/// Parses a member, with an optional `override` before it.
fn member<'t>(kind: impl Rule<'t, MemberKind>, label: &'static str) -> impl Rule<'t, Member> {
    keyword("override")
        .or_not()
        .then(kind.labelled(label))
        .map(|(override_span, kind)| Member { override_span, kind })
        .labelled(label)
}

/// Parses `(name: type = default, …)`.
fn parameters<'t>() -> BoxedRule<'t, Vec<Parameter>> {
    let ty = punct(":").ignore_then(type_annotation()).or_not();
    let default = punct("=").ignore_then(expression()).or_not();
    let parameter = group((name(), ty, default));
    parenthesized_list(parameter.map(|(name, ty, default)| Parameter { name, ty, default }))
}

fn function<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, Function> {
    let return_type = punct("->").ignore_then(type_annotation()).or_not();
    let signature = header(parameters().then(return_type));
    keyword("fn")
        .ignore_then(group((name(), signature, block)))
        .map(|(name, signature, body)| Function { name, signature, body })
        .boxed()
}

fn hook<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, MemberKind> {
    let details = header(parenthesized_list(name()).or_not())
        .map(|details| details.flatten().unwrap_or_default());
    keyword("on")
        .ignore_then(group((name(), details, block)))
        .map(|(name, details, body)| MemberKind::Hook(Hook { name, details, body }))
        .boxed()
}

/// Parses `test "title" { … }` or `test fn …`.
fn test<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, MemberKind> {
    let title = select! { Token::Str(quoted) => unquote(quoted).unwrap_or_default() }
        .map_with(|text, extra| Name { text, span: extra.span() })
        .labelled(TEST_TITLE);
    let test_case = title.then(block.clone()).map(|(title, body)| MemberKind::Test(title, body));
    let test_function = function(block).labelled(SILENT).map(MemberKind::TestFunction);
    keyword("test").ignore_then(test_case.or(test_function)).boxed()
}

fn action<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, Action> {
    let kind = choice((
        keyword("var").ignore_then(binding()).map(MemberKind::Var),
        hook(block.clone()),
        name().then(block).map(|(name, body)| MemberKind::Block(name, body)),
    ));
    let members = body_without_statements(member(kind, ACTION_MEMBER), |span| {
        Diagnostic::new(Code::Misplaced, span, "an action's statements belong in its blocks")
            .hint("put them in `enter { … }` to run once, or in `step { … }` to run on every tick")
    });
    let parameters = header(parameters().or_not().map(Option::unwrap_or_default));
    keyword("action")
        .ignore_then(group((name(), parameters, members)))
        .map(|(name, parameters, members)| Action { name, parameters, members })
        .boxed()
}

fn subaction<'t>(block: BoxedRule<'t, Block>) -> BoxedRule<'t, Subaction> {
    let lists = body_without_statements(name().then(block).labelled(LIST), |span| {
        Diagnostic::new(Code::Misplaced, span, "a subaction's statements belong in a list")
            .hint("put them inside `main { … }`")
    });
    let settings = arguments(expression()).or_not().map(Option::unwrap_or_default);
    keyword("subaction")
        .ignore_then(group((name(), header(optional_base().then(settings)), lists)))
        .map(|(name, header, lists)| Subaction { name, header, lists })
        .boxed()
}

/// Parses the `{ … }` of an action or a subaction. Statements written directly in it are skipped,
/// and reported with `misplaced_error`.
fn body_without_statements<'t, T: 't>(
    entry: impl Rule<'t, T>,
    misplaced_error: fn(Span) -> Diagnostic,
) -> BoxedRule<'t, Vec<T>> {
    let misplaced = misplaced_statements(misplaced_error).map(|()| None);
    let recovery = record_skipped(skip_statement()).map(|_| None);
    in_braces(entries(entry.map(Some).or(misplaced).recover_with(via_parser(recovery))))
}

/// Skips a run of statements, and reports one error at the start of the first.
fn misplaced_statements<'t>(error: fn(Span) -> Diagnostic) -> BoxedRule<'t, ()> {
    const STATEMENT_KEYWORDS: [&str; 11] =
        ["wait", "at", "hold", "play", "pass", "goto", "let", "if", "repeat", "for", "loop"];
    let keyword_start = one_of(STATEMENT_KEYWORDS.map(Token::Ident)).to_span();
    let call_or_assignment = one_of(["(", "=", "+=", "-=", "."].map(Token::Punct)).labelled(SILENT);
    let name_start = name().to_span().then_ignore(call_or_assignment);
    let statement = keyword_start
        .or(name_start)
        .labelled(SILENT)
        .then_ignore(skip_rest_of_statement())
        .then_ignore(separators());
    statement
        .clone()
        .then_ignore(statement.repeated())
        .validate(move |span, _, emitter| emitter.emit(Rich::custom(span, error(span))))
        .boxed()
}

/// Parses `enum Name { A, B }`. A newline can separate members as well as a comma.
fn enumeration<'t>() -> BoxedRule<'t, Item> {
    let member = name().then_ignore(punct(",").ignored().or(at_statement_end()));
    keyword("enum")
        .ignore_then(name())
        .then(in_braces(declarations(member)))
        .map(|(name, members)| Item::Enum { name, members })
        .boxed()
}

/// Parses a rig or a particle: a node with the given first word.
fn rig_declaration<'t>(first_word: &'static str) -> BoxedRule<'t, RigNode> {
    keyword(first_word).rewind().ignore_then(recursive(rig_node)).boxed()
}

/// Parses `first_word label: base(arguments) = value { children }`.
fn rig_node<'t>(child: impl Rule<'t, RigNode>) -> impl Rule<'t, RigNode> {
    let label = literal()
        .or(name().map(|name| ExprKind::Name(name.text)))
        .labelled(SILENT)
        .map_with(|kind, extra| Expr { kind, span: extra.span() });
    let arguments = arguments(expression()).map_with(|arguments, extra| (arguments, extra.span()));
    let value = punct("=").labelled(SILENT).ignore_then(expression());
    let children = in_braces(declarations(child))
        .map_with(|children, extra| Some((children, extra.span())))
        .or(at_statement_end().map(|()| None));
    group((name(), label.or_not(), optional_base(), arguments.or_not(), value.or_not(), children))
        .map(|(first_word, label, base, arguments, value, children)| {
            let (arguments, parentheses) = arguments.unzip();
            let (children, braces) = children.unzip();
            RigNode {
                first_word,
                label,
                base,
                arguments: arguments.unwrap_or_default(),
                parentheses,
                value,
                children: children.unwrap_or_default(),
                braces,
            }
        })
}
