// What banner.js is to show in a tab.

import { host } from "./host.js";
import { addressOf, describe, holdsMail, UNFETCHED } from "./mail.js";

export const CORRECTIONS = { spam: "Spam", ham: "Not spam" };

const OWN_WRITING = ["drafts", "outbox", "sent", "templates"];
const AHEAD_MS = 5000;
const ahead = new Map(); // tab id: { id, time, banner }

/** Asks the host as soon as a message is selected, while Thunderbird is still loading it. */
export function prepareBanner(tab, { messages: [message, another] }) {
  if (!message || another) return;
  ahead.set(tab.id, { id: message.id, time: Date.now(), banner: explain(message, false) });
}

export async function bannerFor(tabId, asked) {
  const [message, another] = (await messenger.messageDisplay.getDisplayedMessages(tabId)).messages;
  if (!message || another) return null;
  const ready = ahead.get(tabId);
  ahead.delete(tabId);
  const usable = !asked && ready?.id === message.id && Date.now() - ready.time < AHEAD_MS;
  return usable ? ready.banner : explain(message, asked);
}

async function explain(message, asked) {
  const uses = message.folder?.specialUse ?? [];
  if (!asked && uses.some((use) => OWN_WRITING.includes(use))) return null;
  try {
    const [account, described] = await Promise.all([
      message.folder && messenger.accounts.get(message.folder.accountId, false),
      describe(message),
    ]);
    if (!asked && account && !holdsMail(account)) return null;
    const details = { account: account ? addressOf(account) : "", message: described, asked };
    const banner = await host.ask("explain", details);
    const commands = banner?.label === "spam" && uses.includes("junk") ? ["ham"] : ["spam", "ham"];
    return banner && { ...banner, buttons: commands.map((command) => [command, CORRECTIONS[command]]) };
  } catch (error) {
    return !asked && error.message === UNFETCHED ? null : { title: "Hamwise", reason: error.message };
  }
}
