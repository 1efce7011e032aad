//! The language server, with documents whose URIs are spelt as different editors spell them.

mod support;

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdout, Command, Stdio};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};
use support::{ChildGuard, PASSFRAME, folder_with};
use url::Url;

/// Every request has this id, since only one is ever in flight.
const REQUEST_ID: i32 = 1;

/// A client of `passframe lsp`, which stands in for an editor.
struct Editor {
    server: ChildGuard,
    server_stdout: BufReader<ChildStdout>,
}

impl Editor {
    /// Starts and initializes a server, which writes its copy of the library under `cache_folder`.
    fn start(cache_folder: &Path) -> Editor {
        let mut command = Command::new(PASSFRAME);
        command.arg("lsp").env("XDG_CACHE_HOME", cache_folder);
        let mut server = ChildGuard::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let server_stdout = BufReader::new(server.child.stdout.take().unwrap());
        let mut editor = Editor { server, server_stdout };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.child.stdin.as_mut().unwrap()).unwrap();
    }

    /// Returns the next message that matches, and discards those before it.
    fn receive(&mut self, is_match: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = json!(Message::read(&mut self.server_stdout).unwrap().unwrap());
            if is_match(&message) {
                return message;
            }
        }
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    /// Sends a request, and returns the whole response.
    fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(REQUEST_ID.into(), method.into(), parameters).into());
        self.receive(|message| message["id"] == REQUEST_ID)
    }

    /// Sends a `textDocument/` request about a position on a document's first line, and returns the
    /// result. The request has the parameters of every method that the tests use.
    fn request_at(&mut self, method: &str, uri: &str, character: u32) -> Value {
        let position = json!({ "line": 0, "character": character });
        let parameters =
            json!({ "textDocument": { "uri": uri }, "position": position, "newName": "shots" });
        self.request(&format!("textDocument/{method}"), parameters)["result"].take()
    }

    /// Waits for the next diagnostics that are published for this exact spelling of a URI.
    fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        let notification = self.receive(|message| message["params"]["uri"] == uri);
        notification["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "moves", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    /// Checks which [`rook_source`] the server holds for a URI, by having it format the document.
    #[track_caller]
    fn assert_rook_weighs(&mut self, uri: &str, weight: u32) {
        let edits = self.request_at("formatting", uri, 0);
        let text = edits[0]["newText"].as_str().unwrap_or_default();
        assert!(text.contains(&format!("weight = {weight}")), "{uri}: {text}");
    }
}

/// Returns a folder's path as a URI has it, from its first `/`.
fn uri_path(folder: &Path) -> String {
    Url::from_file_path(folder).unwrap().path().into()
}

/// Returns a fighter that needs formatting. Its weight tells one version from another.
fn rook_source(weight: u32) -> String {
    format!("entity Rook: Fighter {{ weight   = {weight} }}")
}

#[test]
fn the_server_sees_unsaved_files_and_forgets_closed_ones() {
    let folder = folder_with(&[
        ("é [1]/a.moves", b"entity A: Fighter { var ammo = 1 }"),
        ("é [1]/more/b.moves", b"extend A { on land { log(ammo); finish() } }"),
    ]);
    let root_uri = format!("file://{}/%C3%A9%20%5B1%5D", uri_path(folder.path()));
    let a_uri = format!("{root_uri}/a.moves");
    let b_uri = format!("{root_uri}/more/b.moves");
    let mut editor = Editor::start(folder.path());

    // The unsaved text lacks `ammo`, which the other file needs.
    editor.open(&a_uri, "entity A: Fighter { on land { refresh() } }");
    assert_eq!(editor.diagnostics(&b_uri).last().unwrap()["code"], "E201");

    // The definition of `refresh` is in a copy of the library that the editor can open. Character
    // 32 is in that name.
    let definition = editor.request_at("definition", &a_uri, 32);
    let library_uri = Url::parse(definition["uri"].as_str().unwrap()).unwrap();
    let library_text = fs::read_to_string(library_uri.to_file_path().unwrap()).unwrap();
    assert!(library_text.contains("fn refresh()"));

    // A hover with no position is an error, and the server carries on.
    let response =
        editor.request("textDocument/hover", json!({ "textDocument": { "uri": a_uri } }));
    assert_eq!(response["error"]["code"], ErrorCode::InvalidParams as i32);

    editor.close(&a_uri);
    assert!(editor.diagnostics(&b_uri).is_empty());

    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.child.wait().unwrap().success());
}

#[test]
fn another_scheme_or_a_query_is_another_document() {
    let folder = folder_with(&[("rook.moves", rook_source(100).as_bytes())]);
    let path = format!("{}/rook.moves", uri_path(folder.path()));
    let file_uri = format!("file://{path}");
    let other_documents = [
        (format!("git:{path}?%7B%22ref%22%3A%22~%22%7D"), 80),
        (format!("git:{path}?%7B%22ref%22%3A%22HEAD%22%7D"), 81),
        (format!("vscode-local-history:{path}"), 82),
        (format!("untitled:{path}"), 83),
        (format!("file://{path}?revision=2"), 84),
        (format!("file://{path}#old"), 85),
        ("untitled:Untitled-1".into(), 86),
    ];
    let mut editor = Editor::start(folder.path());

    editor.open(&file_uri, &rook_source(112));
    for (uri, weight) in &other_documents {
        editor.open(uri, &rook_source(*weight));
    }

    editor.assert_rook_weighs(&file_uri, 112);
    for (uri, weight) in &other_documents {
        editor.assert_rook_weighs(uri, *weight);
        editor.close(uri);
    }
    editor.assert_rook_weighs(&file_uri, 112);
}

#[test]
fn a_version_from_git_has_no_part_in_the_working_moveset() {
    let folder = folder_with(&[("a.moves", b"entity A: Fighter { var ammo = 1 }")]);
    let path = uri_path(folder.path());
    let a_uri = format!("file://{path}/a.moves");
    let b_uri = format!("file://{path}/b.moves");
    let mut editor = Editor::start(folder.path());

    editor.open(&format!("git:{path}/a.moves?HEAD"), "entity A: Fighter { var bullets = 1 }");
    editor.open(&b_uri, "extend A { on land { ammo += 1; log(ammo) } }");

    assert_eq!(editor.diagnostics(&b_uri), Vec::<Value>::new());

    // Character 22 is in the first `ammo`.
    let rename = editor.request_at("rename", &b_uri, 22);
    let edited_uris: Vec<_> = rename["changes"].as_object().unwrap().keys().collect();
    assert_eq!(edited_uris, [&a_uri, &b_uri]);

    let symbols = editor.request("workspace/symbol", json!({ "query": "bullets" }));
    assert_eq!(symbols["result"], json!([]));
}

#[test]
fn each_spelling_of_a_uri_finds_the_moveset_and_is_used_in_the_answers() {
    let folder = folder_with(&[
        ("é [1]/a.moves", b"entity A: Fighter { var ammo = 1 }"),
        ("é [1]/b.moves", b"extend A { on land { gone() } }"),
    ]);
    let path = uri_path(folder.path());
    let root_uris = [
        format!("file://{path}/%C3%A9%20%5B1%5D"),
        format!("file:{path}/%c3%a9%20[1]"),
        format!("file://localhost{path}/é [1]"),
        format!("FILE://{path}/%C3%A9 [%31]"),
    ];
    let first_line =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 0 } });
    let mut editor = Editor::start(folder.path());

    for (index, root_uri) in root_uris.iter().enumerate() {
        let a_uri = format!("{root_uri}/a.moves");
        let b_uri = format!("{root_uri}/%62.moves");
        let respelt_b_uri = format!("{}/b.moves", root_uris[(index + 1) % root_uris.len()]);

        editor.open(&b_uri, "extend A { on land { log(ammo); log(amo) } }");
        assert_eq!(editor.diagnostics(&b_uri).len(), 1, "{b_uri}");
        // Character 26 is in `ammo`.
        assert_eq!(editor.request_at("definition", &respelt_b_uri, 26)["uri"], a_uri);

        let parameters = json!({ "textDocument": { "uri": b_uri }, "range": first_line });
        let fixes = editor.request("textDocument/codeAction", parameters);
        assert_eq!(fixes["result"][0]["edit"]["changes"][&b_uri][0]["newText"], "ammo");

        editor.close(&respelt_b_uri);
        assert!(editor.diagnostics(&b_uri).is_empty());
        assert_eq!(editor.request_at("definition", &b_uri, 26), Value::Null);
    }
}

#[test]
fn one_file_that_is_open_under_two_spellings_keeps_both_texts() {
    let folder = folder_with(&[("rook.moves", rook_source(100).as_bytes())]);
    let path = uri_path(folder.path());
    let first_uri = format!("file://{path}/rook.moves");
    let second_uri = format!("file:{path}/rook.moves");
    let mut editor = Editor::start(folder.path());

    editor.open(&first_uri, &rook_source(91));
    editor.open(&second_uri, &rook_source(92));

    editor.assert_rook_weighs(&first_uri, 91);
    editor.assert_rook_weighs(&second_uri, 92);
    editor.assert_rook_weighs(&first_uri, 91);
}
