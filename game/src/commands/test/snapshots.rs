//! A moveset's snapshots: saved copies of its listing (its disassembly) and its frame data, which
//! `passframe test` compares with the present ones.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_runtime::Program;
use passframe_session::load::{LoadedMoveset, fighter_kinds, link};
use similar::TextDiff;

use super::results::{TestResults, hide_control_characters};
use crate::commands::frames::measure;
use crate::failure::{Failure, Result};
use crate::frame_data::text_table;
use crate::lookup::MOVESET_INDEX;
use crate::output::{OutputFile, OutputGuard, OutputKind};

/// How many unchanged lines a diff shows on each side of a change.
const DIFF_CONTEXT_LINES: usize = 1;
/// How the lines start that a diff uses as headings: the column names of the frame data, and the
/// members of an entity in the listing.
const HEADING_PREFIXES: [&str; 5] = ["Move ", "  subaction ", "  action ", "  fn ", "  on "];

/// The two snapshots of one moveset, which need not exist yet.
pub(super) struct Snapshots {
    listing: Snapshot,
    frame_data: Snapshot,
}

struct Snapshot {
    path: PathBuf,
    /// The permission to write the path, which only `--update` gets.
    output: Option<OutputFile>,
}

impl Snapshots {
    pub(super) fn new(moveset_path: &Path) -> Snapshots {
        Snapshots {
            listing: Snapshot::new(moveset_path, "listing"),
            frame_data: Snapshot::new(moveset_path, "frames"),
        }
    }

    /// Whether either snapshot has been saved.
    pub(super) fn exist(&self) -> bool {
        self.listing.path.exists() || self.frame_data.path.exists()
    }

    /// Claims both files, so that [`Snapshots::check`] rewrites one that differs.
    pub(super) fn claim_for_update(&mut self, moveset_path: &Path) -> Result {
        if let Some(folder) = self.listing.path.parent() {
            // If the folder cannot be made, the claim fails and says why.
            _ = fs::create_dir_all(folder);
        }
        let mut guard = OutputGuard::new([moveset_path]);
        self.listing.output = Some(guard.claim(&self.listing.path, OutputKind::ListingSnapshot)?);
        self.frame_data.output =
            Some(guard.claim(&self.frame_data.path, OutputKind::FrameDataSnapshot)?);
        Ok(())
    }

    /// Adds a result for each snapshot. A fault in a move fails the frame data's snapshot.
    pub(super) fn check(
        &self,
        moveset: &LoadedMoveset,
        listing: &str,
        results: &mut TestResults,
    ) -> Result {
        self.listing.check(listing, results)?;
        let program = Arc::new(link(&[moveset])?);
        match frame_tables(&program) {
            Ok(tables) => self.frame_data.check(&tables, results)?,
            Err(Failure::Content(fault)) => results.fail(&self.frame_data.title(), &fault),
            Err(failure) => return Err(failure),
        }
        Ok(())
    }
}

/// Formats the frame data of every fighter in the moveset.
fn frame_tables(program: &Arc<Program>) -> Result<String> {
    let mut tables = Vec::new();
    for fighter in fighter_kinds(program, MOVESET_INDEX) {
        tables.push(text_table(&measure(program, fighter)?));
    }
    Ok(tables.join("\n"))
}

impl Snapshot {
    /// Locates `snapshots/NAME.txt` in a moveset's folder, or `FILE.NAME.txt` beside a single file.
    fn new(moveset_path: &Path, name: &str) -> Snapshot {
        let path = if moveset_path.is_dir() {
            moveset_path.join("snapshots").join(name).with_extension("txt")
        } else {
            moveset_path.with_extension(format!("{name}.txt"))
        };
        Snapshot { path, output: None }
    }

    fn title(&self) -> String {
        self.path.display().to_string()
    }

    /// Compares the snapshot with the present text, or updates it, and adds the result.
    fn check(&self, current_text: &str, results: &mut TestResults) -> Result {
        let title = self.title();
        let saved = self.read()?;
        let current = normalize(current_text);
        if saved.as_ref() == Some(&current) {
            results.pass(&title);
        } else if let Some(output) = &self.output {
            output.save(current_text.as_bytes())?;
            results.pass(&format!("{title} (written)"));
        } else {
            results.fail(&title, &describe_mismatch(saved.as_deref(), &current));
        }
        Ok(())
    }

    /// Reads and normalizes the saved text, or returns `None` if there is no file.
    fn read(&self) -> Result<Option<String>> {
        match fs::read(&self.path) {
            Ok(bytes) => Ok(Some(normalize(&String::from_utf8_lossy(&bytes)))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(Failure::Request(format!("cannot read `{}`: {}", self.title(), error.kind())))
            }
        }
    }
}

/// Removes the differences that Git and editors make unasked: line endings, a byte-order mark and
/// trailing white space.
fn normalize(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut normalized = String::new();
    for line in text.trim_start_matches('\u{feff}').trim_end().lines() {
        normalized += line.trim_end();
        normalized += "\n";
    }
    normalized
}

fn describe_mismatch(saved: Option<&str>, current: &str) -> String {
    match saved {
        None => "it is missing; write it with --update".into(),
        Some(saved) if saved.contains(['\0', char::REPLACEMENT_CHARACTER]) => {
            "it is not UTF-8 text; write it again with --update".into()
        }
        Some(saved) => {
            let diff = format_diff(saved, current);
            format!("{diff}If that is what you meant, run again with --update.")
        }
    }
}

/// Formats a line diff, in which each hunk starts with `@` and the heading that it comes under.
fn format_diff(saved: &str, current: &str) -> String {
    let diff = TextDiff::from_lines(saved, current);
    let current_lines: Vec<_> = current.lines().collect();
    let mut text = String::new();
    for hunk in diff.grouped_ops(DIFF_CONTEXT_LINES) {
        match heading_above(&current_lines, hunk[0].new_range().start) {
            Some(heading) => text += &format!("@ {}\n", heading.trim_start()),
            None => text += "@\n",
        }
        for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let line = hide_control_characters(change.value().trim_end());
            text += &format!("{} {line}\n", change.tag());
        }
    }
    text
}

/// Finds the nearest heading above a line, unless that line is itself a heading.
fn heading_above<'a>(lines: &[&'a str], line_index: usize) -> Option<&'a str> {
    if lines.get(line_index).is_some_and(|line| is_heading(line)) {
        return None;
    }
    lines[..line_index].iter().copied().rfind(|line| is_heading(line))
}

fn is_heading(line: &str) -> bool {
    let line = line.replace("override ", "");
    HEADING_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}
