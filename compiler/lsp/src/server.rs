//! The server's main loop, which exchanges messages with the client: the editor.

use std::time::Duration;

use lsp_server::{Connection, Message, Notification, Request, Response};
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use serde_json::json;

use crate::handlers::{handle_notification, handle_request, server_capabilities};
use crate::uri;
use crate::workspace::{ServerConfig, Workspace};

/// After a change, diagnostics are published once no message has arrived for this long.
const DIAGNOSTICS_DEBOUNCE: Duration = Duration::from_millis(40);

type BoxedError = Box<dyn std::error::Error>;

/// The connection to the client failed.
#[derive(Debug, thiserror::Error)]
#[error("the editor's messages broke off: {0}")]
pub struct Error(BoxedError);

/// Serves a client on standard input and output, until it asks the server to shut down.
pub fn serve(config: ServerConfig) -> Result<(), Error> {
    let (connection, io_threads) = Connection::stdio();
    main_loop(connection, config).map_err(Error)?;
    io_threads.join().map_err(|error| Error(error.into()))
}

/// Handles messages until shutdown. It takes the connection by value, because the I/O threads end
/// only once that is dropped.
fn main_loop(connection: Connection, config: ServerConfig) -> Result<(), BoxedError> {
    connection.initialize(server_capabilities())?;
    let mut workspace = Workspace::new(config);
    let mut are_diagnostics_stale = false;
    loop {
        let message = if !are_diagnostics_stale {
            connection.receiver.recv()?
        } else if let Ok(message) = connection.receiver.recv_timeout(DIAGNOSTICS_DEBOUNCE) {
            message
        } else {
            publish_diagnostics(&connection, &mut workspace)?;
            are_diagnostics_stale = false;
            continue;
        };
        match message {
            Message::Request(request) => {
                if connection.handle_shutdown(&request)? {
                    return Ok(());
                }
                connection.sender.send(respond(&mut workspace, request).into())?;
            }
            Message::Notification(Notification { method, params }) => {
                if handle_notification(&mut workspace, &method, &params).is_some() {
                    are_diagnostics_stale = true;
                }
            }
            Message::Response(_) => {}
        }
    }
}

fn respond(workspace: &mut Workspace, request: Request) -> Response {
    match handle_request(workspace, &request.method, &request.params) {
        Ok(mut result) => {
            uri::unwrap_all(&mut result);
            Response::new_ok(request.id, result)
        }
        Err(error) => Response::new_err(request.id, error.code as i32, error.message),
    }
}

fn publish_diagnostics(
    connection: &Connection,
    workspace: &mut Workspace,
) -> Result<(), BoxedError> {
    for update in workspace.diagnostic_updates() {
        let mut params = json!(update);
        uri::unwrap_all(&mut params);
        let notification = Notification::new(PublishDiagnostics::METHOD.into(), params);
        connection.sender.send(notification.into())?;
    }
    Ok(())
}
