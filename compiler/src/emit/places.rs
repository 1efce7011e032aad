//! Reading and writing variables, their parts, and those of other entities.

use passframe_runtime::bytecode::{BinaryOp, Instruction, Operand, Place, Region};

use super::expression::has_effects;
use super::routine::{Writer, int};
use crate::model::tree::{Expr, ExprKind};
use crate::source::Span;

/// Where a value is kept.
#[derive(Clone, Copy)]
pub(super) struct Location {
    /// The entity that has it, unless that is the running one.
    handle: Option<Operand>,
    start: Place,
    /// How many words there are from `start` to the end of the variable.
    room: u16,
    /// Words further on, by an index that only the match can tell.
    offset: Option<Operand>,
}

impl Location {
    fn region(self) -> Region {
        Region { start: self.start, words: self.room, offset: self.offset.unwrap_or(int(0)) }
    }

    /// Its place, if instructions can name that directly.
    fn place(self) -> Option<Place> {
        (self.handle.is_none() && self.offset.is_none()).then_some(self.start)
    }
}

pub(super) fn words_at(place: Place, words: usize) -> Vec<Operand> {
    (0..words as u16).map(|word| Operand::At(place.offset_by(word))).collect()
}

impl Writer<'_, '_> {
    /// A value that is kept nowhere is put in temporaries.
    pub(super) fn locate(&mut self, value: &Expr) -> Location {
        let room = value.ty.word_count() as u16;
        let whole = |start| Location { handle: None, start, room, offset: None };
        match &value.kind {
            ExprKind::Local(local) => whole(self.local(*local)),
            ExprKind::Field(field) => whole(Place::Field(self.tables.field(*field), 0)),
            ExprKind::ForeignField(handle, field) => Location {
                handle: Some(self.operand(handle)),
                ..whole(Place::Field(self.tables.field(*field), 0))
            },
            ExprKind::Projection(of, words) => {
                let (of, words) = (self.locate(of), *words as u16);
                Location { start: of.start.offset_by(words), room: of.room - words, ..of }
            }
            ExprKind::Index(parts) => {
                let (array, to) = (self.locate(&parts[0]), self.temporary(1));
                let (index, length) =
                    (self.operand(&parts[1]), parts[0].ty.word_count() as u16 / room);
                self.push(Instruction::Index { to, index, length, stride: room });
                if let Some(outer) = array.offset {
                    self.push(Instruction::Binary {
                        op: BinaryOp::AddInt,
                        to,
                        a: Operand::At(to),
                        b: outer,
                    });
                }
                Location { offset: Some(Operand::At(to)), ..array }
            }
            _ => {
                let place = self.temporary(room.into());
                self.store(value, place);
                whole(place)
            }
        }
    }

    /// Gives a place that has the value: its own, or a copy.
    pub(super) fn load(&mut self, location: Location, words: usize) -> Place {
        location.place().unwrap_or_else(|| {
            let (to, words, from) = (self.temporary(words), words as u16, location.region());
            self.push(match location.handle {
                Some(handle) => Instruction::Read { to, words, handle, from },
                None => Instruction::Load { to, words, from },
            });
            to
        })
    }

    pub(super) fn assign(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr, span: Span) {
        let (mut location, words) = (self.locate(target), target.ty.word_count());
        if has_effects(value) {
            location.handle = location.handle.map(|handle| self.copied(vec![handle])[0]);
        }
        match (location.place(), location.handle, op) {
            (Some(place), _, None) => self.store(value, place),
            (_, Some(handle), _) => {
                let from = self.operands(value).into_iter().cycle().take(words).collect();
                let from = self.settled(from);
                self.push(Instruction::Write { handle, to: location.region(), op, from });
            }
            (Some(place), _, Some(op)) if words == 1 => {
                let by = self.operands(value);
                self.word_by_word(op, &[Operand::At(place)], &by, place);
            }
            (place, None, _) => {
                let mut from = self.operands(value);
                if let Some(op) = op {
                    let (old, new) = (self.load(location, words), self.temporary(words));
                    self.word_by_word(op, &words_at(old, words), &from, new);
                    from = words_at(new, words);
                }
                match place {
                    Some(place) => self.copy(from, place),
                    None => {
                        let from = if op.is_none() { self.settled(from) } else { from };
                        self.push(Instruction::Store { to: location.region(), from });
                    }
                }
            }
        }
        if matches!(location.start, Place::Field(..)) {
            self.stamp_last(span);
        }
    }

    /// Copies words that a write to an unknown place could change before it has read them all.
    fn settled(&mut self, from: Vec<Operand>) -> Vec<Operand> {
        let at_risk = from.iter().skip(1).any(|word| matches!(word, Operand::At(_)));
        if at_risk { self.copied(from) } else { from }
    }
}
