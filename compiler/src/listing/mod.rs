//! The listing: a disassembly of a package, made to be read, diffed and snapshot-tested.
//!
//! A listing has no line numbers and no addresses, so a change shows only where it was made.

mod instruction;

use glam::Vec2;
use passframe_runtime::Package;
use passframe_runtime::bytecode::{
    Action, Code, Entity, Field, Function, Home, LocatedInstruction, Operand, RefId, RoutineId,
    Stamps, Subaction, Timing,
};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{BoneSource, RigSource};

use crate::diagnostic::wording::pluralize;
use instruction::Disassembler;

const INDENT: &str = "  ";

/// The level of indentation of every instruction, which is one more than that of any heading.
const INSTRUCTION_DEPTH: usize = 3;

/// Returns the listing of a package. In each of a subaction's lists, the first column has the
/// frames on which each event runs.
pub fn listing(package: &Package) -> String {
    listing_of(package, |_| true)
}

/// Returns a listing with only the rigs whose names pass a test. An imported entity gets one line,
/// since its code is in the listing of its own moveset.
pub(crate) fn listing_of(package: &Package, shows_rig: impl Fn(&str) -> bool) -> String {
    let code = package.code();
    let mut writer = ListingWriter { code, text: String::new() };
    for rig in package.rigs().iter().filter(|rig| shows_rig(&rig.name)) {
        writer.write_rig(rig);
    }
    writer.write_media(package.media());
    for function in &code.functions {
        writer.write_function(0, function);
    }
    for entity in &code.entities {
        if package.imported_entities().contains(&entity.name) {
            writer.text += &format!("\nimported entity {}\n", entity.name);
        } else {
            writer.write_entity(entity);
        }
    }
    writer.text.trim_start().to_owned()
}

/// Formats evenly spaced frames, as `5`, `5-9`, `5,9`, `5,9,13` or `5,9..21`. Frames with no known
/// end are `5+` or `5,9..`.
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

fn override_prefix(is_override: bool) -> &'static str {
    if is_override { "override " } else { "" }
}

/// Formats `name: type`.
fn format_field(Field { name, ty, words, .. }: &Field) -> String {
    match usize::from(*words) / ty.words() {
        1 => format!("{name}: {}", ty.name()),
        length => format!("{name}: [{}; {length}]", ty.name()),
    }
}

fn format_point(point: Vec2) -> String {
    format!("({}, {})", point.x, point.y)
}

/// Formats `(a, b)`, or nothing for an empty list.
fn format_optional_list(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
}

/// Builds a listing. A `depth` argument is a level of indentation.
struct ListingWriter<'p> {
    code: &'p Code,
    text: String,
}

impl<'p> ListingWriter<'p> {
    fn write_line(&mut self, depth: usize, line: impl AsRef<str>) {
        self.text += &INDENT.repeat(depth);
        self.text += line.as_ref().trim_end();
        self.text.push('\n');
    }

    fn write_blank_line(&mut self) {
        self.text.push('\n');
    }

    fn write_heading(&mut self, depth: usize, heading: String) {
        self.write_blank_line();
        self.write_line(depth, heading);
    }

    fn reference_name(&self, id: RefId) -> &'p str {
        &self.code.reference(id).name
    }

    fn write_media(&mut self, media: &Media) {
        if !media.files.is_empty() || !media.particles.is_empty() {
            self.write_blank_line();
        }
        for name in media.files.keys() {
            self.write_line(0, format!("file {name:?}"));
        }
        for (name, bursts) in &media.particles {
            self.write_line(0, format!("particle {name}, {}", pluralize(bursts.len(), "burst")));
        }
    }

    fn write_rig(&mut self, rig: &RigSource) {
        let mut heading = format!("rig {}", rig.name);
        if let Some((_, base)) = &rig.base {
            heading += &format!(": {base}");
        }
        self.write_heading(0, heading);
        for bone in &rig.bones {
            self.write_bone(bone);
        }
        for palette in &rig.palettes {
            self.write_line(1, format!("palette {}", palette.name));
        }
        for animation in &rig.animations {
            let looping = if animation.looping { ", looping" } else { "" };
            let line =
                format!("animation {}(frames: {}{looping})", animation.name, animation.frames);
            self.write_line(1, line);
        }
    }

    fn write_bone(&mut self, bone: &BoneSource) {
        let mut line = format!("bone {}", bone.name);
        if let Some(parent) = &bone.parent {
            line += &format!(" on {parent}");
        }
        if let Some(position) = bone.at {
            line += &format!(" at {}", format_point(position));
        }
        self.write_line(1, format!("{line}, {}", pluralize(bone.parts.len(), "shape")));
        for (look, parts) in &bone.looks {
            self.write_line(2, format!("look {look}, {}", pluralize(parts.len(), "shape")));
        }
        for hurtbox in &bone.hurtboxes {
            let radius = hurtbox.radius;
            let from = format_point(hurtbox.from);
            let to = format_point(hurtbox.to);
            self.write_line(2, format!("hurtbox(radius: {radius}, from: {from}, to: {to})"));
        }
        for (look, cels) in &bone.cel_hurtboxes {
            let counts: Vec<_> = cels.iter().map(|hurtboxes| hurtboxes.len().to_string()).collect();
            self.write_line(2, format!("hurtboxes on the cels of {look}: {}", counts.join(", ")));
        }
    }

    fn write_entity(&mut self, entity: &Entity) {
        let mut heading = format!("entity {}", entity.name);
        if let Some(base) = entity.base {
            heading += &format!(": {}", self.reference_name(base));
        }
        self.write_heading(0, heading);
        if let Some(rig) = entity.rig {
            self.write_line(1, format!("rig = {}", self.reference_name(rig)));
        }
        if let Some(start) = entity.start {
            self.write_line(1, format!("start = {}", self.reference_name(start)));
        }
        self.write_starting_values(entity);
        for function in &entity.functions {
            self.write_function(1, function);
        }
        for hook in &entity.hooks {
            self.write_blank_line();
            self.write_hook(1, hook);
        }
        for action in &entity.actions {
            self.write_action(action);
        }
        for subaction in &entity.subactions {
            self.write_subaction(subaction);
        }
    }

    /// Writes each starting value: as a declaration if the entity declares the field, and otherwise
    /// as an assignment.
    fn write_starting_values(&mut self, entity: &Entity) {
        let disassembler = Disassembler::new(self.code, &[]);
        for (id, constants) in &entity.values {
            let reference = self.code.reference(*id);
            let is_declared_here =
                reference.home == Home::Own && reference.entity.as_ref() == Some(&entity.name);
            let target = match entity.fields.iter().find(|field| field.name == reference.name) {
                Some(field) if is_declared_here => {
                    let keyword = if field.flag { "flag" } else { "var" };
                    format!("{keyword} {}", format_field(field))
                }
                _ => reference.name.clone(),
            };
            let words: Vec<_> = constants.iter().copied().map(Operand::Constant).collect();
            self.write_line(1, format!("{target} = {}", disassembler.format_value(&words)));
        }
    }

    fn write_function(&mut self, depth: usize, Function { name, overrides, routine }: &Function) {
        let parameter_words = self.code.routine(*routine).parameters;
        let registers: Vec<_> = (0..parameter_words).map(|index| format!("r{index}")).collect();
        let heading = format!("{}fn {name}({})", override_prefix(*overrides), registers.join(", "));
        self.write_blank_line();
        self.write_routine(depth, &heading, *routine);
    }

    fn write_hook(&mut self, depth: usize, Function { name, overrides, routine }: &Function) {
        self.write_routine(depth, &format!("{}on {name}", override_prefix(*overrides)), *routine);
    }

    fn write_action(&mut self, action: &Action) {
        let prefix = override_prefix(action.overrides);
        let parameters: Vec<_> = action.parameters.iter().map(format_field).collect();
        let parameters = format_optional_list(&parameters);
        self.write_heading(1, format!("{prefix}action {}{parameters}", action.name));
        for variable in &action.variables {
            self.write_line(2, format!("var {}", format_field(variable)));
        }
        let blocks = [
            ("setup", action.setup),
            ("enter", action.enter),
            ("step", action.step),
            ("exit", action.exit),
        ];
        for (name, routine) in blocks {
            if let Some(routine) = routine {
                self.write_routine(2, name, routine);
            }
        }
        for hook in &action.hooks {
            self.write_hook(2, hook);
        }
    }

    fn write_subaction(&mut self, subaction: &Subaction) {
        let prefix = override_prefix(subaction.overrides);
        let mut heading = format!("{prefix}subaction {}", subaction.name);
        let mut settings = Vec::new();
        match subaction.timing {
            Timing::Fixed { frames, looping } | Timing::Animation { frames, looping } => {
                settings.push(format!("frames: {frames}"));
                if looping {
                    settings.push("looping: true".into());
                }
            }
            Timing::VariantOf(parent) => heading += &format!(": {}", self.reference_name(parent)),
            Timing::Replaced { looping: Some(looping) } => {
                settings.push(format!("looping: {looping}"));
            }
            Timing::Replaced { looping: None } => {}
        }
        if let Some(animation) = &subaction.animation {
            settings.push(format!("animation: {animation:?}"));
        }
        self.write_heading(1, heading + &format_optional_list(&settings));
        for (name, routine) in &subaction.lists {
            self.write_routine(2, &format!("list {name}"), *routine);
        }
    }

    /// Writes a heading and a routine's instructions, whose columns line up whatever the `depth`.
    fn write_routine(&mut self, depth: usize, heading: &str, id: RoutineId) {
        self.write_line(depth, heading);
        let instructions = &self.code.routine(id).code;
        let disassembler = Disassembler::new(self.code, instructions);
        for (index, LocatedInstruction { instruction, stamps, .. }) in (0..).zip(instructions) {
            let stamps = stamps.map(format_stamps).unwrap_or_default();
            let label = disassembler.label(index).map(|label| label + ":").unwrap_or_default();
            let instruction = disassembler.format_instruction(instruction);
            self.write_line(INSTRUCTION_DEPTH, format!("{stamps:<9} {label:<4} {instruction}"));
        }
    }
}
