// Runs in each open message. Text from mail only ever goes into textContent.

(() => {
  const STYLE = `
    :host { all: initial !important; display: block !important; }
    @media print { :host { display: none !important; } }
    div {
      display: flex; align-items: center; gap: 10px; padding: 6px 12px; font: message-box;
      color: #222; background: #f1f2f4; border-inline-start: 4px solid #7a808a;
    }
    .spam { background: #fdf0ee; border-color: #c8402f; }
    .unsure { background: #fdf6e3; border-color: #b9860b; }
    .ham { background: #eef7f0; border-color: #2f8a4c; }
    b, button { white-space: nowrap; }
    span { flex: 1; overflow-wrap: anywhere; }
    button { font: inherit; padding: 2px 10px; }`;
  const TINTS = `
    ::highlight(hamwise-strong) { background-color: #ffb3a7; color: #000; }
    ::highlight(hamwise-mild) { background-color: #ffe3dd; color: #000; }`;
  const INLINE = /^(A|B|BIG|EM|FONT|I|MARK|S|SMALL|SPAN|STRONG|SUB|SUP|U|WBR)$/;
  // A letter of a script that puts spaces between its words.
  const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]`;
  const WORD_EDGE = `(?!(?<=${LETTER})${LETTER})`;

  const holder = document.createElement("hamwise-banner");
  const shadow = holder.attachShadow({ mode: "closed" }); // out of reach of the message's styles
  holder.append(element("style", TINTS));

  function element(tag, text) {
    const made = document.createElement(tag);
    made.textContent = text;
    return made;
  }

  function show(view) {
    holder.remove();
    highlight("hamwise-strong", view?.strong ?? []);
    highlight("hamwise-mild", view?.mild ?? []);
    if (!view) return;
    const bar = element("div", "");
    bar.className = view.label ?? "";
    bar.setAttribute("role", "status");
    bar.append(element("b", view.title), element("span", view.reason));
    for (const [command, text] of view.buttons ?? []) {
      const button = element("button", text);
      button.addEventListener("click", () => messenger.runtime.sendMessage({ command }));
      bar.append(button);
    }
    shadow.replaceChildren(element("style", STYLE), bar);
    document.body.before(holder);
  }

  /** Highlights are ranges beside the document, so the message is unchanged, also when it is quoted. */
  function highlight(name, words) {
    const marks = new Highlight();
    if (words.length) {
      const { text, locate } = flatten(document.body);
      const choices = words.map((word) => RegExp.escape(word).replaceAll("\\x20", "\\s+"));
      for (const match of text.matchAll(
        new RegExp(`${WORD_EDGE}(?:${choices.join("|")})${WORD_EDGE}`, "gu"),
      )) {
        const range = new Range();
        range.setStart(...locate(match.index));
        range.setEnd(...locate(match.index + match[0].length));
        marks.add(range);
      }
    }
    CSS.highlights.set(name, marks);
  }

  /** The text under `root` as one string, and a way back from rising offsets to [node, offset]. */
  function flatten(root) {
    const pieces = [];
    let text = "";
    (function visit(node) {
      if (node.nodeType === Node.TEXT_NODE) {
        pieces.push({ node, start: text.length });
        text += node.data;
      } else {
        const gap = INLINE.test(node.nodeName) ? "" : "\n";
        text += gap;
        for (const child of node.childNodes) visit(child);
        text += gap;
      }
    })(root);
    let at = 0;
    function locate(offset) {
      while (pieces[at + 1]?.start <= offset) at++;
      return [pieces[at].node, offset - pieces[at].start];
    }
    return { text, locate };
  }

  messenger.runtime.onMessage.addListener(show);
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
    else resolve();
  });
  messenger.runtime.sendMessage({ command: "opened" }).then((view) => view && parsed.then(() => show(view)));
})();
