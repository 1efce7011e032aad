//! Finding the code that runs during a match, which cannot be converted, so that it can be listed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Attack, CharacterFiles};
use crate::gml::names_by_line;
use crate::report::{Issue, Place, Report};
use crate::text::list;

const DECLARATIVE_SCRIPTS: [&str; 3] = ["init", "load", "colors"];

/// The scripts in which a mention of an attack changes how that attack plays.
const ATTACK_SCRIPTS: [&str; 6] =
    ["attack_update", "set_attack", "hit_player", "hitbox_init", "hitbox_update", "update"];

/// The most lines that are listed for one attack in one script.
const LISTED_LINES: usize = 6;

/// Whether a script changes how the character plays, and not only how it looks or how CPUs use it.
fn affects_whole_character(script: &str) -> bool {
    let is_article = script.starts_with("article") && script.ends_with("_update");
    is_article || ["update", "hit_player", "got_hit", "parry"].contains(&script)
}

/// Lists every other script in the report, and gives each attack an issue for each script that acts
/// on it. Returns an issue for each script that acts on the character as a whole.
pub(super) fn find(
    files: &CharacterFiles,
    attacks: &mut BTreeMap<Rc<str>, Attack>,
    report: &mut Report,
) -> Vec<Issue> {
    let mut general_issues = Vec::new();
    for file in files.in_folder("scripts") {
        let script = file.stem().to_lowercase();
        if DECLARATIVE_SCRIPTS.contains(&script.as_str()) {
            continue;
        }
        let text = file.text();
        let names = Vec::from_iter(names_by_line(&text));
        let (Some(&(_, first_line)), Some(&(_, last_line))) = (names.first(), names.last()) else {
            continue;
        };
        let place = |line| Place { file: file.path.as_str().into(), line: Some(line) };
        report
            .add_script(Issue::new(&place(first_line), format!("all of it, to line {last_line}")));
        if affects_whole_character(&script) {
            general_issues.push(Issue::new(&place(first_line), "this script was not converted"));
        }
        if !ATTACK_SCRIPTS.contains(&script.as_str()) {
            continue;
        }

        let mut lines_by_name: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        for (name, line) in names.into_iter().filter(|(name, _)| attacks.contains_key(*name)) {
            lines_by_name.entry(name).or_default().push(line);
        }
        for (name, mut lines) in lines_by_name {
            lines.dedup();
            let Some(attack) = attacks.get_mut(name) else { continue };
            attack.is_scripted = true;
            attack.issues.push(Issue::new(&place(lines[0]), describe_mentions(name, &lines[1..])));
        }
    }
    general_issues
}

fn describe_mentions(attack: &str, later_lines: &[u32]) -> String {
    let others = match later_lines {
        [] => String::new(),
        [line] => format!(" (also on line {line})"),
        lines if lines.len() <= LISTED_LINES => format!(" (also on lines {})", list(lines)),
        lines => format!(" (also on lines {} and later)", list(&lines[..LISTED_LINES])),
    };
    format!("the code for {attack} was not converted{others}")
}
