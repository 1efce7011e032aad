//! Lowering a call of a builtin: matching its arguments by name, and filling in the defaults.

use super::Instance;
use super::instruction::fits;
use crate::Button;
use crate::builtins::{self, BoundArguments};
use crate::bytecode::{Argument, NameId, Place, Type};
use crate::hitbox::{StoredHitbox, UNPACKED_WORDS, set_bits};
use crate::link::Linked;
use crate::vm::{Address, CallSite, Op, PackedHitbox, Source};

impl Instance<'_, '_, '_> {
    pub(super) fn builtin(
        &mut self,
        name: NameId,
        given: &[Argument],
        result: Option<Place>,
    ) -> Linked {
        let code = self.lowering.names.units[self.unit].code;
        let builtin = builtins::find(code.name(name)).ok_or_else(|| {
            let name = code.name(name).escape_debug();
            format!(
                "it calls `{name}`, which this Passframe does not have; it may need a newer one"
            )
        })?;
        let ints =
            builtin.has_int_overload() && given.iter().all(|argument| argument.ty == Type::Int);

        // A kind that is only looked for needs no room in a slot.
        let spawns =
            (builtin.name == builtins::NEAREST).then(|| self.lowering.needs.spawns.clone());
        let (mut arguments, mut any, mut at, mut used) =
            (BoundArguments::default(), Type::Int, 0, 0);
        for parameter in builtin.parameters {
            if let Some(argument) = given.iter().find(|a| code.name(a.name) == parameter.name) {
                fits(ints || parameter.ty.is_none_or(|ty| ty == argument.ty))?;
                if parameter.ty.is_none() {
                    any = argument.ty;
                }
                for (word, &operand) in (at..).zip(&argument.value) {
                    match self.source(operand)? {
                        Source::Constant(constant) => arguments.words[word] = constant,
                        Source::At(address) => {
                            arguments.words[word] = address.into();
                            arguments.computed |= 1 << word;
                        }
                    }
                }
                used += 1;
            } else {
                fits(parameter.default.is_some())?;
                let default = parameter.default.into_iter().flat_map(|literal| literal.to_words());
                for (word, default) in (at..at + parameter.words()).zip(default) {
                    arguments.words[word] = default;
                }
            }
            self.lowering.needs.uses.reads_other_entities |= parameter.ty == Some(Type::Entity);
            at += parameter.words();
        }
        fits(used == given.len() && (result.is_none() || builtin.result.is_some()))?;
        let needs = &mut self.lowering.needs;
        if let Some(spawns) = spawns {
            (needs.spawns, needs.uses.nearest, needs.uses.reads_other_entities) =
                (spawns, true, true);
        }
        needs.uses.joints |= builtins::BONES.iter().any(|known| known.name == builtin.name);
        needs.uses.pathfinding |= builtins::WAYS.contains(&builtin.name);
        if builtin.name == builtins::HITBOX {
            let constant = arguments.computed & 1 == 0;
            self.lowering.needs.hitbox_ids.insert(constant.then_some(arguments.words[0]));
        }

        let words = result.and(builtin.result).map_or(0, Type::words);
        let target = self.target(result.unwrap_or(Place::Register(0)), words)?;
        let site = self.lowering.code.sites.len() as u32;
        self.lowering.code.sites.push(CallSite {
            builtin,
            handler: builtin.select_handler(ints),
            arguments,
            any_type: any,
            result: target.to..target.to + words as u16,
        });
        let op = self.shortcut(site).unwrap_or(Op::Builtin { site });
        self.write(target, op);
        Ok(())
    }

    /// An op that does what a site does, if there is one.
    fn shortcut(&mut self, site: u32) -> Option<Op> {
        let code = &mut *self.lowering.code;
        let CallSite { builtin, arguments: BoundArguments { words, computed }, result, .. } =
            &code.sites[site as usize];
        match builtin.name {
            builtins::HITBOX if computed & 1 == 0 && computed >> UNPACKED_WORDS == 0 => {
                let hitbox = StoredHitbox::pack(*words.first_chunk()?)?;
                let computed = set_bits(*computed).map(|word| (word as u8, words[word] as Address));
                code.hitboxes.push(PackedHitbox { hitbox, computed: computed.collect() });
                Some(Op::Hitbox { site, packed: code.hitboxes.len() as u32 - 1 })
            }
            "clear_hitboxes" => Some(Op::ClearHitboxes { site }),
            "held" if *computed == 0 && !result.is_empty() => {
                Some(Op::Held { button: *Button::ALL.get(words[0] as usize)?, to: result.start })
            }
            _ => None,
        }
    }
}
