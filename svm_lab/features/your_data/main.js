/** The Your data page: it shows each part from widget.py. */

import { Controls } from "../../runtime/controls.js";
import { find } from "../../runtime/dom.js";
import { acceptDrops, choose } from "../../runtime/files.js";
import { plotsIn } from "../../runtime/plot.js";
import { connectRocPanel } from "../../components/roc/panel.js";
import { connectSearch } from "../../components/search/panel.js";

/** @type {import("../../runtime/widget.js").Connect} */
export function connect(root, context) {
  const { send } = context;
  const controls = new Controls(root, send);
  const outcome = plotsIn(find(root, ".outcome"), context);
  const upload = find(root, "[data-upload=upload]");
  acceptDrops(root, upload);
  // Pasted cells go as a file. The byte order mark says that they are UTF-8.
  const paste = find(root, "[data-paste]");
  paste.onclick = () => choose(upload, new File(["\ufeff", find(root, "textarea").value], paste.dataset.paste));

  /** @type {Record<string, (value: any) => void>} */
  const show = {
    columns: revealNew(find(root, "[data-when=reread]")),
    controls: (state) => controls.update(state),
    search: connectSearch(find(root, "[data-part=search]"), context),
    roc: connectRocPanel(find(root, ".roc-panel"), context),
    result({ figures }) {
      for (const [name, plot] of Object.entries(outcome)) plot.show(figures[name]);
    },
  };
  return { update: (name, value) => show[name]?.(value), settle: () => controls.settle() };
}

/**
 * A refusal may follow a click far above it, so scroll to it when it appears.
 * @param {HTMLElement} notice
 */
function revealNew(notice) {
  let wasHidden = true;
  return () => {
    if (wasHidden && !notice.hidden) notice.scrollIntoView({ block: "nearest" });
    wasHidden = Boolean(notice.hidden);
  };
}
