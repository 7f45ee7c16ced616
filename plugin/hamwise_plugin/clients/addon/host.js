// Questions to the Python host, which makes every decision.

const NOT_CONNECTED =
  "Hamwise is not answering, so your mail is left alone. To repair this, run “hamwise thunderbird install”, " +
  "or use the Thunderbird button in Hamwise’s Settings.";

/** One host process, started by the first question and again by the first after it died. */
class Host {
  #port = null;
  #waiting = []; // the host answers in order

  ask(request, details = {}) {
    this.#port ??= this.#connect();
    return new Promise((resolve, reject) => {
      this.#port.postMessage({ request, ...details });
      this.#waiting.push({ resolve, reject });
    });
  }

  close() {
    this.#port?.disconnect();
    this.#port = null;
  }

  #connect() {
    const port = messenger.runtime.connectNative("hamwise");
    port.onMessage.addListener(({ answer, error }) => {
      const { resolve, reject } = this.#waiting.shift();
      if (error) reject(new Error(error));
      else resolve(answer);
    });
    port.onDisconnect.addListener(() => {
      this.#port = null;
      for (const { reject } of this.#waiting.splice(0)) reject(new Error(NOT_CONNECTED));
    });
    return port;
  }
}

export const host = new Host();

/** Gives a slow job a host process of its own, so that no banner waits for it. */
export function apart(job) {
  const own = new Host();
  return job(own).finally(() => own.close());
}
