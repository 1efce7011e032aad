//! From the model's constants to the program's words, and from words back to what an author reads.

use passframe_runtime::bytecode::{Type, Word};
use passframe_runtime::{Kind, Program, Value};

use super::walk::{Run, failure};
use crate::diagnostic::Diagnostic;
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Entity, Id, Model, Scalar, Ty};

pub(super) type Words = Vec<Word>;

pub(super) fn kind_of(model: &Model, program: &Program, entity: Id<Entity>) -> Kind {
    let name = &model[entity].name;
    let own = program
        .kinds(0)
        .find(|&kind| model.is_in_moveset(name.span) && program.kind_name(kind) == name.text);
    own.or_else(|| program.library_kind(&name.text))
        .expect("the program was linked from this model")
}

impl Run<'_> {
    pub(super) fn constant(&mut self, scalar: &Scalar) -> Word {
        let (model, program) = (self.model, self.rehearsal.program());
        let of_move =
            |entity, ty, name: &str| program.move_word(kind_of(model, program, entity), ty, name);
        let word = match *scalar {
            Scalar::Action(id) => of_move(model[id].entity, Type::Action, &model[id].name.text),
            Scalar::Subaction(id) => {
                of_move(model[id].entity, Type::Subaction, &model[id].name.text)
            }
            Scalar::EntityKind(id) => Some(kind_of(model, program, id).word()),
            Scalar::Name(ref name) => {
                let known = self.names.iter().position(|known| known == name);
                self.names.extend(known.is_none().then(|| name.clone()));
                Some(known.unwrap_or(self.names.len() - 1) as Word)
            }
            _ => scalar.to_word(),
        };
        word.unwrap_or(0)
    }

    pub(super) fn show(&self, ty: &Ty, words: &[Word]) -> Value {
        match (ty, self.names.get(words[0] as usize)) {
            (Ty::Array(item, _), _) => Value::Array(
                words.chunks(item.word_count()).map(|words| self.show(item, words)).collect(),
            ),
            (&(Ty::Enum(_) | Ty::STRING), Some(name)) => Value::Text(name.clone()),
            _ => self.rehearsal.decode_value(ty.runtime_type(), words),
        }
    }

    /// The failure of a condition that has just been false, with the values that made it so.
    pub(super) fn refute(&self, condition: &Expr, message: String) -> Diagnostic {
        let mut sides = Vec::new();
        find_sides(condition, &mut sides);
        let labels = sides.into_iter().filter_map(|side| {
            let value = self.show(&side.ty, self.seen.get(&std::ptr::from_ref(side))?);
            Some((side.span, format!("this is {value}")))
        });
        let labels: Vec<_> = labels.collect();
        let mut refuted = failure(condition.span, message).label("this is false");
        if !labels.is_empty() {
            refuted.labels = labels;
        }
        refuted
    }
}

/// What a condition compares, leaving out the constants, which speak for themselves.
fn find_sides<'e>(value: &'e Expr, sides: &mut Vec<&'e Expr>) {
    use ExprKind::*;
    let is_written = value.operands().first().is_none_or(|inner| inner.span != value.span);
    match value.kind {
        Constant(_) => {}
        Unary(..) | Binary { .. } | AllTrue(_) | ShortCircuit { .. } if value.ty == Ty::BOOL => {
            value.operands().into_iter().for_each(|operand| find_sides(operand, sides))
        }
        _ if is_written => sides.push(value),
        _ => value.operands().into_iter().for_each(|operand| find_sides(operand, sides)),
    }
}
