//! The compiler, as the playground uses it. It runs in a worker, which the page can stop and replace.
//!
//! Requests about a place in a file take its line and column as the Language Server Protocol counts
//! them, and answer in that protocol's JSON.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use lsp_types::{Position, Range, Uri};
use passframe_combos::{Matchup, OneThread, QUICK_DEPTH, Scope, search};
use passframe_compiler::analysis::{Analysis, semantic_tokens_legend};
use passframe_compiler::{Compilation, Moveset, SOURCE_BYTES, compile};
use passframe_platform::MemoryStorage;
use passframe_runtime::Package;
use passframe_session::Fighter;
use passframe_session::StandardTestHost;
use passframe_session::load::{LIBRARY, LoadedMoveset, load_bundled_imports};
use serde_json::json;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::moves::Subject;

/// Diagnostics name a moveset's files with no folder before them.
const NO_FOLDER: &str = "";
/// The storage that tests load maps from. The playground has none, so they get only bundled stages.
static NO_FILES: LazyLock<MemoryStorage> = LazyLock::new(MemoryStorage::default);

/// The most problems that are listed, as in a terminal.
const MAX_PROBLEMS: usize = 100;
const WHOLE_FILE: Range = Range {
    start: Position { line: 0, character: 0 },
    end: Position { line: u32::MAX, character: 0 },
};

/// One version of a moveset. It is compiled and analysed when that is first needed.
#[wasm_bindgen]
#[derive(Default)]
pub struct Draft {
    moveset: Moveset,
    compilation: OnceCell<Compilation>,
    analysis: OnceCell<Analysis<'static>>,
}

/// The most bytes of source in a moveset.
#[wasm_bindgen(js_name = maxSourceBytes)]
pub fn max_source_bytes() -> usize {
    SOURCE_BYTES
}

/// Makes a URI that stands for a file. Hexadecimal suits any name.
fn uri_of(file: &str, is_in_library: bool) -> Uri {
    let scheme = if is_in_library { "library" } else { "moveset" };
    let digits: String = file.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("{scheme}:{digits}").parse().expect("the URI has only letters and digits")
}

fn own_uri(file: &str) -> Uri {
    let is_in_library = false;
    uri_of(file, is_in_library)
}

#[wasm_bindgen]
impl Draft {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Draft {
        Draft::default()
    }

    /// Adds a file. Every file must be added before any other method is called.
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.moveset.add(name, bytes);
    }

    /// Compiles the moveset, and returns the JSON of a `BuildSummary`.
    pub fn build(&self) -> String {
        let problems: Vec<_> = self.compilation().records(NO_FOLDER).take(MAX_PROBLEMS).collect();
        let fighters = self.loaded().and_then(|loaded| Ok(Fighter::list_main(loaded)?));
        let names: Vec<_> =
            fighters.unwrap_or_default().into_iter().map(|fighter| fighter.title).collect();
        json!({ "problems": problems, "fighters": names }).to_string()
    }

    /// Returns the bytes of the package, which are the same as `passframe build` writes.
    pub fn package(&self) -> Option<Vec<u8>> {
        self.compilation().package().map(Package::to_bytes)
    }

    /// Returns the JSON of a list of `MoveEntry`.
    pub fn moves(&self, entity: &str) -> Result<String, JsError> {
        Ok(json!(self.subject(entity)?.list_moves()).to_string())
    }

    /// Returns the JSON of a move's frame data, as `passframe frames --json` has it, or of null.
    #[wasm_bindgen(js_name = frameData)]
    pub fn frame_data(&self, entity: &str, move_id: &str) -> Result<String, JsError> {
        let measured = self.subject(entity)?.measure(&serde_json::from_str(move_id)?)?;
        Ok(serde_json::to_string(&measured)?)
    }

    /// Returns the JSON of a list of `TestResult`.
    #[wasm_bindgen(js_name = runTests)]
    pub fn run_tests(&self) -> String {
        let mut results = Vec::new();
        let host = StandardTestHost::new(&*NO_FILES, Path::new(NO_FOLDER));
        for test in self.compilation().tests() {
            let has_color = false;
            let run = test.run_with_host(&host, NO_FOLDER, has_color);
            let title = format!("{}: {}", test.entity(), test.title());
            results.push(json!({ "title": title, "failure": run.failure, "logs": run.logs }));
        }
        json!(results).to_string()
    }

    /// Runs a quick search, and returns the JSON of a `ComboReport`.
    #[wasm_bindgen(js_name = findCombos)]
    pub fn find_combos(&self, entity: &str) -> Result<String, JsError> {
        let Subject { program, kind } = self.subject(entity)?;
        let matchup = Matchup { program, fighter: kind, opponent: None };
        let report = search(&matchup, Scope::Everything, QUICK_DEPTH, &OneThread);
        let mut findings = Vec::new();
        for finding in report.findings() {
            let details = finding.details().join(" ");
            findings.push(json!({ "heading": finding.heading(), "details": details, "isFault": finding.is_fault() }));
        }
        let summary = json!({
            "findings": findings,
            "comboCount": report.combos.len(),
            "loopCount": report.loops.len(),
            "extent": report.search.text(),
        });
        Ok(summary.to_string())
    }

    /// Returns the JSON of the `Annotations` that an editor shows on a file.
    pub fn annotate(&self, file: &str) -> String {
        let analysis = self.analysis();
        let uri = own_uri(file);
        let diagnostics = analysis.diagnostics().find(|(other, _)| *other == uri);
        let diagnostics = diagnostics.map(|(_, diagnostics)| diagnostics).unwrap_or_default();
        // Only so many diagnostics are listed, and those after them need no fixes.
        let listed_end = diagnostics.last().map(|last| last.range.end).unwrap_or_default();
        json!({
            "fixes": analysis.code_actions(&uri, Range { end: listed_end, ..WHOLE_FILE }),
            "diagnostics": diagnostics,
            "stamps": analysis.inlay_hints(&uri, WHOLE_FILE),
            "tokens": analysis.semantic_tokens(&uri),
            "tokenTypes": semantic_tokens_legend().token_types,
            "symbols": analysis.document_symbols(&uri),
        })
        .to_string()
    }

    pub fn complete(&self, file: &str, line: u32, column: u32) -> String {
        json!(self.analysis().completions(&own_uri(file), Position::new(line, column))).to_string()
    }

    pub fn hover(&self, file: &str, line: u32, column: u32) -> String {
        json!(self.analysis().hover(&own_uri(file), Position::new(line, column))).to_string()
    }

    pub fn format(&self, file: &str) -> String {
        json!(self.analysis().formatting(&own_uri(file))).to_string()
    }
}

impl Draft {
    fn with_imports(&self) -> Moveset {
        let mut moveset = self.moveset.clone();
        load_bundled_imports(&mut moveset);
        moveset
    }

    fn compilation(&self) -> &Compilation {
        self.compilation.get_or_init(|| compile(&self.with_imports(), &LIBRARY))
    }

    fn analysis(&self) -> &Analysis<'static> {
        self.analysis.get_or_init(|| Analysis::new(self.with_imports(), &LIBRARY, uri_of))
    }

    fn loaded(&self) -> Result<LoadedMoveset, JsError> {
        let package = self.compilation().package().ok_or_else(|| JsError::new("it has errors"))?;
        Ok(LoadedMoveset::from_package("the moveset", Arc::new(package.clone())))
    }

    fn subject(&self, entity: &str) -> Result<Subject, JsError> {
        Subject::new(self.loaded()?.package, entity)
    }
}
