//! A subaction's length, its animation, and what it is a variant of.

use std::collections::BTreeSet;

use passframe_runtime::bytecode::Timing;

use super::Checker;
use crate::diagnostic::wording::{backticked, did_you_mean, join_list, pluralize};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::Expr;
use crate::model::*;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_, '_> {
    pub(super) fn subactions(&mut self, all: &[(Id<Subaction>, &ast::Subaction)]) {
        for &(id, source) in all {
            let Some((parent, settings)) = &source.header else { continue };
            self.context.model[id].variant_of =
                parent.as_ref().and_then(|name| self.parent(id, name));
            self.settings(id, source, parent.as_ref(), settings);
        }
        for &(id, source) in all {
            self.inherit_lists(id, source);
        }
        let own = self
            .context
            .model
            .all::<Entity>()
            .filter(|(_, entity)| self.context.model.is_in_moveset(entity.name.span));
        let warnings: Vec<_> =
            own.filter_map(|(_, entity)| self.missing_animations(entity)).collect();
        self.context.diagnostics.extend(warnings);
    }

    /// One that names itself is a variant of the inherited one.
    fn parent(&mut self, id: Id<Subaction>, name: &Name) -> Option<Id<Subaction>> {
        let model = &self.context.model;
        let entity = model[id].entity;
        let inherited =
            model[entity].base.and_then(|base| model[base].members.subactions.get(&name.text));
        let visible = &model[entity].members.subactions;
        let found = inherited
            .filter(|_| name.text == model[id].name.text)
            .or(visible.get(&name.text))
            .copied();
        if found.is_none() && !self.context.suppresses_unknown_name(&name.text, Some(entity)) {
            let error = Diagnostic::new(
                Code::UnknownName,
                name.span,
                format!("there is no subaction `{}`", name.text),
            )
            .label("not found")
            .hint("after the `:` comes the subaction whose lists this one shares")
            .maybe_hint(did_you_mean(&name.text, visible.keys().map(String::as_str)));
            self.context.report(error);
        }
        self.context.offer_completions(&name.text, |model| {
            model[entity].members.subactions.values().copied().map(Definition::Subaction).collect()
        });
        self.context.record_mention(name.span, found.map(Definition::Subaction));
        found
    }

    fn settings(
        &mut self,
        id: Id<Subaction>,
        source: &ast::Subaction,
        parent: Option<&Name>,
        written: &[ast::Argument],
    ) {
        const SETTINGS: [(&str, Ty); 3] =
            [("frames", Ty::INT), ("looping", Ty::BOOL), ("animation", Ty::STRING)];
        let Subaction { entity, is_override: overrides, .. } = self.context.model[id];
        let (matched, mut sound) =
            self.context.match_settings(&source.name, &SETTINGS.map(|s| (s.0, false)), written);
        let mut given: [Option<Expr>; 3] = Default::default();
        for (place, value) in matched {
            let mut scope = self.scope(Owner::entity(entity));
            let value = scope.constantly("a subaction's setting", |scope| {
                scope.expect(value, &SETTINGS[place].1)
            });
            sound &= !value.is_broken()
                && scope.within(&value, "`frames`", 1.0, limits::FRAMES as f32).is_some();
            given[place] = Some(value);
        }
        let [frames, looping, animation] = &given;
        let mut animated = None;
        if let Some(value) = animation
            && let Some([Scalar::Name(name)]) = value.constant()
        {
            animated = self.animation(entity, name, value.span);
            sound &= animated.is_some();
            self.context.model[id].animation = Some(name.clone());
        }

        if let Some(parent) = parent {
            if let Some(value) = frames.as_ref().or(looping.as_ref()) {
                let message =
                    format!("a variant has the length and the looping of `{}`", parent.text);
                let error = Diagnostic::new(Code::VariantLength, value.span, message)
                    .label("it cannot set its own");
                self.context.report(error.hint(format!(
                    "remove this, or remove `: {}` and write the lists out",
                    parent.text
                )));
            }
            return;
        }
        let loops = looping.as_ref().and_then(Expr::constant_bool);
        let looping = loops.unwrap_or(false);
        self.context.model[id].timing =
            match (frames.as_ref().and_then(Expr::constant_int), animated) {
                (Some(frames), _) => {
                    Some(Timing::Fixed { frames: frames.cast_unsigned(), looping })
                }
                (None, Some(frames)) => Some(Timing::Animation { frames, looping }),
                (None, None) if overrides || !sound => Some(Timing::Replaced { looping: loops }),
                (None, None) => {
                    let name = &source.name;
                    let error = Diagnostic::new(
                        Code::NoLength,
                        name.span,
                        format!("`{}` has no length", name.text),
                    );
                    self.context.report(error.hint(format!(
                        "write `{}(frames: 20)`, or name an `animation`",
                        name.text
                    )));
                    None
                }
            };
    }

    /// The length of an animation in an entity's rig.
    fn animation(&mut self, entity: Id<Entity>, name: &str, span: Span) -> Option<u32> {
        let worn = self.context.model[entity].rig;
        let art = |model: &Model, name: &str| {
            model.asset_definition(worn.map(|rig| &model[rig]), AssetKind::Animation, name)
        };
        self.context.offer_completions(name, |model| {
            worn.iter()
                .flat_map(|&rig| model[rig].animation_lengths.keys())
                .map(|name| art(model, name))
                .collect()
        });
        self.context.record_mention(span, art(&self.context.model, name));
        let model = &self.context.model;
        let rig = model[entity].rig.map(|rig| &model[rig]);
        let found = rig.and_then(|rig| rig.animation_lengths.get(name)).copied();
        if found.is_none()
            && !rig.is_some_and(|rig| rig.incomplete)
            && !self.context.suppresses_unknown_name(name, Some(entity))
        {
            let error =
                |message| Diagnostic::new(Code::UnknownAsset, span, message).label("not found");
            let shown = name.escape_debug();
            self.context.report(match rig {
                Some(rig) => {
                    error(format!("the rig `{}` has no animation `{shown}`", rig.name.text))
                        .hint("add it to a rig of your own, or leave `animation` out for now")
                        .maybe_hint(did_you_mean(
                            name,
                            rig.animation_lengths.keys().map(String::as_str),
                        ))
                }
                None => error(format!(
                    "`{}` has no rig, so it has no animation `{shown}`",
                    model[entity].name.text
                ))
                .hint("give it one, as in `rig = Humanoid`"),
            });
        }
        found
    }

    /// Finds what `super()` runs in each list, and any circle of variants.
    fn inherit_lists(&mut self, id: Id<Subaction>, source: &ast::Subaction) {
        let Subaction { entity, lists, .. } = self.context.model[id].clone();
        let line: Vec<_> = self.context.model.subaction_chain(entity, id).skip(1).collect();
        let model = &mut self.context.model;
        if line.contains(&id)
            && let Some((Some(parent), _)) = &source.header
        {
            model[id].variant_of = None;
            let error = Diagnostic::new(
                Code::Circular,
                parent.span,
                format!("`{}` is a variant of itself", source.name.text),
            );
            return self.context.report(
                error
                    .label(format!("this leads back to `{}`", source.name.text))
                    .hint("one of them must have `frames` and lists of its own"),
            );
        }
        // One that is no variant has only the lists that it writes.
        let sharing = line
            .iter()
            .position(|&earlier| model[earlier].variant_of.is_none())
            .map_or(line.len(), |last| last + 1);
        for list in lists {
            let mut inherited = line[..sharing].iter().flat_map(|&earlier| &model[earlier].lists);
            model[list].overridden =
                inherited.find(|&&old| model[old].name.text == model[list].name.text).copied();
        }
    }

    /// A fighter whose rig lacks the animations of its inherited moves would stand stiff in them.
    fn missing_animations(&self, entity: &Entity) -> Option<Diagnostic> {
        const SHOWN: usize = 5;
        let model = &self.context.model;
        let rig = &model[entity
            .rig
            .filter(|&rig| entity.base.is_some_and(|base| model[base].rig != Some(rig)))?];
        let animations = entity.members.subactions.values().filter_map(|&id| {
            let mut versions = std::iter::successors(Some(&model[id]), |newer| {
                newer.overridden.map(|old| &model[old])
            });
            versions
                .find(|version| version.animation.is_some())
                .filter(|version| model[version.entity].name.span != entity.name.span)?
                .animation
                .as_ref()
        });
        let missing: BTreeSet<_> =
            animations.filter(|name| !rig.animation_lengths.contains_key(*name)).collect();
        if missing.is_empty() || rig.incomplete || self.context.has_errors() {
            return None;
        }
        let more = (missing.len() > SHOWN).then(|| format!("{} more", missing.len() - SHOWN));
        let names = join_list(missing.iter().take(SHOWN).map(backticked).chain(more), "and");
        let message = format!(
            "the rig `{}` lacks {} that inherited moves use",
            rig.name.text,
            pluralize(missing.len(), "animation")
        );
        let base = entity.base.and_then(|base| model[base].rig).map(|old| &model[old].name.text);
        let hint = base
            .map(|old| format!("add them, or inherit them with `rig {}: {old}`", rig.name.text));
        Some(
            Diagnostic::new(Code::MissingAnimations, entity.name.span, message)
                .label(format!("it will stand still for {names}"))
                .maybe_hint(hint),
        )
    }
}
