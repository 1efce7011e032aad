//! Phrases that many messages share.

/// The candidate that a name was most likely meant to be, if any is close.
pub(crate) fn closest_match<'a>(
    name: &str,
    among: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = plain(name);
    let most = (wanted.chars().count() + 1) / 3;
    let close = among.into_iter().filter(|&other| other != name).filter_map(|candidate| {
        let other = plain(candidate);
        let comparable = other.len().abs_diff(wanted.len()) <= most;
        let distance = comparable.then(|| strsim::osa_distance(&wanted, &other))?;
        (distance <= most).then_some((distance, candidate))
    });
    close.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(
    name: &str,
    among: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest_match(name, among).map(|found| format!("did you mean `{found}`?"))
}

/// The nearest choice or, with none near, all of them if they are few.
pub(crate) fn suggest_choices<'a>(
    name: &str,
    among: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    const FEW: usize = 20;
    let among: Vec<_> = among.into_iter().collect();
    did_you_mean(name, among.iter().copied()).or_else(|| match among.len() {
        1 => Some(format!("the only one is `{}`", among[0])),
        2..=FEW => {
            Some(format!("choose from {}", join_list(among.into_iter().map(backticked), "and")))
        }
        _ => None,
    })
}

pub(crate) fn backticked(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

/// "a, b and c"
pub(crate) fn join_list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "1 argument", "2 arguments"
pub(crate) fn pluralize(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// "an action", "a `vec`"
pub(crate) fn with_article(noun: &str) -> String {
    let vowel = noun.trim_start_matches('`').starts_with(|c| "aeiouAEIOU".contains(c));
    format!("{} {noun}", if vowel { "an" } else { "a" })
}
