//! The signature and documentation of a definition, for hover, completion, signature help and the
//! generated reference.

use passframe_runtime::builtins::{Access, Builtin, BuiltinClass, ENGINE_FIELDS, Hook};

use super::all_definitions;
use crate::Library;
use crate::diagnostic::wording::pluralize;
use crate::model::{
    DeclarationSpans, Definition, Field, Model, NamedType, NamedValue, Parameter, Signature, Ty,
};
use crate::source::Span;

/// What kind of thing a symbol is. The order of the variants ranks completions, and indexes the
/// semantic token types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolCategory {
    Parameter,
    Local,
    /// A named value, such as a button, a bone, a sound or an enum's member.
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

/// A definition as it is shown to an author.
pub struct Symbol {
    pub name: String,
    pub category: SymbolCategory,
    /// The head of the symbol's declaration, such as `fn boost(speed: float)`.
    pub signature: String,
    /// The documentation, in Markdown.
    pub doc: String,
    pub(super) parameters: Vec<SymbolParameter>,
}

pub(super) struct SymbolParameter {
    /// The parameter exactly as it appears in the signature, such as `speed: float`.
    pub(super) label: String,
    pub(super) doc: String,
}

impl Symbol {
    fn new(category: SymbolCategory, name: &str, signature: String, doc: &str) -> Symbol {
        Symbol { name: name.into(), category, signature, doc: doc.into(), parameters: Vec::new() }
    }
}

/// Lists the library's declarations in source order, each with the name of its file. An action's
/// private variables are left out.
pub fn library_symbols(library: &Library) -> Vec<(&str, Symbol)> {
    let model = &library.model;
    let mut symbols = Vec::new();
    for definition in all_definitions(model) {
        if let Definition::Value(NamedValue::Field(id)) = definition
            && model[id].owner.action.is_some()
        {
            continue;
        }
        if let Some(spans) = model.declaration_spans(&definition) {
            symbols.push((spans.latest, describe(model, &definition)));
        }
    }
    symbols.sort_by_key(|&(span, _)| span);
    let file_name = |span: Span| model.sources.file(span.file).name.as_str();
    symbols.into_iter().map(|(span, symbol)| (file_name(span), symbol)).collect()
}

/// Works out how a definition is shown to an author.
pub(super) fn describe(model: &Model, definition: &Definition) -> Symbol {
    use SymbolCategory as Category;
    let declaration = Declaration::find(model, definition);
    let Declaration { name, after_name, .. } = declaration;
    match *definition {
        Definition::Local(_, ref ty) => {
            Symbol::new(Category::Local, name, declaration.typed_name(ty), "")
        }
        Definition::Parameter(_, ref ty) => {
            Symbol::new(Category::Parameter, name, declaration.typed_name(ty), "")
        }
        Definition::Value(NamedValue::Constant(id)) => {
            let text = match model[id].keyword {
                "const" => declaration.binding("const ", &model[id].ty),
                keyword => format!("{keyword} {name}{after_name}"),
            };
            declaration.symbol(Category::Constant, text)
        }
        Definition::Value(NamedValue::Field(id)) => declaration.field_symbol(&model[id]),
        Definition::Function(id) => {
            declaration.callable_symbol(Category::Function, "fn", model[id].signature.as_deref())
        }
        Definition::Action(id) => {
            declaration.callable_symbol(Category::Action, "action", model[id].signature.as_deref())
        }
        Definition::Subaction(id) => {
            let mut signature = format!("subaction {name}{after_name}");
            if let Some(frames) = model.subaction_length(model[id].entity, id) {
                signature += &format!(" // {}", pluralize(frames as usize, "frame"));
            }
            declaration.symbol(Category::Subaction, signature)
        }
        Definition::Type(NamedType::Entity(_)) => {
            declaration.symbol(Category::Type, format!("entity {name}{after_name}"))
        }
        Definition::Type(NamedType::Enum(_)) => {
            declaration.symbol(Category::Type, format!("enum {name}"))
        }
        Definition::Rig(_) => declaration.symbol(Category::Type, format!("rig {name}{after_name}")),
        Definition::EnumMember(id, _) => {
            declaration.symbol(Category::Name, format!("{}.{name}", model[id].name.text))
        }
        Definition::Asset(kind, ref name, _) => {
            let signature = format!("{} {name}{after_name}", kind.name());
            Symbol { name: name.clone(), ..declaration.symbol(Category::Name, signature) }
        }
        Definition::Builtin(builtin) => builtin_symbol(builtin),
        Definition::BuiltinParameter(builtin, parameter) => {
            let signature = builtin.format_parameter(parameter);
            Symbol::new(Category::Parameter, parameter.name, signature, parameter.doc)
        }
        Definition::Hook(hook) => hook_symbol(hook),
        Definition::Button(button) => {
            Symbol::new(Category::Name, button.name(), format!("{}: button", button.name()), "")
        }
        Definition::Setting(ref name) => Symbol::new(Category::Parameter, name, name.clone(), ""),
        Definition::Keyword(keyword) => {
            let doc = keyword_doc(keyword).unwrap_or_default();
            Symbol::new(Category::Keyword, keyword, String::new(), doc)
        }
    }
}

/// The source text of a definition's latest declaration. It is empty for what the engine defines.
struct Declaration<'m> {
    model: &'m Model,
    spans: Option<DeclarationSpans>,
    name: &'m str,
    /// What follows the name on its line, up to any brace or comment.
    after_name: &'m str,
}

impl<'m> Declaration<'m> {
    fn find(model: &'m Model, definition: &Definition) -> Declaration<'m> {
        let spans = model.declaration_spans(definition);
        let Some(DeclarationSpans { latest, .. }) = spans else {
            return Declaration { model, spans, name: "", after_name: "" };
        };
        let rest_of_file = &model.sources.file(latest.file).text[latest.end..];
        let rest_of_line = rest_of_file.split(['\r', '\n', '{', '}']).next().unwrap_or_default();
        let after_name = rest_of_line.split("//").next().unwrap_or_default().trim_end();
        Declaration { model, spans, name: model.sources.text(latest), after_name }
    }

    /// Makes a symbol that is documented by the declaration's comment. An override with no comment
    /// takes the original's, unless it is a subaction (a move's timeline): that comment described a
    /// different move.
    fn symbol(&self, category: SymbolCategory, signature: String) -> Symbol {
        let mut doc = String::new();
        if let Some(spans) = self.spans {
            doc = doc_comment(self.model, spans.latest);
            if doc.is_empty() && category != SymbolCategory::Subaction {
                doc = doc_comment(self.model, spans.original);
            }
        }
        Symbol::new(category, self.name, signature, &doc)
    }

    /// Formats the declaration as `name: type`.
    fn typed_name(&self, ty: &Ty) -> String {
        format!("{}: {}", self.name, self.model.format_type(ty))
    }

    /// Formats the declaration as `name: type = value` after `prefix`, with the value as written.
    fn binding(&self, prefix: &str, ty: &Ty) -> String {
        let typed_name = self.typed_name(ty);
        match self.after_name.split_once('=') {
            Some((_, value)) => format!("{prefix}{typed_name} ={value}"),
            None => format!("{prefix}{typed_name}"),
        }
    }

    fn field_symbol(&self, field: &Field) -> Symbol {
        let prefix = match field.access {
            Access::Flag => "flag ",
            Access::Var => "var ",
            Access::ReadOnly => "",
        };
        if self.spans.is_none()
            && let Some(engine_field) = ENGINE_FIELDS.iter().find(|other| other.name == field.name)
        {
            let signature = format!("{prefix}{engine_field}");
            return Symbol::new(SymbolCategory::Variable, &field.name, signature, engine_field.doc);
        }
        let signature = match field.access {
            Access::ReadOnly => self.typed_name(&field.ty),
            Access::Flag | Access::Var => self.binding(prefix, &field.ty),
        };
        self.symbol(SymbolCategory::Variable, signature)
    }

    /// Makes the symbol of a function or an action. An action with no parameters has no brackets.
    fn callable_symbol(
        &self,
        category: SymbolCategory,
        keyword: &str,
        signature: Option<&Signature>,
    ) -> Symbol {
        let parameters = signature.map_or(&[][..], |signature| &signature.parameters);
        let labels: Vec<_> =
            parameters.iter().map(|parameter| parameter_label(self.model, parameter)).collect();
        let mut text = format!("{keyword} {}", self.name);
        if category == SymbolCategory::Function || !labels.is_empty() {
            text += &format!("({})", labels.join(", "));
        }
        if let Some(Signature { result, .. }) = signature
            && *result != Ty::Void
        {
            text += &format!(" -> {}", self.model.format_type(result));
        }
        let parameters =
            labels.into_iter().map(|label| SymbolParameter { label, doc: String::new() });
        Symbol { parameters: parameters.collect(), ..self.symbol(category, text) }
    }
}

fn parameter_label(model: &Model, Parameter { name, ty, default }: &Parameter) -> String {
    let default = if default.is_some() { " = …" } else { "" };
    format!("{}: {}{default}", name.text, model.format_type(ty))
}

/// Returns the `///` lines above a declared name, or else the `//` comment at the end of its line.
fn doc_comment(model: &Model, name: Span) -> String {
    let file = model.sources.file(name.file);
    // A name that follows a bracket on its line is inside another declaration, and the comments
    // belong to that one.
    if file.line_up_to(name.start).contains(['{', '(']) {
        return String::new();
    }
    let line = file.line_number(name.start);
    let mut doc_lines = Vec::new();
    for line_above in (1..line).rev() {
        let Some(text) = file.line_text(line_above).trim().strip_prefix("///") else { break };
        doc_lines.push(text.trim());
    }
    if doc_lines.is_empty()
        && let Some((_, trailing_comment)) = file.line_text(line).split_once(" // ")
    {
        return trailing_comment.into();
    }
    doc_lines.reverse();
    doc_lines.join("\n")
}

fn builtin_symbol(builtin: &Builtin) -> Symbol {
    let class_note = match builtin.class {
        BuiltinClass::Query => "",
        BuiltinClass::Lasting => "\n\n*Lasting:* it applies in a skipped frame too.",
        BuiltinClass::Once => "\n\n*Once:* it is dropped in a skipped frame.",
    };
    let category =
        if builtin.is_property { SymbolCategory::Variable } else { SymbolCategory::Function };
    let parameters = builtin.parameters.iter().map(|parameter| SymbolParameter {
        label: builtin.format_parameter(parameter),
        doc: parameter.doc.into(),
    });
    Symbol {
        name: builtin.name.into(),
        category,
        signature: builtin.to_string(),
        doc: format!("{}{class_note}", builtin.doc),
        parameters: parameters.collect(),
    }
}

fn hook_symbol(hook: Hook) -> Symbol {
    let mut signature = format!("on {}", hook.name());
    let detail_names: Vec<_> = hook.details().map(|(name, _)| name).collect();
    if !detail_names.is_empty() {
        signature += &format!("({})", detail_names.join(", "));
    }
    Symbol::new(SymbolCategory::Hook, hook.name(), signature, hook.doc())
}

/// Explains a keyword in Markdown. Keywords that other languages share, such as `if`, have no
/// entry.
pub(super) fn keyword_doc(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "import" => {
            "Makes a bundled fighter, as in `import mallet`, or a folder, as in `import \"../shared\"`, \
             a part of this moveset."
        }
        "command" => {
            "Declares a motion, a double tap, a charge or a chord, to `take` like a button: \
             `command wave = down, down + forward, forward, special`."
        }
        "preset" => {
            "Names a set of a hitbox's arguments: `preset heavy(damage: 14)`. Use it as in \
             `hitbox(id: 0, preset: heavy)`."
        }
        "forward" => "In a command, the direction that the fighter faced as the command began.",
        "back" => "In a command, the direction that was behind the fighter as the command began.",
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
