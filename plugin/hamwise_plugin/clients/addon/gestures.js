// Tells the user's own junk marks and drags from those of Thunderbird's filter.
// Add-ons get the same events for both, so this goes by what the user had selected.

import { all, placeOf } from "./mail.js";

const BURST_MS = 600; // changes this close together have one cause
const RECENT_MS = 30_000;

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
const justArrived = new Recent();
const justRead = new Recent();
const ownChanges = new Recent();
const burst = new Map(); // message id before any move: { message, spam, dragged }
let timer;

/** Call before the add-on itself changes a message. `kind` is "mark" or "move". */
export function expectOwnChange(id, kind) {
  ownChanges.add([`${id} ${kind}`]);
}

/** Calls `corrected(messages, spam)` for what the user marks as junk or not, or drags into or out of Junk. */
export function watchGestures(corrected, failed) {
  function note(id, change) {
    if (ownChanges.take(`${id} ${change.dragged ? "move" : "mark"}`)) return;
    burst.set(id, { ...change, ...(burst.has(id) && { dragged: false }) });
    clearTimeout(timer);
    timer = setTimeout(() => {
      const changes = byUser([...burst]);
      burst.clear();
      justSelected.add(changes.map(([id]) => id)); // Thunderbird may yet move what the user marked
      for (const [spam, group] of Map.groupBy(changes, ([, change]) => change.spam)) {
        corrected(
          group.map(([, change]) => change.message),
          spam,
        );
      }
    }, BURST_MS);
  }

  messenger.mailTabs.onSelectedMessagesChanged.addListener(select);
  messenger.messageDisplay.onMessagesDisplayed.addListener(select);
  messenger.tabs.onRemoved.addListener((id) => selections.delete(id));
  messenger.messages.onUpdated.addListener((message, changed) => {
    if (changed.read) justRead.add([message.id]);
    if ("junk" in changed) note(message.id, { message, spam: changed.junk });
  });
  messenger.messages.onNewMailReceived.addListener(async (_, list) => {
    justArrived.add((await all(list)).map((message) => message.id));
  });
  messenger.messages.onMoved.addListener((...lists) => moved(...lists).catch(failed));

  async function moved(listBefore, listAfter) {
    const [before, after] = [await all(listBefore), await all(listAfter)];
    const [from, to] = [await placeOf(before[0].folder), await placeOf(after[0].folder)];
    if (from === to || !(to === "junk" || (from === "junk" && to === "inbox"))) return;
    const arrived = new Map(after.map((message) => [message.headerMessageId, message]));
    for (const { id, headerMessageId } of before) {
      const message = arrived.get(headerMessageId);
      if (message) note(id, { message, spam: to === "junk", dragged: true });
    }
  }
}

async function select(tab, list) {
  const ids = new Set((await all(list)).map((message) => message.id));
  justSelected.add(selections.get(tab.id) ?? []);
  selections.set(tab.id, ids);
}

function isSelected(id) {
  return justSelected.has(id) || selections.values().some((ids) => ids.has(id));
}

function byUser(changes) {
  const isRead = ([id, { message }]) => message.read || justRead.has(id);
  // Thunderbird's filter works on mail as it arrives, or on a whole folder when asked to.
  const rest = changes.filter((change) => !justArrived.has(change[0]) || isSelected(change[0]));
  if (rest.every(([id]) => isSelected(id))) return rest;
  // A click in the list's junk column selects nothing, but changes one message and marks junk as read.
  const [[, { spam, dragged }]] = rest;
  return rest.length === 1 && !dragged && (!spam || isRead(rest[0])) ? rest : [];
}
