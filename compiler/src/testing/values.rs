//! Converting constants to the program's words, and words back to values for a failure message.

use passframe_runtime::bytecode::{Type, Word};
use passframe_runtime::{Kind, Program, Value};

use super::interpreter::{Interpreter, test_failure};
use crate::diagnostic::Diagnostic;
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Entity, Id, Model, Scalar, Ty};

/// The word that represents `none`.
pub(super) const NONE_WORD: Word = 0;

/// The index of the moveset among the packages that are linked with the library. It is the only
/// one.
const MOVESET_PACKAGE: usize = 0;

/// Finds the linked program's kind (its id for a type of entity) for one of the model's entities.
pub(super) fn linked_kind(model: &Model, program: &Program, entity: Id<Entity>) -> Kind {
    let name = &model[entity].name;
    if model.is_in_moveset(name.span)
        && let Some(kind) =
            program.kinds(MOVESET_PACKAGE).find(|&kind| program.kind_name(kind) == name.text)
    {
        return kind;
    }
    program.library_kind(&name.text).expect("the program was linked from this model")
}

impl Interpreter<'_> {
    /// Converts one scalar of a constant to the word that the linked program uses for it.
    pub(super) fn encode_scalar(&mut self, scalar: &Scalar) -> Word {
        let model = self.model;
        let program = self.playback.sandbox.program();
        let move_word = |entity, ty, name: &str| {
            program.move_word(linked_kind(model, program, entity), ty, name)
        };
        let word = match *scalar {
            Scalar::Action(id) => move_word(model[id].entity, Type::Action, &model[id].name.text),
            Scalar::Subaction(id) => {
                move_word(model[id].entity, Type::Subaction, &model[id].name.text)
            }
            Scalar::EntityKind(id) => Some(linked_kind(model, program, id).word()),
            Scalar::Name(ref name) => Some(self.intern(name)),
            _ => scalar.to_word(),
        };
        word.unwrap_or(NONE_WORD)
    }

    /// Returns a name's index in the symbol table, adding it if it is new.
    fn intern(&mut self, name: &str) -> Word {
        if let Some(index) = self.symbols.iter().position(|symbol| symbol == name) {
            return index as Word;
        }
        self.symbols.push(name.into());
        (self.symbols.len() - 1) as Word
    }

    /// Converts words to a value that can be shown to an author.
    pub(super) fn decode_value(&self, ty: &Ty, words: &[Word]) -> Value {
        if let Ty::Array(item_ty, _) = ty {
            let items = words.chunks(item_ty.word_count());
            return Value::Array(items.map(|item| self.decode_value(item_ty, item)).collect());
        }
        // The sandbox does not know the symbols that only the test has.
        if matches!(*ty, Ty::Enum(_) | Ty::STRING)
            && let Some(symbol) = self.symbols.get(words[0] as usize)
        {
            return Value::Text(symbol.clone());
        }
        self.playback.sandbox.decode_value(ty.runtime_type(), words)
    }

    /// Makes the failure for a condition that has just been false, labelled with its operands'
    /// values.
    pub(super) fn condition_failure(&self, condition: &Expr, message: String) -> Diagnostic {
        let mut operands = Vec::new();
        collect_shown_operands(condition, &mut operands);
        let mut labels = Vec::new();
        for operand in operands {
            // An operand that `&&` or `||` skipped has no value.
            if let Some(words) = self.last_values.get(&std::ptr::from_ref(operand)) {
                let value = self.decode_value(&operand.ty, words);
                labels.push((operand.span, format!("this is {value}")));
            }
        }
        let mut failure = test_failure(condition.span, message).label("this is false");
        if !labels.is_empty() {
            failure.labels = labels;
        }
        failure
    }
}

/// Collects the operands whose values explain a condition. The search looks through comparisons,
/// logical operators and implicit conversions. It leaves out constants, which the source shows.
fn collect_shown_operands<'e>(expr: &'e Expr, shown: &mut Vec<&'e Expr>) {
    use ExprKind::{AllTrue, Binary, Constant, ShortCircuit, Unary};
    if matches!(expr.kind, Constant(_)) {
        return;
    }
    let operands = expr.operands();
    let is_operator =
        matches!(expr.kind, Unary(..) | Binary { .. } | AllTrue(_) | ShortCircuit { .. });
    // An expression that the checker inserted has the same span as its operand.
    let is_implicit = operands.first().is_some_and(|operand| operand.span == expr.span);
    if (is_operator && expr.ty == Ty::BOOL) || is_implicit {
        for operand in operands {
            collect_shown_operands(operand, shown);
        }
    } else {
        shown.push(expr);
    }
}
