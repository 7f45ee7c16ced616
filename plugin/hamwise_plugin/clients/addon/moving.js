// Carries out the moves that wait in Hamwise's journal, whoever asked for them.

import { expectOwnChange } from "./gestures.js";
import { host } from "./host.js";
import { describe, findByKey, pause, queue } from "./mail.js";

const RETRY_MS = 250;
const inTurn = queue();

/** Runs a job while the app is kept out of the account, so that no message is moved by both. */
export function alone({ address }, job) {
  return inTurn(async () => {
    while (!(await host.ask("lock", { account: address }))) await pause(RETRY_MS);
    try {
      return await job();
    } finally {
      await host.ask("unlock");
    }
  });
}

/** `known` maps Hamwise's row numbers to messages at hand, which saves searching for them. */
export async function carryOut(layout, known = new Map()) {
  const failures = []; // these stay in the journal, to be tried again
  for (const move of await host.ask("moves", { account: layout.address })) {
    await carryOutOne(move, layout, known.get(move.row)).catch((error) => failures.push(error));
  }
  if (failures.length) throw failures[0];
}

async function carryOutOne(move, layout, known) {
  const report = (outcome, details) =>
    host.ask(outcome, { account: layout.address, row: move.row, ...details });
  layout.junk ??= (await messenger.folders.create(layout.root, "Junk")).id;
  const spam = move.target === "junk";
  const other = move.folder || layout.inbox;
  const [source, target] = spam ? [other, layout.junk] : [layout.junk, other];

  // A message that Junk seems to hold as well was probably brought back on another device.
  const twin = move.automatic && (await find(move, target));
  const message = await find(move, source, known);
  if (message) {
    if (twin) return report("withdraw", { why: "moved_in" });
    if (move.automatic && (message.read || message.flagged)) return report("withdraw", { why: "touched" });
    if (!(await report("begin", { target: move.target }))) return;
    // The junk flag speaks for the user, so Hamwise's own guess does not set it.
    if (!move.automatic) await mark(message, spam);
    expectOwnChange(message.id, "move");
    await messenger.messages.move([message.id], target);
  } else if (!(await find(move, target))) {
    return report("missing"); // else it was moved just before Thunderbird closed
  }
  return report("settle", { target: move.target });
}

export async function mark(message, spam) {
  if (message.junk !== spam) expectOwnChange(message.id, "mark");
  await messenger.messages.update(message.id, { junk: spam });
}

/** Senders choose the Message-ID, so the host compares fingerprints before anything is moved. */
async function find(move, folderId, known) {
  const current = known && (await messenger.messages.get(known.id).catch(() => null));
  if (current?.folder.id === folderId) return current;
  for (const message of await findByKey(move.key, folderId)) {
    if (await host.ask("matches", { row: move.row, message: await describe(message) })) return message;
  }
  return null;
}
