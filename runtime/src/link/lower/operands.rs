//! Resolves the places, operands and regions of instructions to addresses and constants.

use super::{MISMATCH_ERROR, RoutineLowering, require_match};
use crate::bytecode::{Operand, Place, RefId, Region};
use crate::link::LinkResult;
use crate::link::members::FieldSlot;
use crate::link::resolver::ResolvedField;
use crate::vm::{Address, ArrayRegion, Op, ValueSource};

/// A place in the running entity's memory that an instruction writes to.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub(super) address: Address,
    /// The index of the flag that the place is part of, if it is part of one.
    flag: Option<u16>,
}

impl RoutineLowering<'_, '_, '_> {
    /// Gives the address of a word at this offset in the routine's area of frames.
    pub(super) fn area_address(&self, offset: usize) -> Address {
        (self.context.area + offset) as Address
    }

    pub(super) fn register_address(&self, register: u16) -> Address {
        self.area_address(self.frame.registers + usize::from(register))
    }

    /// Gives the address of a value of `words` words in the running entity, after checking that the
    /// value lies inside the routine's registers or inside one field.
    pub(super) fn place_address(&self, place: Place, words: usize) -> LinkResult<Address> {
        match place {
            Place::Register(first) => {
                require_match(
                    self.frame.registers + usize::from(first) + words <= self.frame.result,
                )?;
                Ok(self.register_address(first))
            }
            Place::Field(id, word_offset) => {
                let slot = self.field_slot(id)?;
                require_match(usize::from(word_offset) + words <= slot.words)?;
                let base = if slot.in_action { self.class.layout.action_variables } else { 0 };
                Ok((base + slot.offset) as Address + word_offset)
            }
        }
    }

    fn field_slot(&self, id: RefId) -> LinkResult<FieldSlot> {
        self.class.resolver.field_of(self.class.members, self.unit, id)
    }

    /// Resolves a place that `words` words are written to. The place must be writable.
    pub(super) fn destination(&self, place: Place, words: usize) -> LinkResult<Destination> {
        let address = self.place_address(place, words)?;
        let Place::Field(id, _) = place else { return Ok(Destination { address, flag: None }) };
        let slot = self.field_slot(id)?;
        require_match(slot.writable)?;
        Ok(Destination { address, flag: slot.flag })
    }

    /// Emits the op that must follow a write to a flag, if the destination is in a flag. That op
    /// notes who set the flag, which decides whether a `pass` keeps it.
    pub(super) fn finish_write(&mut self, destination: Destination) {
        if let Some(flag) = destination.flag {
            self.emit(Op::FlagWritten { flag });
        }
    }

    pub(super) fn lower_operand(&mut self, operand: Operand) -> LinkResult<ValueSource> {
        Ok(match operand {
            Operand::At(place) => ValueSource::Memory(self.place_address(place, 1)?),
            Operand::Constant(constant) => {
                ValueSource::Constant(self.class.lower_constant(self.unit, constant)?)
            }
        })
    }

    /// Lowers a list of operands for a rare op. Each counts toward the program's size.
    pub(super) fn lower_operands(
        &mut self,
        operands: &[Operand],
    ) -> LinkResult<Box<[ValueSource]>> {
        self.class.code.rare_operand_count += operands.len();
        operands.iter().map(|&operand| self.lower_operand(operand)).collect()
    }

    /// Gives the address of an operand. A constant has none, so it is first stored at `temporary`.
    pub(super) fn operand_in_memory(
        &mut self,
        operand: Operand,
        temporary: Address,
    ) -> LinkResult<Address> {
        match self.lower_operand(operand)? {
            ValueSource::Memory(address) => Ok(address),
            ValueSource::Constant(k) => {
                self.emit(Op::Set { to: temporary, k });
                Ok(temporary)
            }
        }
    }

    /// Lowers a region whose array is already known to begin at `start`.
    pub(super) fn lower_region(
        &mut self,
        start: Address,
        region: Region,
    ) -> LinkResult<ArrayRegion> {
        Ok(ArrayRegion { start, words: region.words, offset: self.lower_operand(region.offset)? })
    }

    /// Lowers a region that is reached through a handle, and gives the field that it lies in. An
    /// action's variables cannot be reached that way.
    pub(super) fn lower_handle_region(
        &mut self,
        region: Region,
    ) -> LinkResult<(ResolvedField, ArrayRegion)> {
        let Place::Field(id, word_offset) = region.start else { return Err(MISMATCH_ERROR.into()) };
        let field = self.class.resolver.field(self.unit, id)?;
        let start = field.slot.offset + usize::from(word_offset);
        let end = start + usize::from(region.words);
        require_match(!field.slot.in_action && end <= field.slot.range().end)?;
        Ok((field, self.lower_region(start as Address, region)?))
    }
}
