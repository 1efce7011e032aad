//! The language server, with documents named as different editors name them.

#[expect(dead_code, reason = "these tests run no command")]
mod support;

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use support::folder_with;

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start(cache: &Path) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_passframe"));
        command.arg("lsp").env("XDG_CACHE_HOME", cache);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, output };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor.notify("initialized", json!({}));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    fn next_message(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().unwrap())
    }

    /// Gives the whole response.
    fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters).into());
        std::iter::repeat_with(|| self.next_message()).find(|message| message["id"] == 1).unwrap()
    }

    /// Gives the next diagnostics for a URI that is spelt exactly so.
    fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        let mut messages = std::iter::repeat_with(|| self.next_message());
        let published = messages.find(|message| message["params"]["uri"] == uri).unwrap();
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "moves", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    /// Asks about a place on a document's first line. It has every method's parameters.
    fn ask(&mut self, method: &str, uri: &str, character: u32) -> Value {
        let position = json!({ "line": 0, "character": character });
        let parameters =
            json!({ "textDocument": { "uri": uri }, "position": position, "newName": "shots" });
        self.request(&format!("textDocument/{method}"), parameters)["result"].take()
    }

    fn formatted(&mut self, uri: &str) -> String {
        self.ask("formatting", uri, 0)[0]["newText"].as_str().unwrap_or_default().into()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// A folder's path as a URI has it, from its first `/`.
fn uri_path(folder: &Path) -> String {
    url::Url::from_file_path(folder).unwrap().path().into()
}

fn rook(weight: u32) -> String {
    format!("entity Rook: Fighter {{ weight   = {weight} }}")
}

#[test]
fn the_server_sees_unsaved_files_and_forgets_closed_ones() {
    let folder = folder_with(&[
        ("é [1]/a.moves", b"entity A: Fighter { var ammo = 1 }"),
        ("é [1]/more/b.moves", b"extend A { on land { log(ammo); finish() } }"),
    ]);
    let root = format!("file://{}/%C3%A9%20%5B1%5D", uri_path(folder.path()));
    let a = format!("{root}/a.moves");
    let b = format!("{root}/more/b.moves");
    let mut editor = Editor::start(folder.path());
    editor.open(&a, "entity A: Fighter { on land { refresh() } }");
    assert_eq!(editor.diagnostics(&b).last().unwrap()["code"], "E201");

    let definition = editor.ask("definition", &a, 32);
    let library = url::Url::parse(definition["uri"].as_str().unwrap()).unwrap();
    let text = std::fs::read_to_string(library.to_file_path().unwrap()).unwrap();
    assert!(text.contains("fn refresh()"));
    let malformed = editor.request("textDocument/hover", json!({ "textDocument": { "uri": a } }));
    assert_eq!(malformed["error"]["code"], -32602);

    editor.close(&a);
    assert!(editor.diagnostics(&b).is_empty());
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn another_scheme_or_a_query_is_another_document() {
    let folder = folder_with(&[("rook.moves", rook(100).as_bytes())]);
    let path = format!("{}/rook.moves", uri_path(folder.path()));
    let file = format!("file://{path}");
    let others = [
        format!("git:{path}?%7B%22ref%22%3A%22~%22%7D"),
        format!("git:{path}?%7B%22ref%22%3A%22HEAD%22%7D"),
        format!("vscode-local-history:{path}"),
        format!("untitled:{path}"),
        format!("file://{path}?revision=2"),
        format!("file://{path}#old"),
        "untitled:Untitled-1".into(),
    ];
    let mut editor = Editor::start(folder.path());
    editor.open(&file, &rook(112));
    for (weight, other) in (80..).zip(&others) {
        editor.open(other, &rook(weight));
    }
    assert!(editor.formatted(&file).contains("weight = 112"));
    for (weight, other) in (80..).zip(&others) {
        assert!(editor.formatted(other).contains(&format!("weight = {weight}")), "{other}");
        editor.close(other);
    }
    assert!(editor.formatted(&file).contains("weight = 112"));
}

#[test]
fn a_version_from_git_has_no_part_in_the_working_moveset() {
    let folder = folder_with(&[("a.moves", b"entity A: Fighter { var ammo = 1 }")]);
    let path = uri_path(folder.path());
    let b = format!("file://{path}/b.moves");
    let old = format!("git:{path}/a.moves?HEAD");
    let mut editor = Editor::start(folder.path());
    editor.open(&old, "entity A: Fighter { var bullets = 1 }");
    editor.open(&b, "extend A { on land { ammo += 1; log(ammo) } }");
    assert_eq!(editor.diagnostics(&b), [] as [Value; 0]);

    let edit = editor.ask("rename", &b, 22);
    let renamed: Vec<_> = edit["changes"].as_object().unwrap().keys().collect();
    assert_eq!(renamed, [&format!("file://{path}/a.moves"), &b]);
    let symbols = editor.request("workspace/symbol", json!({ "query": "bullets" }));
    assert_eq!(symbols["result"], json!([]));
}

#[test]
fn each_spelling_finds_the_moveset_and_is_answered_in_kind() {
    let folder = folder_with(&[
        ("é [1]/a.moves", b"entity A: Fighter { var ammo = 1 }"),
        ("é [1]/b.moves", b"extend A { on land { gone() } }"),
    ]);
    let path = uri_path(folder.path());
    let roots = [
        format!("file://{path}/%C3%A9%20%5B1%5D"),
        format!("file:{path}/%c3%a9%20[1]"),
        format!("file://localhost{path}/é [1]"),
        format!("FILE://{path}/%C3%A9 [%31]"),
    ];
    let mut editor = Editor::start(folder.path());
    for (root, other_root) in roots.iter().zip(roots.iter().cycle().skip(1)) {
        let a = format!("{root}/a.moves");
        let b = format!("{root}/%62.moves");
        let b_otherwise = format!("{other_root}/b.moves");
        editor.open(&b, "extend A { on land { log(ammo); log(amo) } }");
        assert_eq!(editor.diagnostics(&b).len(), 1, "{b}");
        assert_eq!(editor.ask("definition", &b_otherwise, 26)["uri"], a);
        let range =
            json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 0 } });
        let parameters = json!({ "textDocument": { "uri": b }, "range": range });
        let fixes = editor.request("textDocument/codeAction", parameters);
        assert_eq!(fixes["result"][0]["edit"]["changes"][&b][0]["newText"], "ammo");

        editor.close(&b_otherwise);
        assert!(editor.diagnostics(&b).is_empty());
        assert_eq!(editor.ask("definition", &b, 26), Value::Null);
    }
}

#[test]
fn one_file_that_is_open_under_two_spellings_keeps_both_texts() {
    let folder = folder_with(&[("rook.moves", rook(100).as_bytes())]);
    let path = uri_path(folder.path());
    let first = format!("file://{path}/rook.moves");
    let second = format!("file:{path}/rook.moves");
    let mut editor = Editor::start(folder.path());
    editor.open(&first, &rook(91));
    editor.open(&second, &rook(92));
    for (uri, weight) in [(&first, "= 91"), (&second, "= 92"), (&first, "= 91")] {
        assert!(editor.formatted(uri).contains(weight), "{uri}");
    }
}
