/** Files in the browser: dropped, encoded and saved. */

/** A file dropped on the area counts as chosen. @param {HTMLElement} area @param {HTMLInputElement} input */
export function acceptDrops(area, input) {
  area.ondragover = (event) => void (event.dataTransfer?.types.includes("Files") && event.preventDefault());
  area.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    choose(input, event.dataTransfer.files[0]);
  };
}

/** @param {HTMLInputElement} input @param {File} file */
export function choose(input, file) {
  const list = new DataTransfer();
  list.items.add(file);
  input.files = list.files;
  input.dispatchEvent(new Event("change"));
}

/** @param {Blob} file @returns {Promise<string>} */
export function base64Of(file) {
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

/** @param {string} name @param {BlobPart[]} content */
export function save(name, ...content) {
  const href = URL.createObjectURL(new Blob(content, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
