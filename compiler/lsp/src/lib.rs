//! `passframe lsp`: the Language Server Protocol on standard input and output.
//!
//! The answers are the compiler's. This only carries them.

mod paths;
mod uri;
mod workspace;

use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Response};
use lsp_types::notification::{self, Notification};
use lsp_types::{request, *};
use passframe_compiler::analysis::semantic_tokens_legend;
use serde_json::{Value, from_value, json};
pub use workspace::ServerConfig;
use workspace::Workspace;

/// Diagnostics wait for this long a pause in the typing.
const PAUSE: Duration = Duration::from_millis(40);

/// The connection to the editor failed.
#[derive(Debug, thiserror::Error)]
#[error("the editor's messages broke off: {0}")]
pub struct Error(Box<dyn std::error::Error>);

/// Answers an editor until it asks the server to shut down.
pub fn serve(host: ServerConfig) -> Result<(), Error> {
    let (connection, threads) = Connection::stdio();
    converse(connection, host).map_err(Error)?;
    threads.join().map_err(|error| Error(error.into()))
}

fn converse(connection: Connection, host: ServerConfig) -> Result<(), Box<dyn std::error::Error>> {
    connection.initialize(capabilities())?;
    let (mut workspace, mut changed) = (Workspace::new(host), false);
    loop {
        let message = if changed {
            connection.receiver.recv_timeout(PAUSE).ok()
        } else {
            Some(connection.receiver.recv()?)
        };
        match message {
            Some(Message::Request(request)) if connection.handle_shutdown(&request)? => {
                return Ok(());
            }
            Some(Message::Request(request)) => {
                let response = match answer(&mut workspace, &request.method, request.params) {
                    Ok(mut result) => {
                        uri::unwrap_all(&mut result);
                        Response::new_ok(request.id, result)
                    }
                    Err(Refusal(code, why)) => Response::new_err(request.id, code as i32, why),
                };
                connection.sender.send(response.into())?;
            }
            Some(Message::Notification(news)) => {
                changed |= hear(&mut workspace, &news.method, news.params).is_some()
            }
            Some(Message::Response(_)) => {}
            None => {
                for file in workspace.diagnostics() {
                    let mut file = json!(file);
                    uri::unwrap_all(&mut file);
                    let news = lsp_server::Notification::new(
                        notification::PublishDiagnostics::METHOD.into(),
                        file,
                    );
                    connection.sender.send(news.into())?;
                }
                changed = false;
            }
        }
    }
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": [".", "\"", "("] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [":"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX] },
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": semantic_tokens_legend(), "full": true },
        "inlayHintProvider": true,
    })
}

/// Gives nothing if it changed nothing.
fn hear(workspace: &mut Workspace, method: &str, parameters: Value) -> Option<()> {
    use notification::*;
    let uri = parameters["textDocument"]["uri"].as_str();
    match method {
        DidOpenTextDocument::METHOD => {
            workspace.open(uri?, parameters["textDocument"]["text"].as_str()?.into());
        }
        DidChangeTextDocument::METHOD => {
            let last_change = parameters["contentChanges"].as_array()?.last()?;
            workspace.change(uri?, last_change["text"].as_str()?.into());
        }
        DidCloseTextDocument::METHOD => workspace.close(uri?),
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => workspace.disk_changed(),
        _ => return None,
    }
    Some(())
}

struct Refusal(ErrorCode, String);

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Refusal {
        Refusal(ErrorCode::InvalidParams, error.to_string())
    }
}

impl From<String> for Refusal {
    fn from(why: String) -> Refusal {
        Refusal(ErrorCode::RequestFailed, why)
    }
}

/// Every request but one is about a document, and they name their parts alike.
fn answer(workspace: &mut Workspace, method: &str, parameters: Value) -> Result<Value, Refusal> {
    use request::*;
    let unknown = || Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"));
    if method == WorkspaceSymbolRequest::METHOD {
        return Ok(json!(workspace.symbols(parameters["query"].as_str().unwrap_or_default())));
    }
    let spelling: String =
        from_value(parameters.pointer("/textDocument/uri").ok_or_else(unknown)?.clone())?;
    let at = || from_value::<Position>(parameters["position"].clone());
    let range = || from_value::<Range>(parameters["range"].clone());
    let Some((analysis, uri)) = workspace.analysis(&spelling) else { return Ok(Value::Null) };
    let uri = &uri;
    Ok(match method {
        Completion::METHOD => json!(analysis.completions(uri, at()?)),
        SignatureHelpRequest::METHOD => json!(analysis.signature_help(uri, at()?)),
        HoverRequest::METHOD => json!(analysis.hover(uri, at()?)),
        GotoDefinition::METHOD => json!(analysis.definition(uri, at()?)),
        References::METHOD => json!(analysis.references(
            uri,
            at()?,
            parameters["context"]["includeDeclaration"] == true
        )),
        PrepareRenameRequest::METHOD => json!(analysis.prepare_rename(uri, at()?)?),
        Rename::METHOD => json!(analysis.rename(
            uri,
            at()?,
            parameters["newName"].as_str().unwrap_or_default()
        )?),
        DocumentSymbolRequest::METHOD => json!(analysis.document_symbols(uri)),
        CodeActionRequest::METHOD => json!(analysis.code_actions(uri, range()?)),
        Formatting::METHOD => json!(analysis.formatting(uri)),
        SemanticTokensFullRequest::METHOD => json!(analysis.semantic_tokens(uri)),
        InlayHintRequest::METHOD => json!(analysis.inlay_hints(uri, range()?)),
        _ => return Err(unknown()),
    })
}
