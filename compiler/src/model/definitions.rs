//! What a name in the source can refer to. The passes record this for each name that they resolve,
//! and the language server and the lints read those records.

use passframe_runtime::Button;
use passframe_runtime::builtins::{Builtin, Hook, Parameter};

use super::{Action, Enum, Function, Id, Model, NamedType, NamedValue, Subaction, Ty};
use crate::rig::Rig;
use crate::source::Span;

/// The thing that a name refers to, or that a completion would insert.
///
/// A function, an action or a subaction is the version that is visible where the name is written,
/// which may be an override.
#[derive(Clone, Debug)]
pub(crate) enum Definition {
    /// A local variable, with the span of its declaration.
    Local(Span, Ty),
    /// A parameter of a function or an action, as a named argument refers to it.
    Parameter(Span, Ty),
    Value(NamedValue),
    Function(Id<Function>),
    Action(Id<Action>),
    Subaction(Id<Subaction>),
    Type(NamedType),
    EnumMember(Id<Enum>, String),
    Rig(Id<Rig>),
    /// An asset and its name, with its spans if it is declared in source.
    Asset(AssetKind, String, Option<DeclarationSpans>),
    Builtin(&'static Builtin),
    BuiltinParameter(&'static Builtin, &'static Parameter),
    Hook(Hook),
    Button(Button),
    /// A setting of a subaction or of a line of a rig, such as `frames`.
    Setting(String),
    Keyword(&'static str),
}

/// A kind of art or sound that source refers to by name. Each kind is a separate namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AssetKind {
    Bone,
    Color,
    Palette,
    Pose,
    Animation,
    Particle,
    Sound,
    Grade,
}

impl AssetKind {
    /// Returns the word for this kind in source and in messages.
    pub(crate) fn name(self) -> &'static str {
        match self {
            AssetKind::Bone => "bone",
            AssetKind::Color => "color",
            AssetKind::Palette => "palette",
            AssetKind::Pose => "pose",
            AssetKind::Animation => "animation",
            AssetKind::Particle => "particle",
            AssetKind::Sound => "sound",
            AssetKind::Grade => "grade",
        }
    }
}

/// Where something was first declared, and where it was last overridden.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeclarationSpans {
    pub(crate) original: Span,
    pub(crate) latest: Span,
}

impl DeclarationSpans {
    /// Returns the spans of something that has only one declaration.
    fn single(span: Span) -> DeclarationSpans {
        DeclarationSpans { original: span, latest: span }
    }
}

/// One occurrence of a name in the source, with what it resolved to.
#[derive(Clone, Debug)]
pub(crate) struct NameRef {
    pub(crate) span: Span,
    pub(crate) definition: Definition,
}

impl Model {
    /// Returns where a definition is declared, or `None` if it has no declaration in source.
    pub(crate) fn declaration_spans(&self, definition: &Definition) -> Option<DeclarationSpans> {
        let single = DeclarationSpans::single;
        match *definition {
            Definition::Local(span, _) | Definition::Parameter(span, _) => Some(single(span)),
            Definition::Value(value) => self.value_span(value).map(single),
            Definition::Function(id) => Some(DeclarationSpans {
                original: self[self[id].original].name.span,
                latest: self[id].name.span,
            }),
            Definition::Action(id) => Some(DeclarationSpans {
                original: self[self[id].original].name.span,
                latest: self[id].name.span,
            }),
            Definition::Subaction(id) => Some(DeclarationSpans {
                original: self[self[id].original].name.span,
                latest: self[id].name.span,
            }),
            Definition::Type(ty) => Some(single(self.type_name(ty).span)),
            Definition::EnumMember(id, ref name) => self[id].members.get(name).copied().map(single),
            Definition::Rig(id) => Some(single(self[id].name.span)),
            Definition::Asset(_, _, spans) => spans,
            _ => None,
        }
    }

    /// Returns the definition of an asset, as seen from an entity that has `rig`. The asset need
    /// not exist.
    pub(crate) fn asset_definition(
        &self,
        rig: Option<&Rig>,
        kind: AssetKind,
        name: &str,
    ) -> Definition {
        let spans = match kind {
            AssetKind::Particle => self.particles.get(name).copied().map(DeclarationSpans::single),
            _ => rig.and_then(|rig| rig.declarations.get(&(kind, name.to_owned())).copied()),
        };
        Definition::Asset(kind, name.into(), spans)
    }

    /// Lists the entity or enum that each top-level type name resolves to.
    pub(crate) fn type_definitions(&self) -> impl Iterator<Item = Definition> {
        self.top_level_names(|top| &top.types)
            .filter_map(|name| self.find_top_level(|top| &top.types, name))
            .map(Definition::Type)
    }

    /// Lists the moveset's rigs, and then the library's.
    pub(crate) fn rig_definitions(&self) -> impl Iterator<Item = Definition> {
        self.moveset.rigs.values().chain(self.library.rigs.values()).copied().map(Definition::Rig)
    }
}
