/** What only the browser knows of a widget, carried over when its markup is made anew. */

import { findAll } from "./dom.js";

/** The controls that Python neither reads nor sets. */
const OWN = "details, [name=tool], [name=label], .more input, [data-speed], [data-submits] [type=text], textarea";

/**
 * @param {HTMLElement} root
 * @returns {() => void} Puts the same state into the same markup in another language.
 */
export function keepLocalState(root) {
  const states = findAll(root, OWN).map(({ open, checked, value }) => ({ open, checked, value }));
  return () =>
    findAll(root, OWN).forEach((control, k) => {
      const { open, checked, value } = states[k] ?? {};
      if (control.matches("details")) control.open = open;
      else if (control.matches("[type=radio], [type=checkbox]")) control.checked = checked;
      else control.value = value;
      if (control.matches("select")) control.dispatchEvent(new Event("change"));
    });
}
