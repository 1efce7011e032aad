//! The workspace: the client's open documents, laid over the files on the disk, and the analyses of
//! the movesets that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri, WorkspaceSymbol};
use passframe_compiler::analysis::Analysis;
use passframe_compiler::{Library, MediaCache, Moveset};

use crate::paths::{SourcePath, unpack_library};
use crate::uri::{self, DocumentId};

/// The file name that a standalone document has within its moveset.
const STANDALONE_NAME: &str = "untitled.moves";

/// What the server needs from the program that runs it.
pub struct ServerConfig {
    pub library: &'static Library,
    /// Reads the moveset in a folder, as the commands do.
    pub read_moveset: fn(&Path) -> Option<Moveset>,
    /// Loads what a moveset imports, given its folder if it has one.
    pub load_imports: fn(&mut Moveset, Option<&Path>),
}

/// A text document that the client has open.
struct Document {
    /// The URI as the client spelt it when it opened the document.
    uri: String,
    id: DocumentId,
    text: String,
    /// Where the document is in its moveset, or `None` unless it is a source file on this machine.
    path: Option<SourcePath>,
}

/// Identifies a set of documents and files that are analysed together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum MovesetId {
    /// The moveset in the folder with this canonical path.
    Folder(PathBuf),
    /// The single document with this URI, which has no path. It may be unsaved, or a version from
    /// Git.
    Standalone(String),
}

impl Document {
    fn moveset_id(&self) -> MovesetId {
        match &self.path {
            Some(path) => MovesetId::Folder(path.canonical_root.clone()),
            None => MovesetId::Standalone(self.uri.clone()),
        }
    }

    fn full_path(&self) -> Option<PathBuf> {
        self.path.as_ref().map(SourcePath::full_path)
    }

    /// The document's file name in a moveset, if it is a part of that moveset.
    fn name_in(&self, moveset_id: &MovesetId, moveset: &Moveset) -> Option<String> {
        let is_own_moveset = self.moveset_id() == *moveset_id;
        match (moveset_id, &self.path) {
            (MovesetId::Folder(_), Some(path)) if is_own_moveset => Some(path.name.clone()),
            // A moveset in a subfolder is also a part of the moveset round it.
            (MovesetId::Folder(root), Some(path)) => {
                let name = path.name_relative_to(root)?;
                moveset.files().any(|(file_name, _)| file_name == name).then_some(name)
            }
            _ => is_own_moveset.then(|| STANDALONE_NAME.into()),
        }
    }
}

pub(crate) struct Workspace {
    config: ServerConfig,
    /// The open documents, with the most recently used last. If one file is open under two URIs,
    /// its moveset has the text of the later document.
    documents: Vec<Document>,
    /// The analysis of each moveset that has been asked about. Any change to a document or to the
    /// disk empties this cache.
    analyses: BTreeMap<MovesetId, Analysis<'static>>,
    /// The decoded sprites of each open moveset, so that a keystroke does not decode them again.
    media_caches: BTreeMap<MovesetId, MediaCache>,
    /// The URIs for which the client is showing diagnostics.
    uris_with_diagnostics: BTreeSet<String>,
    /// The folder with a copy of the library's source, for the client to open.
    library_folder: PathBuf,
}

impl Workspace {
    pub(crate) fn new(config: ServerConfig) -> Workspace {
        Workspace {
            config,
            documents: Vec::new(),
            analyses: BTreeMap::new(),
            media_caches: BTreeMap::new(),
            uris_with_diagnostics: BTreeSet::new(),
            library_folder: unpack_library(),
        }
    }

    /// Finds an open document by any spelling of its URI. An exact match is preferred, because a
    /// client that has opened two spellings has two texts.
    fn document_index(&self, uri: &str) -> Option<usize> {
        let id = DocumentId::of(uri);
        let exact = self.documents.iter().position(|document| document.uri == uri);
        exact.or_else(|| self.documents.iter().rposition(|document| document.id == id))
    }

    pub(crate) fn open(&mut self, uri: &str, text: String) {
        self.documents.retain(|document| document.uri != uri);
        let id = DocumentId::of(uri);
        let path = SourcePath::from_uri(uri);
        self.documents.push(Document { uri: uri.into(), id, text, path });
        self.analyses.clear();
    }

    /// Replaces a document's text, and opens the document if the client has not.
    pub(crate) fn change(&mut self, uri: &str, text: String) {
        match self.document_index(uri) {
            Some(index) => {
                self.documents[index].text = text;
                self.make_most_recent(index);
            }
            None => self.open(uri, text),
        }
    }

    pub(crate) fn close(&mut self, uri: &str) {
        if let Some(index) = self.document_index(uri) {
            self.documents.remove(index);
            self.analyses.clear();
        }
    }

    fn make_most_recent(&mut self, index: usize) {
        self.documents[index..].rotate_left(1);
        self.analyses.clear();
    }

    /// Finds each document's moveset again, after files have changed on the disk.
    pub(crate) fn rescan_disk(&mut self) {
        for document in &mut self.documents {
            document.path = SourcePath::from_uri(&document.uri);
        }
        self.analyses.clear();
    }

    /// Returns an analysis that has an open document's own text, and the URI by which that analysis
    /// knows the document.
    pub(crate) fn analysis_of(&mut self, uri: &str) -> Option<(&Analysis<'static>, Uri)> {
        let index = self.document_index(uri)?;
        let moveset_id = self.documents[index].moveset_id();
        let analysis_uri = uri::wrap(&self.documents[index].uri);
        if self.is_shadowed(index) {
            self.make_most_recent(index);
        }
        self.ensure_analysed(&moveset_id);
        Some((&self.analyses[&moveset_id], analysis_uri))
    }

    /// Whether a more recently used document is the same file as the one at this index.
    fn is_shadowed(&self, index: usize) -> bool {
        let path = self.documents[index].full_path();
        path.is_some() && self.documents[index + 1..].iter().any(|later| later.full_path() == path)
    }

    fn ensure_analysed(&mut self, moveset_id: &MovesetId) {
        if !self.analyses.contains_key(moveset_id) {
            let documents = &self.documents;
            self.media_caches.retain(|id, _| documents.iter().any(|open| open.moveset_id() == *id));
            let cache = self.media_caches.entry(moveset_id.clone()).or_default().clone();
            self.analyses.insert(moveset_id.clone(), self.analyse(moveset_id, &cache));
        }
    }

    fn ensure_all_analysed(&mut self) {
        let moveset_ids: Vec<_> = self.documents.iter().map(Document::moveset_id).collect();
        for moveset_id in &moveset_ids {
            self.ensure_analysed(moveset_id);
        }
    }

    /// Analyses a moveset, with the open documents in place of their files. A folder that cannot be
    /// read as a moveset, such as a whole home folder, has only its open documents.
    fn analyse(&self, moveset_id: &MovesetId, cache: &MediaCache) -> Analysis<'static> {
        let mut moveset = match moveset_id {
            MovesetId::Folder(root) => (self.config.read_moveset)(root).unwrap_or_default(),
            MovesetId::Standalone(_) => Moveset::new(),
        };
        moveset.use_cache(cache);
        let mut open_uris = BTreeMap::new();
        for document in &self.documents {
            if let Some(name) = document.name_in(moveset_id, &moveset) {
                moveset.add(&name, document.text.clone());
                open_uris.insert(name, &document.uri);
            }
        }
        let folder = match moveset_id {
            MovesetId::Folder(root) => Some(root.as_path()),
            MovesetId::Standalone(_) => None,
        };
        (self.config.load_imports)(&mut moveset, folder);
        let root_uri = self.root_uri(moveset_id).unwrap_or_default();
        let library_uri = uri::folder_uri(&self.library_folder).unwrap_or_default();
        Analysis::new(moveset, self.config.library, |name, is_in_library| {
            if is_in_library {
                uri::wrap(&uri::join(&library_uri, name))
            } else if let Some(open_uri) = open_uris.get(name) {
                uri::wrap(open_uri)
            } else {
                uri::wrap(&uri::join(root_uri, name))
            }
        })
    }

    /// The URI of a moveset's folder, as the most recently used of its documents spells it.
    fn root_uri(&self, moveset_id: &MovesetId) -> Option<&str> {
        let document = self.documents.iter().rfind(|open| open.moveset_id() == *moveset_id)?;
        Some(&document.path.as_ref()?.root_uri)
    }

    /// Searches every open moveset for symbols. Old versions of a file are left out, since each
    /// would repeat that file's symbols.
    pub(crate) fn symbols(&mut self, query: &str) -> Vec<WorkspaceSymbol> {
        self.ensure_all_analysed();
        let mut symbols = Vec::new();
        for (moveset_id, analysis) in &self.analyses {
            let is_current = match moveset_id {
                MovesetId::Folder(_) => true,
                MovesetId::Standalone(uri) => {
                    // Any other URI, such as a `git:` one, is taken to be an old version.
                    uri::is_untitled(uri) || uri::file_path(uri).is_some()
                }
            };
            if is_current {
                symbols.extend(analysis.workspace_symbols(query));
            }
        }
        symbols
    }

    /// Returns what to publish for each file whose diagnostics may have changed.
    pub(crate) fn diagnostic_updates(&mut self) -> Vec<PublishDiagnosticsParams> {
        let diagnostics_by_uri = self.collect_diagnostics();

        let mut uris_to_clear = std::mem::take(&mut self.uris_with_diagnostics);
        uris_to_clear.extend(self.documents.iter().map(|document| document.uri.clone()));
        uris_to_clear.retain(|uri| !diagnostics_by_uri.contains_key(uri));
        self.uris_with_diagnostics = diagnostics_by_uri.keys().cloned().collect();

        // Clearing goes first, because it may be for another spelling of a file that has
        // diagnostics.
        let version = None;
        let mut updates = Vec::new();
        for uri in uris_to_clear {
            updates.push(PublishDiagnosticsParams::new(uri::wrap(&uri), Vec::new(), version));
        }
        for (uri, diagnostics) in diagnostics_by_uri {
            updates.push(PublishDiagnosticsParams::new(uri::wrap(&uri), diagnostics, version));
        }
        updates
    }

    /// Maps the client's URI of each file that has diagnostics to those diagnostics.
    fn collect_diagnostics(&mut self) -> BTreeMap<String, Vec<Diagnostic>> {
        self.ensure_all_analysed();
        let mut diagnostics_by_uri = BTreeMap::new();
        for (uri, diagnostics) in self.analyses.values().flat_map(Analysis::diagnostics) {
            if !diagnostics.is_empty() {
                diagnostics_by_uri.insert(uri::unwrap(uri.as_str()), diagnostics);
            }
        }
        diagnostics_by_uri
    }
}
