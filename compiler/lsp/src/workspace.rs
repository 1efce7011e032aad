//! The editor's open documents, laid over what is on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{PublishDiagnosticsParams, Uri, WorkspaceSymbol};
use passframe_compiler::analysis::Analysis;
use passframe_compiler::{Library, Moveset};

use super::paths::{Place, unpack_library};
use super::uri::{self, DocumentId};

/// What the server needs from the program that runs it.
pub struct ServerConfig {
    pub library: &'static Library,
    /// Reads the moveset in a folder, as the commands do.
    pub read_moveset: fn(&Path) -> Option<Moveset>,
}

/// The name of a document that is a moveset by itself.
const LONE_NAME: &str = "untitled.moves";

struct Document {
    /// As the editor spelt it on opening.
    uri: String,
    id: DocumentId,
    text: String,
    /// `None` unless it is a source file on this machine.
    place: Option<Place>,
}

/// What is analysed as one moveset.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    /// By its canonical path.
    Folder(PathBuf),
    /// One document with no place, such as an unsaved one or a version from Git, by its URI.
    Lone(String),
}

impl Document {
    fn unit(&self) -> Unit {
        match &self.place {
            Some(place) => Unit::Folder(place.canonical_root.clone()),
            None => Unit::Lone(self.uri.clone()),
        }
    }

    fn file(&self) -> Option<PathBuf> {
        self.place.as_ref().map(Place::file)
    }
}

pub(super) struct Workspace {
    host: ServerConfig,
    /// In order of use. If one file is open under two URIs, its moveset has the later's text.
    documents: Vec<Document>,
    /// A change empties it.
    analyses: BTreeMap<Unit, Analysis<'static>>,
    /// The URIs that the editor is showing diagnostics for.
    marked: BTreeSet<String>,
    library: PathBuf,
}

impl Workspace {
    pub(super) fn new(host: ServerConfig) -> Workspace {
        Workspace {
            host,
            documents: Vec::new(),
            analyses: BTreeMap::new(),
            marked: BTreeSet::new(),
            library: unpack_library(),
        }
    }

    /// An editor that has opened two spellings has two texts, so the exact spelling comes first.
    fn find(&self, uri: &str) -> Option<usize> {
        let id = DocumentId::of(uri);
        let exact = self.documents.iter().position(|document| document.uri == uri);
        exact.or_else(|| self.documents.iter().rposition(|document| document.id == id))
    }

    pub(super) fn open(&mut self, uri: &str, text: String) {
        self.documents.retain(|document| document.uri != uri);
        let id = DocumentId::of(uri);
        self.documents.push(Document { uri: uri.into(), id, text, place: Place::of(uri) });
        self.analyses.clear();
    }

    pub(super) fn change(&mut self, uri: &str, text: String) {
        let Some(index) = self.find(uri) else { return self.open(uri, text) };
        self.documents[index].text = text;
        self.use_last(index);
    }

    pub(super) fn close(&mut self, uri: &str) {
        if let Some(index) = self.find(uri) {
            self.documents.remove(index);
            self.analyses.clear();
        }
    }

    fn use_last(&mut self, index: usize) {
        self.documents[index..].rotate_left(1);
        self.analyses.clear();
    }

    pub(super) fn disk_changed(&mut self) {
        for document in &mut self.documents {
            document.place = Place::of(&document.uri);
        }
        self.analyses.clear();
    }

    /// The analysis that has an open document's own text, and the URI that it knows the document by.
    pub(super) fn analysis(&mut self, uri: &str) -> Option<(&Analysis<'static>, Uri)> {
        let index = self.find(uri)?;
        let document = &self.documents[index];
        let unit = document.unit();
        let known_as = uri::wrap(&document.uri);
        let file = document.file();
        if file.is_some() && self.documents[index + 1..].iter().any(|later| later.file() == file) {
            self.use_last(index);
        }
        self.analyse(&unit);
        Some((&self.analyses[&unit], known_as))
    }

    fn analyse(&mut self, unit: &Unit) {
        if !self.analyses.contains_key(unit) {
            self.analyses.insert(unit.clone(), self.new_analysis(unit));
        }
    }

    fn analyse_all(&mut self) {
        for unit in Vec::from_iter(self.documents.iter().map(Document::unit)) {
            self.analyse(&unit);
        }
    }

    /// A folder that cannot be read as a moveset, such as a whole home folder, gives just its open files.
    fn new_analysis(&self, unit: &Unit) -> Analysis<'static> {
        let mut moveset = match unit {
            Unit::Folder(root) => (self.host.read_moveset)(root).unwrap_or_default(),
            Unit::Lone(_) => Default::default(),
        };
        let mut open_uris = BTreeMap::new();
        let mut root_uri = "";
        for document in &self.documents {
            let is_member = document.unit() == *unit;
            let name = match (unit, &document.place) {
                (Unit::Folder(_), Some(place)) if is_member => {
                    root_uri = &place.root_uri;
                    Some(place.name.clone())
                }
                // A moveset in a subfolder is also a part of the one round it.
                (Unit::Folder(root), Some(place)) => place
                    .name_from(root)
                    .filter(|name| moveset.files().any(|(known, _)| known == name)),
                _ => is_member.then(|| LONE_NAME.into()),
            };
            if let Some(name) = name {
                moveset.add(&name, document.text.clone());
                open_uris.insert(name, &document.uri);
            }
        }
        let library_uri = uri::folder_uri(&self.library).unwrap_or_default();
        Analysis::new(moveset, self.host.library, |name, in_library| match open_uris.get(name) {
            _ if in_library => uri::wrap(&uri::join(&library_uri, name)),
            Some(open) => uri::wrap(open),
            None => uri::wrap(&uri::join(root_uri, name)),
        })
    }

    /// Old versions of a file are left out, since each would repeat its symbols.
    pub(super) fn symbols(&mut self, query: &str) -> Vec<WorkspaceSymbol> {
        self.analyse_all();
        let current = self.analyses.iter().filter(|(unit, _)| match unit {
            Unit::Folder(_) => true,
            Unit::Lone(uri) => uri::is_untitled(uri) || uri::file_path(uri).is_some(),
        });
        current.flat_map(|(_, analysis)| analysis.workspace_symbols(query)).collect()
    }

    /// For each file whose diagnostics may have changed.
    pub(super) fn diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.analyse_all();
        let mut found = BTreeMap::new();
        for (uri, diagnostics) in self.analyses.values().flat_map(Analysis::diagnostics) {
            if !diagnostics.is_empty() {
                found.insert(uri::unwrap(uri.as_str()), diagnostics);
            }
        }
        let mut clean = std::mem::replace(&mut self.marked, found.keys().cloned().collect());
        clean.extend(self.documents.iter().map(|document| document.uri.clone()));
        clean.retain(|uri| !found.contains_key(uri));
        // Clearing goes first, because it may be for another spelling of a file that has diagnostics.
        let all = clean.into_iter().map(|uri| (uri, Vec::new())).chain(found);
        all.map(|(uri, found)| PublishDiagnosticsParams::new(uri::wrap(&uri), found, None))
            .collect()
    }
}
