//! The server's capabilities, and the handlers of the notifications and requests that they invite.
//!
//! Parameters are read from JSON field by field. The typed parameters of `lsp_types` would refuse
//! the unescaped URIs that some clients send.

use lsp_server::ErrorCode;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification as _,
};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest,
    InlayHintRequest, PrepareRenameRequest, References, Rename, Request as _,
    SemanticTokensFullRequest, SignatureHelpRequest, WorkspaceSymbolRequest,
};
use lsp_types::{CodeActionKind, Position, Range, TextDocumentSyncKind, Uri};
use passframe_compiler::analysis::{Analysis, semantic_tokens_legend};
use serde_json::{Value, from_value, json};

use crate::workspace::Workspace;

pub(crate) fn server_capabilities() -> Value {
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

/// Applies a notification to the workspace. Returns `None` if it was ignored, for being unknown or
/// malformed.
pub(crate) fn handle_notification(
    workspace: &mut Workspace,
    method: &str,
    params: &Value,
) -> Option<()> {
    let uri = params["textDocument"]["uri"].as_str();
    match method {
        DidOpenTextDocument::METHOD => {
            workspace.open(uri?, params["textDocument"]["text"].as_str()?.into());
        }
        DidChangeTextDocument::METHOD => {
            // With full synchronisation, each change has the whole text, so only the last matters.
            let last_change = params["contentChanges"].as_array()?.last()?;
            workspace.change(uri?, last_change["text"].as_str()?.into());
        }
        DidCloseTextDocument::METHOD => workspace.close(uri?),
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => workspace.rescan_disk(),
        _ => return None,
    }
    Some(())
}

/// Computes the result of a request. That is null for a document that is not open.
pub(crate) fn handle_request(
    workspace: &mut Workspace,
    method: &str,
    params: &Value,
) -> Result<Value, ResponseError> {
    if method == WorkspaceSymbolRequest::METHOD {
        let query = params["query"].as_str().unwrap_or_default();
        return Ok(json!(workspace.symbols(query)));
    }
    // Every other supported request is about a document.
    let Some(client_uri) = params.pointer("/textDocument/uri") else {
        return Err(ResponseError::method_not_found(method));
    };
    let client_uri: String = from_value(client_uri.clone())?;
    match workspace.analysis_of(&client_uri) {
        Some((analysis, uri)) => handle_document_request(analysis, &uri, method, params),
        None => Ok(Value::Null),
    }
}

fn handle_document_request(
    analysis: &Analysis,
    uri: &Uri,
    method: &str,
    params: &Value,
) -> Result<Value, ResponseError> {
    let position = || from_value::<Position>(params["position"].clone());
    let range = || from_value::<Range>(params["range"].clone());
    let result = match method {
        Completion::METHOD => json!(analysis.completions(uri, position()?)),
        SignatureHelpRequest::METHOD => json!(analysis.signature_help(uri, position()?)),
        HoverRequest::METHOD => json!(analysis.hover(uri, position()?)),
        GotoDefinition::METHOD => json!(analysis.definition(uri, position()?)),
        References::METHOD => {
            let includes_declaration = params["context"]["includeDeclaration"] == true;
            json!(analysis.references(uri, position()?, includes_declaration))
        }
        PrepareRenameRequest::METHOD => json!(analysis.prepare_rename(uri, position()?)?),
        Rename::METHOD => {
            let new_name = params["newName"].as_str().unwrap_or_default();
            json!(analysis.rename(uri, position()?, new_name)?)
        }
        DocumentSymbolRequest::METHOD => json!(analysis.document_symbols(uri)),
        CodeActionRequest::METHOD => json!(analysis.code_actions(uri, range()?)),
        Formatting::METHOD => json!(analysis.formatting(uri)),
        SemanticTokensFullRequest::METHOD => json!(analysis.semantic_tokens(uri)),
        InlayHintRequest::METHOD => json!(analysis.inlay_hints(uri, range()?)),
        _ => return Err(ResponseError::method_not_found(method)),
    };
    Ok(result)
}

/// The error with which a request is answered.
pub(crate) struct ResponseError {
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
}

impl ResponseError {
    fn method_not_found(method: &str) -> ResponseError {
        let message = format!("there is no method `{method}`");
        ResponseError { code: ErrorCode::MethodNotFound, message }
    }
}

impl From<serde_json::Error> for ResponseError {
    fn from(error: serde_json::Error) -> ResponseError {
        ResponseError { code: ErrorCode::InvalidParams, message: error.to_string() }
    }
}

/// The analysis refuses a request, such as a rename, with a message for the user.
impl From<String> for ResponseError {
    fn from(message: String) -> ResponseError {
        ResponseError { code: ErrorCode::RequestFailed, message }
    }
}
