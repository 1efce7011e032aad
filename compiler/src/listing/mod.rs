//! A package as text, made to be read, diffed and snapshot-tested.
//!
//! It has no line numbers and no addresses, so a change shows only where it was made.

mod instruction;

use std::collections::BTreeMap;

use passframe_runtime::Package;
use passframe_runtime::bytecode::*;
use passframe_runtime::media::Media;
use passframe_runtime::rig::RigSource;

use crate::diagnostic::wording::pluralize;
use instruction::Speller;

/// The listing of a package. The first column has the frames on which each event of a list runs.
pub fn listing(package: &Package) -> String {
    let mut listing = Listing { code: package.code(), text: String::new() };
    package.rigs().iter().for_each(|rig| listing.rig(rig));
    listing.media(package.media());
    listing.functions(0, "fn", &package.code().functions);
    package.code().entities.iter().for_each(|entity| listing.entity(entity));
    listing.text.trim_start().to_owned()
}

struct Listing<'p> {
    code: &'p Code,
    text: String,
}

fn overriding(overrides: bool) -> &'static str {
    if overrides { "override " } else { "" }
}

fn declaration(Field { name, ty, words, .. }: &Field) -> String {
    match usize::from(*words) / ty.words() {
        1 => format!("{name}: {}", ty.name()),
        length => format!("{name}: [{}; {length}]", ty.name()),
    }
}

/// `5`, `5,9`, `5-9`, `5,9..21`, `5+` or `5,9..`
pub(crate) fn format_stamps(Stamps { first, last, step }: Stamps) -> String {
    let second = first.saturating_add(step);
    match last {
        Some(last) if last == first => format!("{first}"),
        Some(last) if step == 1 => format!("{first}-{last}"),
        Some(last) if last == second => format!("{first},{last}"),
        Some(last) if last == second.saturating_add(step) => format!("{first},{second},{last}"),
        Some(last) => format!("{first},{second}..{last}"),
        None if step <= 1 => format!("{first}+"),
        None => format!("{first},{second}.."),
    }
}

impl Listing<'_> {
    fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        self.text.extend(["  ".repeat(depth).as_str(), text.as_ref().trim_end(), "\n"]);
    }

    fn heading(&mut self, depth: usize, text: String) {
        self.text.push('\n');
        self.line(depth, text);
    }

    fn media(&mut self, media: &Media) {
        if !media.files.is_empty() || !media.particles.is_empty() {
            self.text.push('\n');
        }
        for name in media.files.keys() {
            self.line(0, format!("file {name:?}"));
        }
        for (name, bursts) in &media.particles {
            self.line(0, format!("particle {name}, {}", pluralize(bursts.len(), "burst")));
        }
    }

    fn rig(&mut self, rig: &RigSource) {
        let base = rig.base.as_ref().map(|base| format!(": {}", base.1)).unwrap_or_default();
        self.heading(0, format!("rig {}{base}", rig.name));
        for bone in &rig.bones {
            let parent =
                bone.parent.as_ref().map(|parent| format!(" on {parent}")).unwrap_or_default();
            let at = bone.at.map(|at| format!(" at ({}, {})", at.x, at.y)).unwrap_or_default();
            self.line(
                1,
                format!("bone {}{parent}{at}, {}", bone.name, pluralize(bone.parts.len(), "shape")),
            );
            for (look, parts) in &bone.looks {
                self.line(2, format!("look {look}, {}", pluralize(parts.len(), "shape")));
            }
            for hurtbox in &bone.hurtboxes {
                let [from, to] =
                    [hurtbox.from, hurtbox.to].map(|end| format!("({}, {})", end.x, end.y));
                self.line(
                    2,
                    format!("hurtbox(radius: {}, from: {from}, to: {to})", hurtbox.radius),
                );
            }
        }
        rig.palettes.iter().for_each(|palette| self.line(1, format!("palette {}", palette.name)));
        for animation in &rig.animations {
            let looping = if animation.looping { ", looping" } else { "" };
            self.line(
                1,
                format!("animation {}(frames: {}{looping})", animation.name, animation.frames),
            );
        }
    }

    fn entity(&mut self, entity: &Entity) {
        let speller = Speller::new(self.code);
        let name = |id: RefId| &self.code.reference(id).name;
        let base = entity.base.map(|base| format!(": {}", name(base))).unwrap_or_default();
        let mut lines: Vec<_> =
            entity.rig.iter().map(|&rig| format!("rig = {}", name(rig))).collect();
        lines.extend(entity.start.map(|start| format!("start = {}", name(start))));
        for (id, value) in &entity.values {
            let own = self.code.reference(*id).entity.as_ref() == Some(&entity.name)
                && self.code.reference(*id).home == Home::Own;
            let target = match entity.fields.iter().find(|field| own && field.name == *name(*id)) {
                Some(field) => {
                    format!("{} {}", if field.flag { "flag" } else { "var" }, declaration(field))
                }
                None => name(*id).clone(),
            };
            let value: Vec<_> = value.iter().map(|&word| Operand::Constant(word)).collect();
            lines.push(format!("{target} = {}", speller.value(&value)));
        }
        self.heading(0, format!("entity {}{base}", entity.name));
        lines.into_iter().for_each(|line| self.line(1, line));
        self.functions(1, "fn", &entity.functions);
        self.functions(1, "on", &entity.hooks);
        entity.actions.iter().for_each(|action| self.action(action));
        entity.subactions.iter().for_each(|subaction| self.subaction(subaction));
    }

    fn functions(&mut self, depth: usize, keyword: &str, functions: &[Function]) {
        for Function { name, overrides, routine } in functions {
            let parameters: Vec<_> =
                (0..self.code.routine(*routine).parameters).map(|r| format!("r{r}")).collect();
            let parameters = if keyword == "fn" {
                format!("({})", parameters.join(", "))
            } else {
                String::new()
            };
            self.text.extend((depth < 2).then_some('\n'));
            self.routine(
                depth,
                &format!("{}{keyword} {name}{parameters}", overriding(*overrides)),
                *routine,
            );
        }
    }

    fn action(&mut self, action: &Action) {
        let parameters: Vec<_> = action.parameters.iter().map(declaration).collect();
        let parameters = if parameters.is_empty() {
            String::new()
        } else {
            format!("({})", parameters.join(", "))
        };
        self.heading(
            1,
            format!("{}action {}{parameters}", overriding(action.overrides), action.name),
        );
        action
            .variables
            .iter()
            .for_each(|variable| self.line(2, format!("var {}", declaration(variable))));
        for (name, block) in [
            ("setup", action.setup),
            ("enter", action.enter),
            ("step", action.step),
            ("exit", action.exit),
        ] {
            block.into_iter().for_each(|id| self.routine(2, name, id));
        }
        self.functions(2, "on", &action.hooks);
    }

    fn subaction(&mut self, subaction: &Subaction) {
        let (mut parent, mut settings) = (String::new(), Vec::new());
        match subaction.timing {
            Timing::Fixed { frames, looping } | Timing::Animation { frames, looping } => {
                settings.push(format!("frames: {frames}"));
                settings.extend(looping.then(|| "looping: true".into()));
            }
            Timing::VariantOf(id) => parent = format!(": {}", self.code.reference(id).name),
            Timing::Replaced { looping } => {
                settings.extend(looping.map(|looping| format!("looping: {looping}")))
            }
        }
        settings.extend(subaction.animation.as_ref().map(|name| format!("animation: {name:?}")));
        let settings =
            if settings.is_empty() { String::new() } else { format!("({})", settings.join(", ")) };
        self.heading(
            1,
            format!(
                "{}subaction {}{parent}{settings}",
                overriding(subaction.overrides),
                subaction.name
            ),
        );
        subaction.lists.iter().for_each(|(name, id)| self.routine(2, &format!("list {name}"), *id));
    }

    fn routine(&mut self, depth: usize, heading: &str, id: RoutineId) {
        self.line(depth, heading);
        let code = &self.code.routine(id).code;
        let mut labels: BTreeMap<_, _> =
            code.iter().filter_map(|at| Some((at.instruction.target()?, 0))).collect();
        labels.values_mut().zip(1..).for_each(|(label, number)| *label = number);
        let speller = Speller { labels, ..Speller::new(self.code) };
        for (index, LocatedInstruction { instruction, stamps, .. }) in (0..).zip(code) {
            let label =
                speller.labels.get(&index).map(|number| format!("L{number}:")).unwrap_or_default();
            let stamps = stamps.map(format_stamps).unwrap_or_default();
            self.line(2, format!("  {stamps:<9} {label:<4} {}", speller.instruction(instruction)));
        }
    }
}
