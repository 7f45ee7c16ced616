// Tells the user's own junk marks and drags from those of Thunderbird's filter.
// Add-ons get the same events for both, so this goes by what the user had selected.

import { all, findByKey, keyOf, pause, placeOf } from "./mail.js";

const BURST_MS = 600; // changes this close together have one cause
const RECENT_MS = 30_000;
const RETRIES_MS = [1000, 3000, 10_000, 30_000];

class Recent {
  #times = new Map();

  add(ids) {
    for (const [id, time] of this.#times) if (Date.now() - time > RECENT_MS) this.#times.delete(id);
    for (const id of ids) this.#times.set(id, Date.now());
  }

  take(id) {
    return this.has(id) && this.#times.delete(id);
  }

  has(id) {
    return Date.now() - this.#times.get(id) <= RECENT_MS;
  }
}

const selections = new Map(); // tab id: message ids
const justSelected = new Recent(); // moving a message unselects it before the move is reported
const justArrived = new Recent(); // by delivery or by a move
const justRead = new Recent();
const markedByFilter = new Recent();
const ownChanges = new Recent();
const burst = new Map(); // message id before any move: { id, message, spam, marked }
let timer;

/** Call before the add-on itself changes a message. `kind` is "mark" or "move". */
export function expectOwnChange(id, kind) {
  ownChanges.add([`${id} ${kind}`]);
}

/**
 * Calls `corrected(messages, spam)` for what the user marks as junk or not, or drags into or out of Junk.
 * It returns the messages that it could not read.
 */
export function watchGestures(corrected, failed) {
  function note(id, kind, message, spam) {
    if (ownChanges.take(`${id} ${kind}`)) return;
    burst.set(id, { id, message, spam, marked: kind === "mark" || burst.get(id)?.marked });
    clearTimeout(timer);
    timer = setTimeout(() => {
      const changes = byUser([...burst.values()]);
      burst.clear();
      for (const [label, group] of Map.groupBy(changes, (change) => change.spam)) {
        const messages = group.map((change) => change.message);
        insist(messages, (some) => corrected(some, label)).catch(failed);
      }
    }, BURST_MS);
  }

  async function moved(listBefore, listAfter) {
    const [before, after] = [await all(listBefore), await all(listAfter)];
    justArrived.add(after.map((message) => message.id));
    const [from, to] = [await placeOf(before[0].folder), await placeOf(after[0].folder)];
    if (from === to || !(to === "junk" || (from === "junk" && to === "inbox"))) return;
    const arrived = new Map(after.map((message) => [message.headerMessageId, message]));
    for (const { id, headerMessageId } of before) {
      if (arrived.has(headerMessageId)) note(id, "move", arrived.get(headerMessageId), to === "junk");
    }
  }

  messenger.mailTabs.onSelectedMessagesChanged.addListener(select);
  messenger.messageDisplay.onMessagesDisplayed.addListener(select);
  messenger.tabs.onRemoved.addListener((id) => selections.delete(id));
  messenger.messages.onUpdated.addListener((message, changed) => {
    if (changed.read) justRead.add([message.id]);
    if ("junk" in changed) note(message.id, "mark", message, changed.junk);
  });
  messenger.messages.onNewMailReceived.addListener(async (_, list) => {
    justArrived.add((await all(list)).map((message) => message.id));
  });
  messenger.messages.onMoved.addListener((before, after) => moved(before, after).catch(console.warn));
}

async function select(tab, list) {
  const ids = new Set((await all(list)).map((message) => message.id));
  justSelected.add(selections.get(tab.id) ?? []);
  selections.set(tab.id, ids);
}

function isSelected({ id }) {
  return justSelected.has(id) || selections.values().some((ids) => ids.has(id));
}

function byUser(changes) {
  // Thunderbird marks mail by itself as it arrives in a folder, or throughout a folder when asked to.
  const marks = changes.filter((one) => one.marked && (isSelected(one) || !justArrived.has(one.id)));
  const own = marks.every(isSelected) || isColumnClick(marks) ? marks : [];
  // The move that may follow a mark has the same cause.
  justSelected.add(own.map((one) => one.id));
  markedByFilter.add(changes.filter((one) => one.marked && !own.includes(one)).map((one) => one.id));
  const drags = changes.filter((one) => !one.marked && isSelected(one));
  return [...own, ...drags.filter((one) => !(one.spam && markedByFilter.has(one.id)))];
}

/** A click in the list's junk column selects nothing, but changes one message, and marks junk as read. */
function isColumnClick([{ id, message, spam }, another]) {
  return !another && (!spam || message.read || justRead.has(id));
}

/** While an IMAP move is on its way, a message cannot be read and may get a new id. */
async function insist(messages, teach) {
  let missed = await teach(messages).catch(() => messages);
  for (const delay of RETRIES_MS) {
    if (!missed.length) return;
    await pause(delay);
    const found = [];
    for (const message of missed) {
      const candidates = await findByKey(keyOf(message), message.folder.id);
      found.push(candidates.find((one) => keyOf(one) === keyOf(message)) ?? message);
    }
    missed = await teach(found).catch(() => found);
  }
  if (missed.length)
    throw new Error("Hamwise could not learn from this change. Use its own menu to try again.");
}
