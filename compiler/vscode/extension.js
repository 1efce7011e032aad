const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = workspace.getConfiguration("passframe").get("path");
  const fileEvents = workspace.createFileSystemWatcher("**/*.{moves,rig,png,ase,aseprite,wav,ogg}");
  context.subscriptions.push(fileEvents);
  // An old version in a diff is one file apart from its moveset, so checking it would give false errors.
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "moves" }));
  client = new LanguageClient(
    "Passframe",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  await client.start().catch(() => {
    window.showErrorMessage(`Cannot start "${command} lsp". Install Passframe, or give its place in the setting passframe.path.`);
  });
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
