/** The transport on a server: a WebSocket to routes.py. */

const UNKNOWN_TOKEN = 4001;

export class Socket {
  /** The secret that names this visitor's widget. */
  token = "";
  /** The server has restarted, and no longer knows the token. */
  onForgotten = () => {};
  /** The connection closed between requests. One that is under way fails instead. */
  onDropped = () => {};

  /** @type {Promise<WebSocket> | null} */ #opened = null;
  /** @type {{resolve: (reply: string) => void, reject: () => void} | null} */ #awaited = null;
  #isInUse = false;

  /** @type {import("../../runtime/channel.js").Transport} */
  async exchange(request) {
    const token = this.token; // It must be the one that went with this request's saved state.
    this.#isInUse = true;
    try {
      const socket = await (this.#opened ??= this.#open());
      socket.send(JSON.stringify({ token, ...request }));
      return await new Promise((resolve, reject) => (this.#awaited = { resolve, reject }));
    } finally {
      this.#isInUse = false;
    }
  }

  /** @returns {Promise<WebSocket>} */
  #open() {
    const url = new URL("live-widgets", document.baseURI);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    socket.onmessage = ({ data }) => this.#awaited?.resolve(data);
    return new Promise((resolve, reject) => {
      socket.onopen = () => resolve(socket);
      socket.onclose = ({ code }) => {
        this.#opened = null;
        reject();
        this.#awaited?.reject();
        if (code === UNKNOWN_TOKEN) this.onForgotten();
        if (!this.#isInUse) this.onDropped();
      };
    });
  }
}
