//! Lowers a call of a builtin: matches its arguments to parameters by name, and fills in defaults.

use super::{KindUse, MISMATCH_ERROR, RoutineLowering, require_match};
use crate::Button;
use crate::builtins::{self, BoundArguments, Builtin, BuiltinClass};
use crate::bytecode::{Argument, NameId, Operand, Place, Type};
use crate::link::LinkResult;
use crate::vm::{Address, CallSite, Op, RareOp, ValueSource};

impl RoutineLowering<'_, '_, '_> {
    pub(super) fn lower_builtin_call(
        &mut self,
        name: NameId,
        arguments: &[Argument],
        result: Option<Place>,
    ) -> LinkResult {
        let builtin = find_builtin(self.class.resolver.units[self.unit].code.name(name))?;
        let kind_use = match builtin.name {
            builtins::BECOME => KindUse::Become,
            _ if builtin.class == BuiltinClass::Query => KindUse::Query,
            _ => KindUse::Spawn,
        };
        let mut site =
            self.using_kinds_as(kind_use, |lowering| lowering.bind_arguments(builtin, arguments))?;
        self.note_requirements(&site);

        let Some(place) = result else {
            self.emit_call_site(site);
            return Ok(());
        };
        let words = builtin.result.ok_or(MISMATCH_ERROR)?.words();
        let destination = self.destination(place, words)?;
        site.result = destination.address..destination.address + words as Address;
        self.emit_call_site(site);
        self.finish_write(destination);
        Ok(())
    }

    /// Makes the program's next call site, with an argument or a default for each parameter, and no
    /// result yet.
    fn bind_arguments(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Argument],
    ) -> LinkResult<CallSite> {
        let code = self.class.resolver.units[self.unit].code;
        let uses_int_overload =
            builtin.has_int_overload() && arguments.iter().all(|argument| argument.ty == Type::Int);
        let mut bound = BoundArguments::default();
        // This starting value is read only if the builtin has a parameter of any type, which
        // replaces it.
        let mut any_type = Type::Int;
        let mut first_word = 0;
        let mut matched_count = 0;
        for parameter in builtin.parameters {
            let words = parameter.words();
            match arguments.iter().find(|argument| code.name(argument.name) == parameter.name) {
                Some(argument) => {
                    match parameter.ty {
                        Some(ty) => require_match(uses_int_overload || ty == argument.ty)?,
                        None => any_type = argument.ty,
                    }
                    self.bind_operands(&mut bound, first_word, &argument.value)?;
                    matched_count += 1;
                }
                None => {
                    let default = parameter.default.ok_or(MISMATCH_ERROR)?.to_words();
                    bound.words[first_word..][..words].copy_from_slice(&default[..words]);
                }
            }
            first_word += words;
        }
        require_match(matched_count == arguments.len())?;
        let handler = builtin.select_handler(uses_int_overload);
        let index = self.class.code.call_sites.len() as u32;
        let cost = builtins::call_cost(builtin, &bound);
        Ok(CallSite { index, builtin, handler, arguments: bound, any_type, cost, result: 0..0 })
    }

    /// Stores the operands of one argument in `bound`, from `first_word` on.
    fn bind_operands(
        &mut self,
        bound: &mut BoundArguments,
        first_word: usize,
        operands: &[Operand],
    ) -> LinkResult {
        for (index, &operand) in (first_word..).zip(operands) {
            match self.lower_operand(operand)? {
                ValueSource::Constant(word) => bound.words[index] = word,
                ValueSource::Memory(address) => {
                    bound.words[index] = address.into();
                    bound.computed_mask |= 1 << index;
                }
            }
        }
        Ok(())
    }

    /// Notes the engine features that a call needs, and the room for any hitbox that it opens.
    fn note_requirements(&mut self, site: &CallSite) {
        let builtin = site.builtin;
        let requirements = &mut self.class.requirements;
        let features = &mut requirements.features;
        if builtin.parameters.iter().any(|parameter| parameter.ty == Some(Type::Entity)) {
            features.reads_other_entities = true;
        }
        if builtins::JOINT_BUILTINS.iter().any(|joint_builtin| joint_builtin.name == builtin.name) {
            features.joints = true;
        }
        if site.arguments.is_given(builtin, builtins::INFLICTS) {
            features.joints = true;
            features.reads_other_entities = true;
        }
        match builtin.name {
            builtins::BECOME => requirements.computes_form |= site.arguments.computed_mask != 0,
            builtins::NEAREST | builtins::NEXT_ENTITY => {
                features.lists_entities = true;
                features.reads_other_entities = true;
            }
            builtins::WAY_TO | builtins::HAS_WAY => features.pathfinding = true,
            builtins::HITBOX => requirements.note_hitbox(&site.arguments),
            _ => {}
        }
    }

    /// Adds a call site to the program, and emits the op that runs it.
    fn emit_call_site(&mut self, site: CallSite) {
        if site.builtin.has_variable_cost {
            let op = RareOp::VariableCostCall { site: site.index };
            self.class.code.call_sites.push(site);
            return self.emit_rare(op);
        }
        let op = specialised_op(&site).unwrap_or(Op::Builtin { site: site.index });
        self.class.code.call_sites.push(site);
        self.emit(op);
    }
}

/// Gives an op that does the work of a call site with no call, if there is one.
fn specialised_op(site: &CallSite) -> Option<Op> {
    match site.builtin.name {
        builtins::HITBOX => Some(Op::Hitbox { site: site.index }),
        builtins::CLEAR_HITBOXES => Some(Op::ClearHitboxes { site: site.index }),
        builtins::HELD if site.arguments.computed_mask == 0 && !site.result.is_empty() => {
            let button = Button::from_word(site.arguments.words[0])?;
            Some(Op::Held { button, to: site.result.start })
        }
        _ => None,
    }
}

fn find_builtin(name: &str) -> LinkResult<&'static Builtin> {
    builtins::find(name).ok_or_else(|| {
        let name = name.escape_debug();
        format!("it calls `{name}`, which this Passframe does not have; it may need a newer one")
    })
}
