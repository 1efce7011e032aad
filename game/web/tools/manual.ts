// Builds the manual with mdBook, from the README and the pages that the README's table lists.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, posix } from "node:path";
import { readToken } from "../script/syntax.ts";
import { CODE_BLOCK, type PlacedExample } from "./examples.ts";
import { ROOT, TARGET, WEB } from "./paths.ts";

const BOOK = join(TARGET, "manual-source");
const LINK = /(!?)\[([^\]]*)\]\(([^)\s]+)\)/g;
const SITE_LINKS = `<a class="try" href="../index.html">Play</a>
<a class="try" href="../playground.html">Make a fighter</a>
<a href="../licences.txt">Licences</a>`;

export function buildManual(destination: string, examples: PlacedExample[]): void {
  rmSync(BOOK, { recursive: true, force: true });
  cpSync(join(WEB, "manual"), BOOK, { recursive: true });
  mkdirSync(join(BOOK, "src"));
  cpSync(join(ROOT, "game/resources/icon.svg"), join(BOOK, "theme/favicon.svg"));

  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const table = readme.slice(readme.indexOf("## The manual"));
  const links = [...table.matchAll(LINK)].map(([, , title = "", path = ""]) => ({ title, path }));
  const pages = [
    { title: "Passframe", path: "README.md" },
    ...links.filter(({ path }) => path.endsWith(".md")),
  ];

  let summary = "";
  for (const { title, path } of pages) {
    summary += `- [${title}](${pageName(path)})\n`;
    const own = examples.filter(({ pageFile }) => `docs/${pageFile}` === path);
    writeFileSync(join(BOOK, "src", pageName(path)), convertPage(path, own));
  }
  writeFileSync(join(BOOK, "src/SUMMARY.md"), summary);
  execFileSync("mdbook", ["build", BOOK, "--dest-dir", destination], { stdio: "inherit" });
}

function pageName(path: string): string {
  return path === "README.md" ? "index.md" : basename(path).toLowerCase();
}

function convertPage(path: string, examples: PlacedExample[]): string {
  let text = readFileSync(join(ROOT, path), "utf8");
  // The blocks are at the odd places, and hold no links.
  const pieces = text.split(/(^```.*\n[^]*?^```$)/m);
  text = pieces.map((piece, index) => (index % 2 ? piece : convertLinks(piece, path))).join("");
  for (const { example, block } of examples) {
    const link = `<a class="try" href="../playground.html#example=${example.id}">Open in the playground</a>`;
    text = text.replace(block, () => `${block}\n\n${link}`);
  }
  if (path === "README.md") text = text.replace("\n", `\n\n${SITE_LINKS}\n`);
  // The playground links to a diagnostic by its code alone.
  text = text.replace(/^## ([EW]\d+)\b/gm, '<a id="$1"></a>\n\n$&');
  return text.replace(CODE_BLOCK, (whole, info: string, body: string) => {
    const [language] = info.split(" ");
    return language === "moves" ? highlight(body) : whole.replace(info, language ?? "");
  });
}

/** Points each link at the site's copy of its file. A link to the engine's source becomes plain text. */
function convertLinks(text: string, pagePath: string): string {
  return text.replace(LINK, (whole, imageMark: string, label: string, address: string) => {
    if (/^(#|https?:)/.test(address)) return whole;
    const [relativePath = "", anchor] = address.split("#");
    const path = posix.join(dirname(pagePath), relativePath);
    const linkTo = (target: string): string => `${imageMark}[${label}](${target})`;
    if (path.endsWith(".md")) return linkTo(pageName(path) + (anchor ? `#${anchor}` : ""));
    if (statSync(join(ROOT, path)).isDirectory() || path.endsWith(".rs")) return label;
    // An animation of the game would be a quarter of the site, which has the game itself.
    if (extname(path) === ".gif") return "";

    // A browser shows a file only if its host calls it text or an image.
    const isShownAsIs = [".png", ".gif", ".svg", ".tmx"].includes(extname(path));
    const copy = `files/${path}${isShownAsIs ? "" : ".txt"}`;
    cpSync(join(ROOT, path), join(BOOK, "src", copy));
    return linkTo(copy);
  });
}

/** Colours a block of our language with the classes that mdBook's themes have. */
function highlight(code: string): string {
  const lines = code.split("\n").map((line) => {
    let html = "";
    for (let start = 0; start < line.length;) {
      const { end, kind } = readToken(line, start);
      const escaped = line.slice(start, end).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      html += kind ? `<span class="hljs-${kind}">${escaped}</span>` : escaped;
      start = end;
    }
    return html;
  });
  return `<pre><code class="nohighlight">${lines.join("\n")}</code></pre>`;
}
