//! What a name in the source can stand for.

use passframe_runtime::Button;
use passframe_runtime::builtins::{Builtin, Hook, Parameter};

use super::*;

#[derive(Clone, Debug)]
pub(crate) enum Definition {
    Local(Span, Ty),
    /// Of a function or an action, where a call names it.
    Parameter(Span, Ty),
    Value(NamedValue),
    /// These three are the version that the place can see.
    Function(Id<Function>),
    Action(Id<Action>),
    Subaction(Id<Subaction>),
    Type(NamedType),
    EnumMember(Id<Enum>, String),
    Rig(Id<Rig>),
    Asset(AssetKind, String, Option<DeclarationSpans>),
    Builtin(&'static Builtin),
    BuiltinParameter(&'static Builtin, &'static Parameter),
    Hook(Hook),
    Button(Button),
    /// A setting of a subaction or of a line of a rig.
    Setting(String),
    Keyword(&'static str),
}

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

/// Where something was first declared, and where it was last replaced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeclarationSpans {
    pub(crate) original: Span,
    pub(crate) latest: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct NameRef {
    pub(crate) span: Span,
    pub(crate) definition: Definition,
}

impl AssetKind {
    pub(crate) const DECLARED_IN_RIGS: [AssetKind; 5] = [
        AssetKind::Bone,
        AssetKind::Color,
        AssetKind::Palette,
        AssetKind::Pose,
        AssetKind::Animation,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["bone", "color", "palette", "pose", "animation", "particle", "sound", "grade"]
            [self as usize]
    }
}

impl Model {
    /// Nothing for what the engine declares.
    pub(crate) fn declaration_spans(&self, target: &Definition) -> Option<DeclarationSpans> {
        let [original, latest] = match *target {
            Definition::Local(span, _) | Definition::Parameter(span, _) => [span; 2],
            Definition::Value(value) => [self.value_span(value)?; 2],
            Definition::Function(id) => [self[id].original, id].map(|id| self[id].name.span),
            Definition::Action(id) => [self[id].original, id].map(|id| self[id].name.span),
            Definition::Subaction(id) => [self[id].original, id].map(|id| self[id].name.span),
            Definition::Type(ty) => [self.type_name(ty).span; 2],
            Definition::EnumMember(id, ref name) => [*self[id].members.get(name)?; 2],
            Definition::Rig(id) => [self[id].name.span; 2],
            Definition::Asset(_, _, versions) => return versions,
            _ => return None,
        };
        Some(DeclarationSpans { original, latest })
    }

    /// A piece of art, as code that wears `rig` sees it.
    pub(crate) fn asset_definition(
        &self,
        rig: Option<&Rig>,
        sort: AssetKind,
        name: &str,
    ) -> Definition {
        let versions = match sort {
            AssetKind::Particle => self
                .particles
                .get(name)
                .map(|&span| DeclarationSpans { original: span, latest: span }),
            _ => rig.and_then(|rig| rig.declarations.get(&(sort, name.to_owned())).copied()),
        };
        Definition::Asset(sort, name.into(), versions)
    }

    pub(crate) fn type_definitions(&self) -> impl Iterator<Item = Definition> {
        let names = self.top_level_names(|top| &top.types);
        names.filter_map(|name| self.find_top_level(|top| &top.types, name)).map(Definition::Type)
    }

    pub(crate) fn rig_definitions(&self) -> impl Iterator<Item = Definition> {
        self.own.rigs.values().chain(self.library.rigs.values()).copied().map(Definition::Rig)
    }
}
