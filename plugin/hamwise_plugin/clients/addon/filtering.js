// Shows the host each account's folders once, and from then on its new mail.

import { apart, host } from "./host.js";
import { addressOf, all, keyOf, layoutOf, mailAccounts, placeOf, queue, send } from "./mail.js";
import { alone, carryOut } from "./moving.js";

const REST_MS = 60_000; // between checks of an account whose inbox Hamwise has seen
const SENT_DAYS = 14; // how far back to look for newly sent mail

const inTurn = queue();
const sizes = new Map(); // account id: the sizes of its folders at the last check
const restsUntil = new Map(); // account id: a time
const sentBefore = new Map(); // folder id: { size, keys }

async function sizeOf(folderId) {
  return folderId ? (await messenger.folders.getFolderInfo(folderId)).totalMessageCount : 0;
}

/** Call every few seconds. Learns from folders that Hamwise has not seen, once they have stopped filling. */
export function lookAtNewFolders() {
  return inTurn(async () => {
    for (const { id } of await mailAccounts()) {
      if (Date.now() < restsUntil.get(id)) continue;
      const layout = await layoutOf(id);
      if (!layout.inbox || !layout.unseen.includes("inbox")) restsUntil.set(id, Date.now() + REST_MS);
      const size = {};
      for (const role of ["inbox", "junk", "sent"]) size[role] = await sizeOf(layout[role]);
      const steady = sizes.get(id) === JSON.stringify(size);
      sizes.set(id, JSON.stringify(size));
      // An empty folder may just not be downloaded yet. But Thunderbird begins with the inbox.
      const begun = layout.inbox && Object.values(size).some(Boolean);
      const roles = layout.unseen.filter((role) => size[role] || (role === "inbox" && begun));
      if (steady && roles.length) await apart((learner) => look(learner, layout, roles));
    }
  });
}

async function look(learner, layout, roles) {
  const account = layout.address;
  const { sample } = await learner.ask("limits");
  const folders = {};
  for (const role of roles) folders[role] = await all(messenger.messages.list(layout[role]));
  for (const role of layout.learns ? roles : []) {
    // What Thunderbird's own filter has marked is no lesson, unless it was in Junk from the start.
    const firstUse = role === "junk" && roles.includes("inbox");
    const usable = folders[role].filter((message) => !message.headersOnly && (firstUse || !message.junk));
    await send(learner, "sample", { account, role }, usable.slice(-sample));
  }
  const unread = Object.values(folders).flatMap((messages) => messages.filter((message) => !message.read));
  await learner.ask("looked", { account, roles, unread: unread.map(keyOf) });
}

export function filterNewMail(folder, list) {
  return inTurn(async () => {
    const layout = await layoutOf(folder.accountId);
    if (folder.id !== layout.inbox || !layout.filters) return;
    await noteSentMail(layout).catch(console.warn);
    const messages = (await list).filter((message) => !message.headersOnly);
    await alone(layout, async () => {
      const details = { account: layout.address, pop: layout.pop };
      await carryOut(layout, await send(host, "arrive", details, messages));
    });
  });
}

/** Shares its turn with new mail, since a message moved to Inbox is also reported as new. */
export function noteMove(listBefore, listAfter) {
  return inTurn(async () => {
    const [before, after] = [await listBefore, await listAfter];
    const keys = before.map(keyOf);
    const [from, to] = [before[0].folder, after[0]?.folder];
    const report = async ({ accountId }, source, target) =>
      host.ask("moved", {
        account: addressOf(await messenger.accounts.get(accountId)),
        keys,
        source,
        target,
      });
    if (from.accountId === to?.accountId) return report(from, await placeOf(from), await placeOf(to));
    await report(from, await placeOf(from), "gone");
    if (to) await report(to, "gone", await placeOf(to));
  });
}

/** No event reports sent mail, and the host needs it to leave the user's conversations alone. */
async function noteSentMail({ address, sent }) {
  const [size, before] = [await sizeOf(sent), sentBefore.get(sent)];
  if (!size || size === before?.size) return;
  const fromDate = new Date(Date.now() - SENT_DAYS * 86_400_000);
  const recent = await all(messenger.messages.query({ folderId: sent, fromDate }));
  const fresh = recent.filter((message) => !before?.keys.has(keyOf(message)));
  await send(host, "sample", { account: address, role: "sent" }, fresh);
  sentBefore.set(sent, { size, keys: new Set(recent.map(keyOf)) });
}
