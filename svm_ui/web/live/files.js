/** Files to and from Python, as base64 in the channel's messages. */

import { findAll } from "./dom.js";

/** @param {HTMLElement} root @param {(op: import("./channel.js").Op) => void} send */
export function connectUploads(root, send) {
  for (const input of findAll(root, "[data-upload]")) {
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const base64 = file.size > Number(input.dataset.limit) ? "" : await base64Of(file);
      send({ type: input.dataset.upload, name: file.name, size: file.size, base64 });
      input.value = ""; // So that the same file, once mended, can be chosen again.
    };
  }
}

/** A file dropped on the area counts as chosen. @param {HTMLElement} area @param {HTMLInputElement} input */
export function acceptDrops(area, input) {
  area.ondragover = (event) => void (event.dataTransfer?.types.includes("Files") && event.preventDefault());
  area.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  };
}

/** @param {Blob} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, onerror) => {
    const reader = Object.assign(new FileReader(), { onerror });
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([file]));
  });
}

/** @param {string} text */
export function bytesOf(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let k = 0; k < binary.length; k++) bytes[k] = binary.charCodeAt(k);
  return bytes;
}

/** @param {string} name @param {BlobPart} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
