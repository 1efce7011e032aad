//! Putting entities, or rigs, after those that they are built on.

use std::collections::BTreeMap;

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::syntax::ast::Name;

/// Takes each one's name and base, and gives their indexes, otherwise in the order written. The
/// flag marks one whose base must be ignored, to break a circle.
///
/// One that names itself as its base builds on the library's of that name, which it hides.
pub(crate) fn sort_bases_first(
    context: &mut Context,
    mut all: Vec<(&Name, Option<&Name>)>,
    plural: &str,
) -> Vec<(usize, bool)> {
    if let Some((extra, _)) = all.get(limits::ENTITIES) {
        let things = format!("{plural} in one moveset");
        context.report(Diagnostic::too_many(extra.span, limits::ENTITIES, &things));
        all.truncate(limits::ENTITIES);
    }
    let by_name: BTreeMap<_, _> = all.iter().map(|(name, _)| &name.text).zip(0..).collect();
    let library = &context.model.library;
    let base_of = |index: usize| {
        let base = &all[index].1?.text;
        let hides = library.types.contains_key(base) || library.rigs.contains_key(base);
        by_name.get(base).copied().filter(|&found| !(found == index && hides))
    };

    let mut order: Vec<(usize, bool)> = Vec::new();
    let mut placed = vec![false; all.len()];
    for first in 0..all.len() {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(index) = next.filter(|&index| !placed[index]) {
            placed[index] = true;
            next = base_of(index);
            let circular = next.is_some_and(|next| next == index || line.contains(&(next, false)));
            if circular && let (name, Some(base)) = all[index] {
                let message = format!("`{}` is built on itself", name.text);
                let label = format!("this leads back to `{}`", name.text);
                let error = Diagnostic::new(Code::Circular, base.span, message).label(label);
                context.diagnostics.push(error.hint("give one of them another base, or none"));
            }
            line.push((index, circular));
        }
        order.extend(line.into_iter().rev());
    }
    order
}
