//! Document URIs: working out which document one means, and returning each to the client in the
//! client's own spelling.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{
    AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode, utf8_percent_encode,
};
use serde_json::Value;
use url::Url;

/// The characters that are percent-encoded: all but those that RFC 3986 calls unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// The scheme of the URIs that [`wrap`] makes.
const WRAPPER_SCHEME: &str = "spelt:";

/// A URI in a normal form, which is the same for every spelling of one document.
///
/// The scheme, host, query and fragment all count, so `git:/a.moves?HEAD` is not `file:/a.moves`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct DocumentId(String);

impl DocumentId {
    pub(crate) fn of(uri: &str) -> DocumentId {
        let Some(url) = parse(uri) else { return DocumentId(uri.into()) };
        let mut segments: Vec<_> = url.path().split('/').map(normalize_escapes).collect();
        if url.scheme() == "file" {
            segments.retain(|segment| !segment.is_empty());
            for (index, segment) in segments.iter_mut().enumerate() {
                // A drive is one letter and an escaped colon.
                let is_drive = index == 0 && segment.get(1..) == Some("%3A");
                if is_drive || cfg!(windows) {
                    segment.make_ascii_lowercase();
                }
            }
        }
        let scheme = url.scheme();
        let authority = normalize_escapes(url.authority());
        let path = segments.join("/");
        let query = normalize_escapes(url.query().unwrap_or_default());
        let fragment = normalize_escapes(url.fragment().unwrap_or_default());
        DocumentId(format!("{scheme}://{authority}/{path}?{query}#{fragment}"))
    }
}

/// Parses a URI. That normalises the scheme's and the host's case, `localhost`, `file:/`, `.` and
/// `..`.
fn parse(uri: &str) -> Option<Url> {
    // Java and Emacs put a Windows share's server in the path: `file:////server/share`.
    match uri.strip_prefix("file:////") {
        Some(share) if cfg!(windows) => Url::parse(&format!("file://{share}")).ok(),
        _ => Url::parse(uri).ok(),
    }
}

/// Percent-encodes a part of a URI in one standard way. Clients differ in which characters they
/// escape, and in the case of the digits.
fn normalize_escapes(part: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(part).collect();
    percent_encode(&bytes, RESERVED).to_string()
}

/// The file on this machine that a URI means. Another scheme, a query or a fragment means some
/// other document, such as an old version, even though its path is the file's.
pub(crate) fn file_path(uri: &str) -> Option<PathBuf> {
    let url = parse(uri)?;
    let has_query = url.query().is_some_and(|query| !query.is_empty());
    let has_fragment = url.fragment().is_some_and(|fragment| !fragment.is_empty());
    if url.scheme() != "file" || has_query || has_fragment {
        return None;
    }
    url.to_file_path().ok()
}

/// Whether a URI is that of a new document that has never been saved.
pub(crate) fn is_untitled(uri: &str) -> bool {
    parse(uri).is_some_and(|url| url.scheme() == "untitled")
}

/// The URI of a folder, for when the client has given no spelling to follow.
pub(crate) fn folder_uri(folder: &Path) -> Option<String> {
    let url = Url::from_file_path(folder).ok()?.to_string();
    // These characters are legal in a URL's path, and not in a URI's.
    Some(url.replace('[', "%5B").replace(']', "%5D").replace('^', "%5E").replace('|', "%7C"))
}

/// Finds the prefix of a file's URI that means a folder above the file. That is the folder's URI in
/// the client's spelling.
pub(crate) fn folder_uri_within<'u>(uri: &'u str, folder: &Path) -> Option<&'u str> {
    let mut prefixes = uri.rmatch_indices('/').map(|(slash, _)| &uri[..=slash]);
    prefixes.find(|prefix| file_path(prefix).is_some_and(|path| path == folder))
}

/// The URI of a file in a folder. `name` has `/` between its parts.
pub(crate) fn join(folder_uri: &str, name: &str) -> String {
    let mut uri = folder_uri.strip_suffix('/').unwrap_or(folder_uri).to_owned();
    for part in name.split('/') {
        // An imported file's name can lead out of the folder.
        if part == ".." {
            uri.truncate(uri.rfind('/').unwrap_or(uri.len()));
            continue;
        }
        uri.push('/');
        uri.extend(utf8_percent_encode(part, RESERVED));
    }
    uri
}

/// Packs any spelling into a `Uri` for the compiler. That type refuses the unescaped spaces,
/// brackets and accents that some clients send.
pub(crate) fn wrap(uri: &str) -> Uri {
    let wrapped = format!("{WRAPPER_SCHEME}{}", utf8_percent_encode(uri, RESERVED));
    wrapped.parse().expect("all but unreserved characters are escaped")
}

/// Recovers the spelling that [`wrap`] packed. Any other URI is returned as it is.
pub(crate) fn unwrap(uri: &str) -> String {
    match uri.strip_prefix(WRAPPER_SCHEME) {
        Some(escaped) => percent_decode_str(escaped).decode_utf8_lossy().into_owned(),
        None => uri.into(),
    }
}

/// Unwraps each URI in a message. The protocol has them in fields named `uri`, and as the keys of
/// an edit's `changes`.
pub(crate) fn unwrap_all(message: &mut Value) {
    match message {
        Value::Array(items) => {
            for item in items {
                unwrap_all(item);
            }
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                match (name.as_str(), value) {
                    ("uri", Value::String(uri)) => *uri = unwrap(uri),
                    ("changes", Value::Object(changes)) => {
                        for (uri, edits) in std::mem::take(changes) {
                            changes.insert(unwrap(&uri), edits);
                        }
                    }
                    (_, other) => unwrap_all(other),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_in_one_row_are_one_document_and_no_two_rows_are() {
        let rows: &[&[&str]] = &[
            &[
                "file:///m/%C3%A9%20%5B1%5D/a.moves",
                "file:/m/%c3%a9%20[1]/a.moves",
                "FILE://localhost/m/é [1]/%61.moves",
                "file:///m//é [1]/x/../a.moves",
            ],
            &["file:///c%3A/m/a.moves", "file:///C:/m/a.moves", "file:/C%3a/m/a.moves"],
            &["file:///d:/m/a.moves", "file://D:/m/a.moves"],
            &["file://server/m/a.moves", "file://SERVER/m/a%2Emoves"],
            &["file://other/m/a.moves"],
            &["file:///m/a.moves"],
            &["file:///m/a.moves?rev=1"],
            &["file:///m/a.moves#1"],
            &["file:///m/a.moves%3Frev=1"],
            &["git:/m/a.moves"],
            &["git:/m/a.moves?%7B%22ref%22%3A%22~%22%7D", "git:///m/a.moves?{\"ref\":\"%7E\"}"],
            &["git:/m/a.moves?%7B%22ref%22%3A%22HEAD%22%7D"],
            &["untitled:Untitled-1"],
            &["untitled:Untitled-2"],
            &["untitled:/m/a.moves"],
            &["no scheme"],
        ];
        let mut spellings = Vec::new();
        for (row, uris) in rows.iter().enumerate() {
            spellings.extend(uris.iter().map(|&uri| (row, uri)));
        }
        for &(row, uri) in &spellings {
            assert_eq!(unwrap(wrap(uri).as_str()), uri);
            for &(other_row, other) in &spellings {
                let is_same = DocumentId::of(uri) == DocumentId::of(other);
                assert_eq!(is_same, row == other_row, "{uri} and {other}");
            }
        }
    }
}
