//! What there is to say about a name: for hovering, completion, signatures and the reference.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Uri};
use passframe_runtime::builtins::{Access, Builtin, Class, FIELDS};

use super::{Analysis, declarations};
use crate::Library;
use crate::diagnostic::wording::count;
use crate::model::*;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Parameter,
    Local,
    /// A button, a bone, a sound, an enum's member and their like.
    Name,
    Variable,
    Constant,
    Function,
    Action,
    Subaction,
    Hook,
    Type,
    Keyword,
}

pub struct Symbol {
    pub name: String,
    pub sort: Sort,
    /// As a declaration of it would read.
    pub signature: String,
    /// Markdown.
    pub doc: String,
    /// Each as the signature has it, with its own doc.
    pub(super) parameters: Vec<(String, String)>,
}

/// Each declaration of the library, in the order written, with the name of its file.
pub fn library_symbols(library: &Library) -> Vec<(&str, Symbol)> {
    let model = &library.model;
    let shared = declarations(model).filter(|target| !matches!(target, Target::Value(Value::Field(id)) if model[*id].owner.action.is_some()));
    let mut all: Vec<_> = shared
        .filter_map(|target| Some((model.versions(&target)?.latest, describe(model, &target))))
        .collect();
    all.sort_by_key(|each| each.0);
    all.into_iter()
        .map(|(span, symbol)| (&model.sources.file(span.file).name[..], symbol))
        .collect()
}

/// The `///` lines above a declaration, or else a comment after it.
fn comment(model: &Model, name: Span) -> String {
    let file = model.sources.file(name.file);
    let line = file.line(name.start);
    let above = (1..line).rev().map_while(|line| file.line_text(line).trim().strip_prefix("///"));
    let mut lines: Vec<_> = above.map(str::trim).collect();
    lines.reverse();
    if lines.is_empty() {
        lines.extend(file.line_text(line).split_once(" // ").map(|parts| parts.1));
    }
    if file.line_up_to(name.start).contains(['{', '(']) { String::new() } else { lines.join("\n") }
}

/// What follows a declaration's name on its line, up to any block.
fn rest_of_line(model: &Model, name: Span) -> &str {
    let rest = &model.sources.file(name.file).text[name.end..];
    let line = rest.split(['\r', '\n', '{', '}']).next().unwrap_or_default();
    line.split("//").next().unwrap_or_default().trim_end()
}

fn of_builtin(builtin: &Builtin) -> Symbol {
    let class = match builtin.class {
        Class::Query => "",
        Class::Lasting => "\n\n*Lasting:* it applies in a skipped frame too.",
        Class::Once => "\n\n*Once:* it is dropped in a skipped frame.",
    };
    Symbol {
        name: builtin.name.into(),
        sort: if builtin.property { Sort::Variable } else { Sort::Function },
        signature: builtin.to_string(),
        doc: format!("{}{class}", builtin.doc),
        parameters: builtin
            .parameters
            .iter()
            .map(|each| (builtin.spell(each), each.doc.into()))
            .collect(),
    }
}

pub(super) fn describe(model: &Model, target: &Target) -> Symbol {
    let versions = model.versions(target);
    let (name, rest) = versions
        .map_or(("", ""), |at| (model.sources.text(at.latest), rest_of_line(model, at.latest)));
    let plain = |sort, name: &str, signature: String, doc: &str| Symbol {
        name: name.into(),
        sort,
        signature,
        doc: doc.into(),
        parameters: Vec::new(),
    };
    let declared = |sort, signature: String| {
        let comments = versions
            .into_iter()
            .flat_map(|at| [at.latest, at.original])
            .map(|at| comment(model, at));
        // What was said of a move that has been replaced is no longer true.
        let doc =
            comments.take(if sort == Sort::Subaction { 1 } else { 2 }).find(|doc| !doc.is_empty());
        plain(sort, name, signature, &doc.unwrap_or_default())
    };
    let with_value = |word: &str, ty: &Ty| {
        let value =
            rest.split_once('=').map(|parts| format!(" ={}", parts.1)).filter(|_| !word.is_empty());
        format!("{word}{name}: {}{}", model.spell(ty), value.unwrap_or_default())
    };
    let callable = |sort, word: &str, signature: Option<&Signature>| {
        let each = signature.iter().flat_map(|signature| &signature.parameters);
        let each = each.map(|Parameter { name, ty, default }| {
            format!(
                "{}: {}{}",
                name.text,
                model.spell(ty),
                if default.is_some() { " = …" } else { "" }
            )
        });
        let parameters: Vec<_> = each.collect();
        let list = Some(format!("({})", parameters.join(", ")))
            .filter(|_| sort == Sort::Function || !parameters.is_empty());
        let result = signature
            .filter(|signature| signature.result != Ty::Nothing)
            .map(|signature| format!(" -> {}", model.spell(&signature.result)));
        let signature =
            format!("{word} {name}{}{}", list.unwrap_or_default(), result.unwrap_or_default());
        Symbol {
            parameters: parameters.into_iter().map(|label| (label, String::new())).collect(),
            ..declared(sort, signature)
        }
    };
    match *target {
        Target::Local(_, ref ty) => plain(Sort::Local, name, with_value("", ty), ""),
        Target::Parameter(_, ref ty) => plain(Sort::Parameter, name, with_value("", ty), ""),
        Target::Value(Value::Constant(id)) => {
            declared(Sort::Constant, with_value("const ", &model[id].ty))
        }
        Target::Value(Value::Field(id)) => {
            let word = match model[id].access {
                Access::Flag => "flag ",
                Access::Var => "var ",
                Access::ReadOnly => "",
            };
            match FIELDS.iter().find(|field| versions.is_none() && field.name == model[id].name) {
                Some(field) => {
                    plain(Sort::Variable, field.name, format!("{word}{field}"), field.doc)
                }
                None => declared(Sort::Variable, with_value(word, &model[id].ty)),
            }
        }
        Target::Function(id) => callable(Sort::Function, "fn", model[id].signature.as_deref()),
        Target::Action(id) => callable(Sort::Action, "action", model[id].signature.as_deref()),
        Target::Subaction(id) => {
            let length = model
                .length(model[id].entity, id)
                .map(|frames| format!(" // {}", count(frames as usize, "frame")));
            declared(
                Sort::Subaction,
                format!("subaction {name}{rest}{}", length.unwrap_or_default()),
            )
        }
        Target::Type(NamedType::Entity(_)) => declared(Sort::Type, format!("entity {name}{rest}")),
        Target::Type(NamedType::Enum(_)) => declared(Sort::Type, format!("enum {name}")),
        Target::Rig(_) => declared(Sort::Type, format!("rig {name}{rest}")),
        Target::Member(id, _) => declared(Sort::Name, format!("{}.{name}", model[id].name.text)),
        Target::Art(sort, ref name, _) => Symbol {
            name: name.clone(),
            ..declared(Sort::Name, format!("{} {name}{rest}", sort.word()))
        },
        Target::Builtin(builtin) => of_builtin(builtin),
        Target::Argument(builtin, parameter) => {
            plain(Sort::Parameter, parameter.name, builtin.spell(parameter), parameter.doc)
        }
        Target::Hook(hook) => {
            let details: Vec<_> = hook.details().map(|detail| detail.0).collect();
            let details = Some(format!("({})", details.join(", "))).filter(|_| !details.is_empty());
            plain(
                Sort::Hook,
                hook.name(),
                format!("on {}{}", hook.name(), details.unwrap_or_default()),
                hook.doc(),
            )
        }
        Target::Button(button) => {
            plain(Sort::Name, button.name(), format!("{}: button", button.name()), "")
        }
        Target::Setting(ref name) => plain(Sort::Parameter, name, name.clone(), ""),
        Target::Keyword(word) => {
            plain(Sort::Keyword, word, String::new(), keyword(word).unwrap_or_default())
        }
    }
}

fn keyword(word: &str) -> Option<&'static str> {
    Some(match word {
        "at" => "Waits until a frame, counting from 1. What follows `at 5` happens on frame 5.",
        "wait" => {
            "Waits this many frames. At the start of a list, what follows `wait 4` happens on frame 5."
        }
        "hold" => {
            "`hold while c { … }` keeps the subaction on this frame for as long as `c` is true."
        }
        "play" => {
            "Starts a subaction afresh. Hitboxes, flags and all other lasting state are reset."
        }
        "pass" => {
            "Changes to another subaction on the same frame, with no event lost or fired twice."
        }
        "goto" => "Leaves this block at once, and changes action.",
        "flag" => {
            "A variable that falls back to its declared value on `play`, and when a subaction loops."
        }
        "var" => "A variable that lasts as long as its entity, or its action.",
        "override" => "Replaces what was inherited. `super()` runs what was replaced.",
        "action" => "A state: `enter` runs once, `step` on every tick, and `exit` as it is left.",
        "subaction" => "A move's timeline: lists of events that run side by side.",
        "tree" => "A behaviour tree. It runs on every tick of its action, after `step`.",
        "sequence" => "Runs each node in turn, and fails if one fails.",
        "selector" => "Runs the first node that does not fail. An earlier one interrupts a later.",
        "parallel" => "Runs all its nodes at once, until all have succeeded or one has failed.",
        "race" => "Runs all its nodes at once, until the first ends.",
        "always" => "Runs statements on every tick, and never ends.",
        "until" => "Runs statements on every tick, and succeeds once its condition is true.",
        "when" => "Fails, and interrupts its nodes, on any tick that its condition is false.",
        "cooldown" => "Fails for this many ticks after it last ran.",
        _ => return None,
    })
}

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

impl Analysis<'_> {
    pub fn hover(&self, uri: &Uri, position: Position) -> Option<Hover> {
        let point = self.point(uri, position)?;
        let (span, text) = match self.mention_at(point) {
            Some(Mention { span, target }) => {
                let Symbol { signature, doc, parameters, .. } = describe(&self.model, target);
                let documented = parameters.iter().filter(|parameter| !parameter.1.is_empty());
                let details: String =
                    documented.map(|(label, doc)| format!("\n- `{label}`: {doc}")).collect();
                (*span, format!("```moves\n{signature}\n```\n{doc}\n{details}"))
            }
            None => {
                let word = self.word_at(point)?;
                (word, keyword(self.model.sources.text(word))?.into())
            }
        };
        Some(Hover {
            contents: HoverContents::Markup(markdown(text.trim_end().into())),
            range: Some(self.range(span)),
        })
    }
}
