// Connects Thunderbird's events, the menus and the banner's buttons to the host.

import { bannerFor, CORRECTIONS, prepareBanner } from "./explaining.js";
import { filterNewMail, lookAtNewFolders, noteMove } from "./filtering.js";
import { watchGestures } from "./gestures.js";
import { apart, host } from "./host.js";
import { addressOf, all, layoutOf, mailAccounts, send } from "./mail.js";
import { alone, carryOut, mark } from "./moving.js";

const CHECK_MS = 2000; // for new folders, and for moves asked for in the app
const RETRAIN_MS = 30_000;
const RETRY_MS = 20_000; // Thunderbird puts an add-on to sleep after 30 idle seconds
const MENU = { ...CORRECTIONS, explain: "Show why", undo: "Undo the last Hamwise action" };
const MENU_PLACES = ["action_menu", "message_display_action_menu", "message_list"];

function tell(message) {
  messenger.notifications.create({ type: "basic", title: "Hamwise", message });
}

const tellError = (error) => tell(error.message);
const problems = new Map(); // job: its last failure

/** Runs a job that nobody asked for. Its trouble shows on the toolbar button until it next succeeds. */
async function quietly(job, ...details) {
  try {
    await job(...details);
    problems.delete(job);
  } catch (error) {
    problems.set(job, error.message);
  }
  const [problem = null] = problems.values();
  messenger.action.setBadgeText({ text: problem ? "!" : "" });
  messenger.action.setTitle({ title: problem });
}

/**
 * Returns the messages that could not be read.
 * `move` is false where the user went Thunderbird's own way, which moves mail as it is set to.
 */
async function correct(messages, spam, move) {
  const missed = [];
  for (const [accountId, group] of Map.groupBy(messages, (message) => message.folder?.accountId)) {
    if (!accountId) {
      await send(host, "teach", { spam }, group); // opened from a file
      continue;
    }
    const layout = await layoutOf(accountId);
    const account = layout.address;
    await alone(layout, async () => {
      const places = { [layout.inbox]: "inbox", [layout.junk]: "junk" };
      const known = await send(host, "hold", { account, places }, group);
      await host.ask("correct", { account, rows: [...known.keys()], spam, move });
      missed.push(...new Set(group).difference(new Set(known.values())));
      if (!move) return;
      for (const message of known.values()) await mark(message, spam);
      await carryOut(layout, known);
    });
  }
  return missed;
}

async function obey(command, tab, list) {
  if (command === "undo") {
    tell(await host.ask("undo"));
  } else if (command !== "explain") {
    list ??= await (tab.type === "mail"
      ? messenger.mailTabs.getSelectedMessages(tab.id)
      : messenger.messageDisplay.getDisplayedMessages(tab.id));
    const missed = await correct(await all(list), command === "spam", true);
    if (missed.length)
      tell(`Hamwise could not read ${missed.length} of these messages, and left them alone.`);
  }
  const banner = await bannerFor(tab.id, command === "explain");
  await messenger.tabs.sendMessage(tab.id, banner).catch(() => {}); // no message is open there any more
}

async function repeat(job, period) {
  await quietly(job);
  setTimeout(repeat, problems.has(job) ? RETRY_MS : period, job, period);
}

async function check() {
  const accounts = await mailAccounts();
  const { moving, problem } = await host.ask("check", { accounts: accounts.map(addressOf) });
  for (const account of accounts.filter((one) => moving.includes(addressOf(one)))) {
    const layout = await layoutOf(account.id);
    await alone(layout, () => carryOut(layout));
  }
  if (problem) throw new Error(problem);
}

async function retrainIfDue() {
  if (await host.ask("stale")) await apart((trainer) => trainer.ask("refresh"));
}

watchGestures((messages, spam) => correct(messages, spam, false), tellError);

messenger.messages.onNewMailReceived.addListener((folder, list) => quietly(filterNewMail, folder, all(list)));
messenger.messages.onMoved.addListener((before, after) => quietly(noteMove, all(before), all(after)));
messenger.messages.onDeleted.addListener((list) => quietly(noteMove, all(list), []));

messenger.mailTabs.onSelectedMessagesChanged.addListener(prepareBanner);
messenger.menus.onClicked.addListener((info, tab) =>
  obey(info.menuItemId, tab, info.selectedMessages).catch(tellError),
);
messenger.runtime.onMessage.addListener(({ command }, { tab }) =>
  command === "opened" ? bannerFor(tab.id, false) : obey(command, tab).catch(tellError),
);
messenger.runtime.onStartup.addListener(() => {}); // having a listener is what starts this script

messenger.menus.removeAll().then(() => {
  for (const [id, title] of Object.entries(MENU))
    messenger.menus.create({ id, title, contexts: MENU_PLACES });
});
const scripts = messenger.scripting.messageDisplay;
const script = { id: "banner", js: ["banner.js"], runAt: "document_start" };
scripts.unregisterScripts().then(() => scripts.registerScripts([script]));

repeat(check, CHECK_MS);
repeat(lookAtNewFolders, CHECK_MS);
repeat(retrainIfDue, RETRAIN_MS);
