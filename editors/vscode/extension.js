const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = workspace.getConfiguration("passframe").get("path");
  const fileEvents = workspace.createFileSystemWatcher("**/*.{moves,rig,png,ase,aseprite,wav,ogg}");
  context.subscriptions.push(fileEvents);
  client = new LanguageClient(
    "Passframe",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "moves" }], synchronize: { fileEvents } },
  );
  await client.start().catch(() => {
    window.showErrorMessage(`Cannot start "${command} lsp". Install Passframe, or give its place in the setting passframe.path.`);
  });
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
