//! Sorts entities or rigs topologically by inheritance, and reports inheritance cycles.

use std::collections::BTreeMap;

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::TopLevel;
use crate::syntax::ast::Name;

/// Sorts declarations so that each comes after its base, and otherwise in source order. Each header
/// is a declaration's name and that of its base.
///
/// Returns the index of each declaration, and whether its base closes a cycle and must be ignored.
/// Declarations past [`limits::ENTITIES`] are reported as too many `plural_noun`, and left out.
pub(crate) fn sort_bases_first(
    context: &mut Context,
    mut headers: Vec<(&Name, Option<&Name>)>,
    plural_noun: &str,
) -> Vec<(usize, bool)> {
    if let Some((excess, _)) = headers.get(limits::ENTITIES) {
        let things = format!("{plural_noun} in one moveset");
        context.report(Diagnostic::too_many(excess.span, limits::ENTITIES, &things));
        headers.truncate(limits::ENTITIES);
    }
    let base_indexes = find_base_indexes(&headers, &context.model.library);

    let mut order = Vec::new();
    let mut visited = vec![false; headers.len()];
    for start in 0..headers.len() {
        // The chain runs from `start` up through its bases, until it meets one that was visited.
        let mut chain: Vec<(usize, bool)> = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next
            && !visited[index]
        {
            visited[index] = true;
            next = base_indexes[index];
            // A base closes a cycle if it is this declaration, or one that is built on it.
            let closes_cycle =
                next == Some(index) || chain.iter().any(|&(derived, _)| next == Some(derived));
            if closes_cycle && let (name, Some(base)) = headers[index] {
                context.report(cycle_error(name, base));
            }
            chain.push((index, closes_cycle));
        }
        order.extend(chain.into_iter().rev());
    }
    order
}

/// Returns the index of each declaration's base, or `None` if that is not among the declarations.
///
/// A declaration that names itself as its base builds on the library's of that name, if there is
/// one, and shadows it.
fn find_base_indexes(headers: &[(&Name, Option<&Name>)], library: &TopLevel) -> Vec<Option<usize>> {
    let index_by_name: BTreeMap<_, _> =
        headers.iter().enumerate().map(|(index, (name, _))| (&name.text, index)).collect();
    let base_index = |index: usize, base: &Name| {
        let base_index = *index_by_name.get(&base.text)?;
        let is_in_library =
            library.types.contains_key(&base.text) || library.rigs.contains_key(&base.text);
        if base_index == index && is_in_library { None } else { Some(base_index) }
    };
    headers.iter().enumerate().map(|(index, &(_, base))| base_index(index, base?)).collect()
}

fn cycle_error(name: &Name, base: &Name) -> Diagnostic {
    Diagnostic::new(Code::Circular, base.span, format!("`{}` is built on itself", name.text))
        .label(format!("this leads back to `{}`", name.text))
        .hint("give one of them another base, or none")
}
