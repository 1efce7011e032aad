// The VS Code extension: it starts Passframe's language server, `passframe lsp`, for moveset files.

const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** The files that a moveset is built from. The server is told when one changes on disk. */
const MOVESET_FILES = "**/*.{moves,rig,png,ase,aseprite,wav,ogg}";

/**
 * The documents that the server checks: files on disk, and new ones that are not yet saved. Other
 * schemes are left out, since an old version in a diff view would be checked without the rest of
 * its moveset, and would show false errors.
 */
const DOCUMENT_SELECTOR = [
  { scheme: "file", language: "moves" },
  { scheme: "untitled", language: "moves" },
];

let client;

/** Starts the language server, or shows an error message if it cannot be started. */
async function activate(context) {
  const command = workspace.getConfiguration("passframe").get("path");
  const watcher = workspace.createFileSystemWatcher(MOVESET_FILES);
  context.subscriptions.push(watcher);

  const serverOptions = { command, args: ["lsp"] };
  const clientOptions = {
    documentSelector: DOCUMENT_SELECTOR,
    synchronize: { fileEvents: watcher },
  };
  client = new LanguageClient("Passframe", serverOptions, clientOptions);

  try {
    await client.start();
  } catch {
    window.showErrorMessage(
      `Cannot start "${command} lsp". Install Passframe, or give its place in the setting passframe.path.`,
    );
  }
}

/** Stops the language server. VS Code waits for the promise that this returns. */
function deactivate() {
  if (client?.isRunning()) {
    return client.stop();
  }
  return undefined;
}

module.exports = { activate, deactivate };
