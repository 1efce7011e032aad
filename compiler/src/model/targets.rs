//! What a name in the source can stand for.

use passframe_runtime::Button;
use passframe_runtime::builtins::{Builtin, Hook, Parameter};

use super::*;

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Local(Span, Ty),
    /// Of a function or an action, where a call names it.
    Parameter(Span, Ty),
    Value(Value),
    /// These three are the version that the place can see.
    Function(Id<Function>),
    Action(Id<Action>),
    Subaction(Id<Subaction>),
    Type(NamedType),
    Member(Id<Enum>, String),
    Rig(Id<Rig>),
    Art(Art, String, Option<Versions>),
    Builtin(&'static Builtin),
    Argument(&'static Builtin, &'static Parameter),
    Hook(Hook),
    Button(Button),
    /// A setting of a subaction or of a line of a rig.
    Setting(String),
    Keyword(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Art {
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
pub(crate) struct Versions {
    pub(crate) original: Span,
    pub(crate) latest: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub(crate) span: Span,
    pub(crate) target: Target,
}

impl Art {
    pub(crate) const OF_RIGS: [Art; 5] =
        [Art::Bone, Art::Color, Art::Palette, Art::Pose, Art::Animation];

    pub(crate) fn word(self) -> &'static str {
        ["bone", "color", "palette", "pose", "animation", "particle", "sound", "grade"]
            [self as usize]
    }
}

impl Model {
    /// Nothing for what the engine declares.
    pub(crate) fn versions(&self, target: &Target) -> Option<Versions> {
        let [original, latest] = match *target {
            Target::Local(span, _) | Target::Parameter(span, _) => [span; 2],
            Target::Value(value) => [self.value_span(value)?; 2],
            Target::Function(id) => [self[id].original, id].map(|id| self[id].name.span),
            Target::Action(id) => [self[id].original, id].map(|id| self[id].name.span),
            Target::Subaction(id) => [self[id].original, id].map(|id| self[id].name.span),
            Target::Type(ty) => [self.type_name(ty).span; 2],
            Target::Member(id, ref name) => [*self[id].members.get(name)?; 2],
            Target::Rig(id) => [self[id].name.span; 2],
            Target::Art(_, _, versions) => return versions,
            _ => return None,
        };
        Some(Versions { original, latest })
    }

    /// A piece of art, as code that wears `rig` sees it.
    pub(crate) fn art(&self, rig: Option<&Rig>, sort: Art, name: &str) -> Target {
        let versions = match sort {
            Art::Particle => {
                self.particles.get(name).map(|&span| Versions { original: span, latest: span })
            }
            _ => rig.and_then(|rig| rig.places.get(&(sort, name.to_owned())).copied()),
        };
        Target::Art(sort, name.into(), versions)
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = Target> {
        let names = self.top_level_names(|top| &top.types);
        names.filter_map(|name| self.top_level(|top| &top.types, name)).map(Target::Type)
    }

    pub(crate) fn all_rigs(&self) -> impl Iterator<Item = Target> {
        self.own.rigs.values().chain(self.library.rigs.values()).copied().map(Target::Rig)
    }
}
