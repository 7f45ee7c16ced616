// Thunderbird's accounts, folders and messages, in the host's terms.

import { host } from "./host.js";

const BATCH = 25;
const FETCH_MS = 120_000;
const REFETCH_MS = 3000;
export const UNFETCHED =
  "Thunderbird could not fetch this mail, so it was left alone. Try again when it is online.";
const lastRead = new Map();
let limits;

/** Every message of a paged list. */
export async function all(list) {
  let page = await list;
  const messages = [...page.messages];
  while (page.id) {
    page = await messenger.messages.continueList(page.id);
    messages.push(...page.messages);
  }
  return messages;
}

export async function mailAccounts() {
  return (await messenger.accounts.list(false)).filter(holdsMail);
}

export function holdsMail(account) {
  return !["nntp", "rss"].includes(account.type);
}

/** What Hamwise calls an account. Local Folders has a name but no address. */
export function addressOf(account) {
  return account.identities[0]?.email || account.name;
}

/** The account's `address`, and the ids of those of its `inbox`, `junk` and `sent` folders that exist. */
export async function layoutOf(accountId) {
  const account = await messenger.accounts.get(accountId, false);
  const folders = await messenger.folders.query({ accountId, isRoot: false, isVirtual: false });
  const address = addressOf(account);
  const roles = await host.ask("folders", {
    account: address,
    folders: folders.map(({ id, path, specialUse }) => ({ id, path, uses: specialUse ?? [] })),
  });
  return { address, root: account.rootFolder.id, pop: account.type !== "imap", ...roles };
}

export async function placeOf(folder) {
  if (folder.specialUse?.includes("trash")) return "gone";
  const layout = await layoutOf(folder.accountId);
  return ["inbox", "junk"].find((role) => layout[role] === folder.id) ?? "archive";
}

/** Message ids last only until a move or a restart. This lasts, but a sender could repeat it. */
export function keyOf(message) {
  return `${message.date.getTime()} ${message.headerMessageId}`;
}

export function findByKey(key, folderId) {
  const headerMessageId = key.slice(key.indexOf(" ") + 1);
  return all(messenger.messages.query({ folderId, headerMessageId }));
}

/** A message that was just moved over IMAP comes back empty for a while, so the last few are kept. */
async function beginningOf(message) {
  const name = `${message.size} ${keyOf(message)}`;
  const patience = pause(lastRead.has(name) ? REFETCH_MS : FETCH_MS); // a stalled fetch must not stop the rest
  const file = await Promise.race([messenger.messages.getRaw(message.id).catch(console.warn), patience]);
  const raw = file?.size ? (await file.slice(0, limits.bytes).bytes()).toBase64() : lastRead.get(name);
  if (!raw) throw new Error(UNFETCHED);
  lastRead.delete(name);
  lastRead.set(name, raw);
  if (lastRead.size > BATCH) lastRead.delete(lastRead.keys().next().value);
  return raw;
}

/** A message for the host. Only its beginning is sent, which is all that the filter reads of any mail. */
export async function describe(message) {
  limits ??= await host.ask("limits");
  return {
    raw: await beginningOf(message),
    key: keyOf(message),
    folder: message.folder?.id ?? "",
    date: message.date.getTime() / 1000,
    size: message.size,
    touched: message.read || message.flagged,
  };
}

/** Sends messages in batches, and returns them by the row numbers that the host gave them. */
export async function send(to, request, details, messages) {
  const rows = new Map();
  let unfetched = 0;
  limits ??= await host.ask("limits"); // so that a missing host is not taken for missing mail
  for (let start = 0; start < messages.length; start += BATCH) {
    const [batch, described] = [[], []];
    for (const message of messages.slice(start, start + BATCH)) {
      const one = await describe(message).catch(console.warn); // it may have gone, or be out of reach
      if (!one) {
        if (++unfetched === messages.length) throw new Error(UNFETCHED);
        continue;
      }
      batch.push(message);
      described.push(one);
    }
    const numbers = await to.ask(request, { ...details, messages: described });
    for (const [index, row] of numbers.entries()) if (row) rows.set(row, batch[index]);
  }
  return rows;
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A function that runs jobs one after another. */
export function queue() {
  let last = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}
