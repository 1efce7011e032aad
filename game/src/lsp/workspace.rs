//! The editor's open documents, laid over what is on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{PublishDiagnosticsParams, Uri, WorkspaceSymbol};
use passframe_compiler::Moveset;
use passframe_compiler::analysis::Analysis;

use super::paths::{moveset_of, path_of, unpack_library, uri_of};
use crate::load::{LIBRARY, source_files};

struct Document {
    uri: Uri,
    text: String,
    /// Its moveset's folder, and its name in that. One that has never been saved is a moveset by itself.
    root: PathBuf,
    name: String,
}

pub(super) struct Workspace {
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// By root. A change empties it.
    analyses: BTreeMap<PathBuf, Analysis<'static>>,
    /// The files that the editor is showing diagnostics for.
    marked: BTreeSet<String>,
    library: PathBuf,
}

fn place(uri: &Uri) -> (PathBuf, String) {
    let Some(path) = path_of(uri).filter(|path| Moveset::is_source(&path.to_string_lossy())) else {
        return (uri.as_str().into(), "untitled.moves".into());
    };
    let root = moveset_of(&path);
    let parts = path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
    (root.into(), parts.collect::<Vec<_>>().join("/"))
}

impl Workspace {
    pub(super) fn new() -> Workspace {
        let (documents, analyses, marked) = Default::default();
        Workspace { documents, analyses, marked, library: unpack_library() }
    }

    /// With no text, the document has been closed.
    pub(super) fn set(&mut self, uri: Uri, text: Option<String>) {
        let key = uri.to_string();
        let old = self.documents.remove(&key).map(|old| (old.root, old.name));
        if let Some(text) = text {
            let (root, name) = old.unwrap_or_else(|| place(&uri));
            self.documents.insert(key, Document { uri, text, root, name });
        }
        self.analyses.clear();
    }

    pub(super) fn disk_changed(&mut self) {
        self.documents
            .values_mut()
            .for_each(|document| (document.root, document.name) = place(&document.uri));
        self.analyses.clear();
    }

    /// That of an open document's moveset.
    pub(super) fn analysis(&mut self, uri: &Uri) -> Option<&Analysis<'static>> {
        let Document { root, .. } = self.documents.get(uri.as_str())?;
        Some(
            self.analyses
                .entry(root.clone())
                .or_insert_with(|| analyse(root, uri, &self.documents, &self.library)),
        )
    }

    fn analyse_all(&mut self) {
        let open: Vec<_> = self.documents.values().map(|document| document.uri.clone()).collect();
        open.iter().for_each(|uri| _ = self.analysis(uri));
    }

    pub(super) fn symbols(&mut self, query: &str) -> Vec<WorkspaceSymbol> {
        self.analyse_all();
        self.analyses.values().flat_map(|analysis| analysis.search(query)).collect()
    }

    /// For each file whose diagnostics may have changed.
    pub(super) fn diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.analyse_all();
        let mut all: BTreeMap<_, _> = std::mem::take(&mut self.marked)
            .into_iter()
            .chain(self.documents.keys().cloned())
            .map(|uri| (uri, Vec::new()))
            .collect();
        for (uri, found) in
            self.analyses.values().flat_map(Analysis::diagnostics).filter(|file| !file.1.is_empty())
        {
            self.marked.insert(uri.to_string());
            all.insert(uri.to_string(), found);
        }
        all.into_iter()
            .filter_map(|(uri, found)| {
                Some(PublishDiagnosticsParams::new(uri.parse().ok()?, found, None))
            })
            .collect()
    }
}

/// A folder that cannot be read as a moveset, such as a whole home folder, gives just its open files.
fn analyse(
    root: &Path,
    fallback: &Uri,
    documents: &BTreeMap<String, Document>,
    library: &Path,
) -> Analysis<'static> {
    let mut moveset = source_files(root).map(|found| found.0).unwrap_or_default();
    let open = documents.values().filter(|document| document.root == root);
    open.clone().for_each(|document| _ = moveset.add(&document.name, document.text.clone()));
    Analysis::new(moveset, &LIBRARY, |name, in_library| {
        // An editor knows an open file by its own spelling of the URI.
        let document = open.clone().find(|document| !in_library && document.name == name);
        let on_disk = || uri_of(&if in_library { library } else { root }.join(name));
        document.map(|document| document.uri.clone()).or_else(on_disk).unwrap_or(fallback.clone())
    })
}
