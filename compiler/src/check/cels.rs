//! Checks `cel(n)`, which is the frame on which a move's animation reaches one of its sprite's pictures.

use super::Scope;
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Arguments, Expr};
use crate::model::{Scalar, Subaction, Ty};
use crate::source::Span;

impl Scope<'_, '_, '_> {
    /// Folds a call of `cel`, whose arguments have been checked, to a constant.
    pub(super) fn fold_cel(&mut self, arguments: &Arguments, span: Span) -> Expr {
        match self.cel_frame(arguments, span) {
            Ok(Some(frame)) => Expr::scalar(Scalar::Int(frame.cast_signed()), Ty::INT, span),
            Ok(None) => Expr::broken(span),
            Err(error) => self.fail(error),
        }
    }

    /// Returns `Ok(None)` if an earlier error has left the animation unknown.
    fn cel_frame(&self, arguments: &Arguments, span: Span) -> Result<Option<u32>, Diagnostic> {
        let model = self.model();
        let (_, number) = &arguments[0];
        let Some(cel) = number.constant_int() else {
            let error = Diagnostic::new(
                Code::NotConstant,
                number.span,
                "a cel's number must be a constant",
            );
            return Err(error.hint("the compiler works out its frame before the match"));
        };
        let is_this_list = |subaction: &Subaction| {
            self.routine.is_some_and(|list| subaction.lists.contains(&list))
        };
        let Some((id, subaction)) =
            model.all::<Subaction>().find(|(_, subaction)| is_this_list(subaction))
        else {
            let error =
                Diagnostic::new(Code::Misplaced, span, "`cel` belongs in a subaction's list");
            return Err(error.hint(
                "only there is the animation known; pass `cel(3)` to a function as an argument",
            ));
        };

        let name = &subaction.name.text;
        let animation =
            model.subaction_chain(subaction.entity, id).find_map(|id| model[id].animation.as_ref());
        let Some((animation, rig)) = animation.zip(model[subaction.entity].rig) else {
            let error = Diagnostic::new(
                Code::UnknownAsset,
                span,
                format!("`{name}` has no animation, so it has no cels"),
            );
            return Err(error.hint(format!("name one, as in `{name}(animation: \"idle\")`")));
        };
        let is_missing = !model[rig].animation_lengths.contains_key(animation);
        // An animation that this subaction names and the rig lacks has been reported.
        if is_missing && (model[rig].is_incomplete || subaction.animation.is_some()) {
            return Ok(None);
        }

        let starts = model.cel_starts(rig, animation);
        if let Some(&frame) = starts.get(&cel) {
            return Ok(Some(frame));
        }
        let error = match starts.last_key_value() {
            Some((&last, _)) if (1..last).contains(&cel) => Diagnostic::new(
                Code::OutOfRange,
                number.span,
                format!("`{animation}` never shows cel {cel}"),
            )
            .hint("give the cel at least 1 tick, or choose another"),
            Some((&last, _)) => {
                let message = format!(
                    "`{animation}` has {}, so it has no cel {cel}",
                    pluralize(last as usize, "cel")
                );
                Diagnostic::new(Code::OutOfRange, number.span, message).hint("cels count from 1")
            }
            None => {
                let message =
                    format!("the rig `{}` has no sprites for `{animation}`", model[rig].name.text);
                Diagnostic::new(Code::UnknownAsset, span, message)
                    .label("so there are no cels to count")
                    .hint(format!(
                        "add `{animation}_strip4.png`, or give `{name}` another `animation`"
                    ))
            }
        };
        Err(error)
    }
}
