//! What there is to say about a name: for hovering, completion, signatures and the reference.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Uri};
use passframe_runtime::builtins::{Access, Builtin, BuiltinClass, ENGINE_FIELDS};

use super::{Analysis, declarations};
use crate::Library;
use crate::diagnostic::wording::pluralize;
use crate::model::*;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolCategory {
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
    pub category: SymbolCategory,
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
    let shared = declarations(model).filter(|target| !matches!(target, Definition::Value(NamedValue::Field(id)) if model[*id].owner.action.is_some()));
    let mut all: Vec<_> = shared
        .filter_map(|target| {
            Some((model.declaration_spans(&target)?.latest, describe(model, &target)))
        })
        .collect();
    all.sort_by_key(|each| each.0);
    all.into_iter()
        .map(|(span, symbol)| (&model.sources.file(span.file).name[..], symbol))
        .collect()
}

/// The `///` lines above a declaration, or else a comment after it.
fn comment(model: &Model, name: Span) -> String {
    let file = model.sources.file(name.file);
    let line = file.line_number(name.start);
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
        BuiltinClass::Query => "",
        BuiltinClass::Lasting => "\n\n*Lasting:* it applies in a skipped frame too.",
        BuiltinClass::Once => "\n\n*Once:* it is dropped in a skipped frame.",
    };
    Symbol {
        name: builtin.name.into(),
        category: if builtin.is_property {
            SymbolCategory::Variable
        } else {
            SymbolCategory::Function
        },
        signature: builtin.to_string(),
        doc: format!("{}{class}", builtin.doc),
        parameters: builtin
            .parameters
            .iter()
            .map(|each| (builtin.format_parameter(each), each.doc.into()))
            .collect(),
    }
}

pub(super) fn describe(model: &Model, target: &Definition) -> Symbol {
    let versions = model.declaration_spans(target);
    let (name, rest) = versions
        .map_or(("", ""), |at| (model.sources.text(at.latest), rest_of_line(model, at.latest)));
    let plain = |sort, name: &str, signature: String, doc: &str| Symbol {
        name: name.into(),
        category: sort,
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
        let doc = comments
            .take(if sort == SymbolCategory::Subaction { 1 } else { 2 })
            .find(|doc| !doc.is_empty());
        plain(sort, name, signature, &doc.unwrap_or_default())
    };
    let with_value = |word: &str, ty: &Ty| {
        let value =
            rest.split_once('=').map(|parts| format!(" ={}", parts.1)).filter(|_| !word.is_empty());
        format!("{word}{name}: {}{}", model.format_type(ty), value.unwrap_or_default())
    };
    let callable = |sort, word: &str, signature: Option<&Signature>| {
        let each = signature.iter().flat_map(|signature| &signature.parameters);
        let each = each.map(|Parameter { name, ty, default }| {
            format!(
                "{}: {}{}",
                name.text,
                model.format_type(ty),
                if default.is_some() { " = …" } else { "" }
            )
        });
        let parameters: Vec<_> = each.collect();
        let list = Some(format!("({})", parameters.join(", ")))
            .filter(|_| sort == SymbolCategory::Function || !parameters.is_empty());
        let result = signature
            .filter(|signature| signature.result != Ty::Void)
            .map(|signature| format!(" -> {}", model.format_type(&signature.result)));
        let signature =
            format!("{word} {name}{}{}", list.unwrap_or_default(), result.unwrap_or_default());
        Symbol {
            parameters: parameters.into_iter().map(|label| (label, String::new())).collect(),
            ..declared(sort, signature)
        }
    };
    match *target {
        Definition::Local(_, ref ty) => plain(SymbolCategory::Local, name, with_value("", ty), ""),
        Definition::Parameter(_, ref ty) => {
            plain(SymbolCategory::Parameter, name, with_value("", ty), "")
        }
        Definition::Value(NamedValue::Constant(id)) => {
            declared(SymbolCategory::Constant, with_value("const ", &model[id].ty))
        }
        Definition::Value(NamedValue::Field(id)) => {
            let word = match model[id].access {
                Access::Flag => "flag ",
                Access::Var => "var ",
                Access::ReadOnly => "",
            };
            match ENGINE_FIELDS
                .iter()
                .find(|field| versions.is_none() && field.name == model[id].name)
            {
                Some(field) => {
                    plain(SymbolCategory::Variable, field.name, format!("{word}{field}"), field.doc)
                }
                None => declared(SymbolCategory::Variable, with_value(word, &model[id].ty)),
            }
        }
        Definition::Function(id) => {
            callable(SymbolCategory::Function, "fn", model[id].signature.as_deref())
        }
        Definition::Action(id) => {
            callable(SymbolCategory::Action, "action", model[id].signature.as_deref())
        }
        Definition::Subaction(id) => {
            let length = model
                .subaction_length(model[id].entity, id)
                .map(|frames| format!(" // {}", pluralize(frames as usize, "frame")));
            declared(
                SymbolCategory::Subaction,
                format!("subaction {name}{rest}{}", length.unwrap_or_default()),
            )
        }
        Definition::Type(NamedType::Entity(_)) => {
            declared(SymbolCategory::Type, format!("entity {name}{rest}"))
        }
        Definition::Type(NamedType::Enum(_)) => {
            declared(SymbolCategory::Type, format!("enum {name}"))
        }
        Definition::Rig(_) => declared(SymbolCategory::Type, format!("rig {name}{rest}")),
        Definition::EnumMember(id, _) => {
            declared(SymbolCategory::Name, format!("{}.{name}", model[id].name.text))
        }
        Definition::Asset(sort, ref name, _) => Symbol {
            name: name.clone(),
            ..declared(SymbolCategory::Name, format!("{} {name}{rest}", sort.name()))
        },
        Definition::Builtin(builtin) => of_builtin(builtin),
        Definition::BuiltinParameter(builtin, parameter) => plain(
            SymbolCategory::Parameter,
            parameter.name,
            builtin.format_parameter(parameter),
            parameter.doc,
        ),
        Definition::Hook(hook) => {
            let details: Vec<_> = hook.details().map(|detail| detail.0).collect();
            let details = Some(format!("({})", details.join(", "))).filter(|_| !details.is_empty());
            plain(
                SymbolCategory::Hook,
                hook.name(),
                format!("on {}{}", hook.name(), details.unwrap_or_default()),
                hook.doc(),
            )
        }
        Definition::Button(button) => {
            plain(SymbolCategory::Name, button.name(), format!("{}: button", button.name()), "")
        }
        Definition::Setting(ref name) => plain(SymbolCategory::Parameter, name, name.clone(), ""),
        Definition::Keyword(word) => {
            plain(SymbolCategory::Keyword, word, String::new(), keyword(word).unwrap_or_default())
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
            Some(NameRef { span, definition: target }) => {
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
