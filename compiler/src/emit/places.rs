//! Lowers reads and writes of variables, of their elements, and of other entities' fields.

use passframe_runtime::bytecode::{BinaryOp, Constant, Instruction, Operand, Place, Region};

use super::expression::has_side_effects;
use super::writer::Writer;
use crate::model::tree::{Expr, ExprKind};
use crate::source::Span;

/// Where a value is stored. Unlike a [`Place`], it can be in another entity, or at an offset that
/// is known only at run time.
#[derive(Clone, Copy)]
pub(super) struct Location {
    /// The handle of the entity that has the value, or `None` for the running entity.
    handle: Option<Operand>,
    start: Place,
    /// The number of words from `start` to the end of the variable, which bounds `dynamic_offset`.
    extent: u16,
    /// An offset from `start` in words, which is computed at run time.
    dynamic_offset: Option<Operand>,
}

impl Location {
    /// Returns the location of a whole variable or temporary in the running entity.
    fn whole(start: Place, word_count: usize) -> Location {
        Location { handle: None, start, extent: word_count as u16, dynamic_offset: None }
    }

    fn region(self) -> Region {
        let offset = self.dynamic_offset.unwrap_or(Operand::Constant(Constant::Int(0)));
        Region { start: self.start, words: self.extent, offset }
    }

    /// Returns the location as a place, if an ordinary operand can name it.
    fn direct_place(self) -> Option<Place> {
        let is_direct = self.handle.is_none() && self.dynamic_offset.is_none();
        is_direct.then_some(self.start)
    }
}

/// Returns an operand for each of the consecutive words that start at `place`.
pub(super) fn operands_at(place: Place, word_count: usize) -> Vec<Operand> {
    (0..word_count as u16).map(|offset| Operand::At(place.offset_by(offset))).collect()
}

impl Writer<'_, '_> {
    /// Evaluates the handle and the indexes in an expression, and returns where its value is. A
    /// value that is not stored anywhere is first evaluated into a temporary.
    pub(super) fn emit_location(&mut self, expr: &Expr) -> Location {
        let word_count = expr.ty.word_count();
        match &expr.kind {
            ExprKind::Local(local) => Location::whole(self.local_place(*local), word_count),
            ExprKind::Field(field) => {
                Location::whole(Place::Field(self.tables.field_reference(*field), 0), word_count)
            }
            ExprKind::ForeignField(handle, field) => {
                let handle = self.emit_operand(handle);
                let start = Place::Field(self.tables.field_reference(*field), 0);
                Location { handle: Some(handle), ..Location::whole(start, word_count) }
            }
            ExprKind::Projection(base, offset) => {
                let base = self.emit_location(base);
                let offset = *offset as u16;
                Location {
                    start: base.start.offset_by(offset),
                    extent: base.extent - offset,
                    ..base
                }
            }
            ExprKind::Index(operands) => self.emit_element_location(operands, word_count as u16),
            _ => {
                let temporary = self.allocate_temporary(word_count);
                self.emit_into(expr, temporary);
                Location::whole(temporary, word_count)
            }
        }
    }

    /// Emits the bounds check and the offset of `array[index]`. `stride` is an item's size in
    /// words.
    fn emit_element_location(&mut self, [array, index]: &[Expr; 2], stride: u16) -> Location {
        let base = self.emit_location(array);
        let offset = self.allocate_temporary(1);
        let index = self.emit_operand(index);
        let length = array.ty.word_count() as u16 / stride;
        self.push(Instruction::Index { to: offset, index, length, stride });
        if let Some(base_offset) = base.dynamic_offset {
            self.push(Instruction::Binary {
                op: BinaryOp::AddInt,
                to: offset,
                a: Operand::At(offset),
                b: base_offset,
            });
        }
        Location { dynamic_offset: Some(Operand::At(offset)), ..base }
    }

    /// Returns a place that holds the value at a location: the location itself, or else a copy.
    pub(super) fn emit_load(&mut self, location: Location, word_count: usize) -> Place {
        if let Some(place) = location.direct_place() {
            return place;
        }
        let to = self.allocate_temporary(word_count);
        let words = word_count as u16;
        let from = location.region();
        self.push(match location.handle {
            Some(handle) => Instruction::Read { to, words, handle, from },
            None => Instruction::Load { to, words, from },
        });
        to
    }

    /// Emits `target = value` or, with `op`, a compound assignment.
    pub(super) fn emit_assignment(
        &mut self,
        target: &Expr,
        op: Option<BinaryOp>,
        value: &Expr,
        span: Span,
    ) {
        let location = self.emit_location(target);
        let word_count = target.ty.word_count();
        if let Some(mut handle) = location.handle {
            // Evaluating the value could change the variable that holds the handle.
            if has_side_effects(value) {
                handle = self.copy_to_temporary(vec![handle])[0];
            }
            // Cycling gives a number to both words of a `vec`, as in `other.velocity *= 2`.
            let from = self.emit_operands(value).into_iter().cycle().take(word_count).collect();
            let from = self.copy_if_may_overlap(from);
            self.push(Instruction::Write { handle, to: location.region(), op, from });
        } else if let Some(op) = op {
            self.emit_compound_assignment(location, word_count, op, value);
        } else if let Some(place) = location.direct_place() {
            self.emit_into(value, place);
        } else {
            let from = self.emit_operands(value);
            let from = self.copy_if_may_overlap(from);
            self.push(Instruction::Store { to: location.region(), from });
        }
        // A write to a field is an event, and is *stamped* with the frames on which it can run.
        if matches!(location.start, Place::Field(..)) {
            self.stamp_last_instruction(span);
        }
    }

    /// Emits a compound assignment to a location in the running entity.
    fn emit_compound_assignment(
        &mut self,
        location: Location,
        word_count: usize,
        op: BinaryOp,
        value: &Expr,
    ) {
        let operands = self.emit_operands(value);
        if word_count == 1
            && let Some(place) = location.direct_place()
        {
            self.emit_per_word(op, &[Operand::At(place)], &operands, place);
            return;
        }
        let old_value = self.emit_load(location, word_count);
        let new_value = self.allocate_temporary(word_count);
        self.emit_per_word(op, &operands_at(old_value, word_count), &operands, new_value);
        let from = operands_at(new_value, word_count);
        match location.direct_place() {
            Some(place) => self.emit_move(from, place),
            None => self.push(Instruction::Store { to: location.region(), from }),
        }
    }

    /// Copies the source of an indirect write, if writing an early word could overwrite a later one
    /// before it is read.
    fn copy_if_may_overlap(&mut self, from: Vec<Operand>) -> Vec<Operand> {
        // The first word is read before any is written, and a constant cannot be overwritten.
        let may_overlap = from.iter().skip(1).any(|operand| matches!(operand, Operand::At(_)));
        if may_overlap { self.copy_to_temporary(from) } else { from }
    }
}
