// `playground.html`: an editor, with the move playing beside it.

import { loadPage, runPage } from "../page.ts";
import { Playground } from "./playground.ts";

runPage(async () => {
  const playground = new Playground(await loadPage());
  addEventListener("hashchange", () => void playground.openAddress());
  await playground.openAddress();
});
