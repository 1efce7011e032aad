//! Helpers for the wording of messages: spelling suggestions, lists, plurals and articles.

/// The most choices that a hint lists in full.
const MAX_LISTED_CHOICES: usize = 20;

/// Returns a name in lower case and without underscores, so that naming styles compare as equal.
pub(super) fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// Returns the candidate that a misspelt name was most likely meant to be, if any is close. About one
/// edit in three characters is allowed, and the first candidate wins a tie.
pub(crate) fn closest_match<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let target = normalize_name(name);
    let max_distance = (target.chars().count() + 1) / 3;
    let mut closest = None;
    let mut closest_distance = usize::MAX;
    for candidate in candidates {
        let normalized = normalize_name(candidate);
        // The name itself is no suggestion. Lengths that differ by too much rule a candidate out
        // before its distance is measured.
        if candidate == name || normalized.len().abs_diff(target.len()) > max_distance {
            continue;
        }
        let distance = strsim::osa_distance(&target, &normalized);
        if distance <= max_distance && distance < closest_distance {
            closest = Some(candidate);
            closest_distance = distance;
        }
    }
    closest
}

/// Returns a hint that names the [`closest_match`], if there is one.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest_match(name, candidates).map(|suggestion| format!("did you mean `{suggestion}`?"))
}

/// Returns a hint that names the closest choice. If none is close and they are few, it lists them all.
pub(crate) fn suggest_choices<'a>(
    name: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let choices: Vec<_> = choices.into_iter().collect();
    if let Some(hint) = did_you_mean(name, choices.iter().copied()) {
        return Some(hint);
    }
    match choices.len() {
        1 => Some(format!("the only one is `{}`", choices[0])),
        2..=MAX_LISTED_CHOICES => {
            Some(format!("choose from {}", join_list(choices.into_iter().map(backticked), "and")))
        }
        _ => None,
    }
}

pub(crate) fn backticked(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

/// Joins items as prose, such as "a, b and c".
pub(crate) fn join_list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// Writes a count with its noun, such as "1 argument" or "2 arguments".
pub(crate) fn pluralize(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Puts the indefinite article before a noun, as in "an action" or "a `vec`".
pub(crate) fn with_article(noun: &str) -> String {
    let starts_with_vowel = noun.trim_start_matches('`').starts_with(|c| "aeiouAEIOU".contains(c));
    let article = if starts_with_vowel { "an" } else { "a" };
    format!("{article} {noun}")
}
