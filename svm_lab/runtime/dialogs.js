/** Dialogs, and what is in them: text to copy, and forms to send. Python fills only an open one. */

import { find, findAll } from "./dom.js";

const DONE_MS = 1200;

/** @param {HTMLElement} root @param {import("./channel.js").Send} send @param {() => string} page */
export function connectDialogs(root, send, page) {
  for (const button of findAll(root, "[data-opens]")) {
    const name = button.dataset.opens;
    const dialog = find(root, `dialog[data-part=${name}]`);
    button.onclick = () => {
      send({ type: "open-dialog", name, page: page() });
      dialog.showModal();
    };
    dialog.onclose = () => send({ type: "close-dialog" });
    dialog.onclick = (/** @type {any} */ event) => void (event.target.closest("[data-closes]") && dialog.close());
  }
  for (const button of findAll(root, "[data-copies]")) button.onclick = () => copy(button);
  for (const form of findAll(root, "form")) {
    form.onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      const type = form.dataset.submits;
      if (type) send({ type, ...Object.fromEntries(new FormData(form, event.submitter)) });
    };
  }
}

/** @param {HTMLButtonElement} button */
function copy(button) {
  const source = find(button.closest("[data-part]") ?? document, `[data-text=${button.dataset.copies}]`);
  getSelection()?.selectAllChildren(source);
  // The newer clipboard interface is missing over plain HTTP, which is how a class connects.
  if (!document.execCommand("copy") || button.disabled) return;
  const label = button.textContent;
  Object.assign(button, { textContent: button.dataset.done, disabled: true });
  setTimeout(() => Object.assign(button, { textContent: label, disabled: false }), DONE_MS);
}
