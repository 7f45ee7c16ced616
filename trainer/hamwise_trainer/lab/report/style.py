"""The report's style sheet."""

from hamwise_trainer.lab.report.plots import FAINT, GOOD, INK, SPAM

STYLE = (
    f":root {{ --spam: {SPAM}; --good: {GOOD}; --ink: {INK}; --line: {FAINT}; }}"
    + """
* { box-sizing: border-box; }
body { margin: 0; background: #f8f6f1; color: var(--ink); font: 17px/1.55 system-ui, sans-serif; }
main { max-width: 1080px; margin: auto; padding: 48px 24px 72px; counter-reset: part; }
h1, h2 { font-family: Charter, Georgia, serif; line-height: 1.15; }
h1 { font-size: 48px; margin: 6px 0 16px; }
h2 { font-size: 29px; margin: 64px 0 10px; }
h2::before { counter-increment: part; content: counter(part); color: var(--spam); margin-right: 14px; }
h3 { font-size: 15px; margin: 0 0 10px; }
p { max-width: 74ch; margin: 0 0 18px; }
img { display: block; width: 100%; }
a { color: var(--good); }
nav { display: flex; flex-wrap: wrap; gap: 4px 18px; font-size: 15px; }
header { display: grid; grid-template-columns: 1fr 280px; gap: 32px; align-items: center; }
small, .quiet { color: #5f6470; font-size: 14px; font-weight: 400; }
.lead { font-size: 20px; }
.spam { color: var(--spam); }
.good { color: var(--good); }
.card { background: #fff; border: 1px solid var(--line); border-radius: 12px; padding: 20px;
  overflow-x: auto; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 16px; }
.aside { display: grid; grid-template-columns: 3fr 2fr; gap: 28px; align-items: center; }
table { width: 100%; border-collapse: collapse; font-size: 15px; font-variant-numeric: tabular-nums; }
th, td { padding: 8px; text-align: right; }
th:first-child, td:first-child, .left { text-align: left; }
thead th { color: #5f6470; font-size: 13px; vertical-align: bottom; line-height: 1.25; }
.ruled tbody tr { border-top: 1px solid var(--line); }
.ruled small { display: block; font-size: 13px; line-height: 1.3; }
.best { font-weight: 700; background: #eef6ee; }
.mail { unicode-bidi: isolate; overflow-wrap: anywhere; }
.dot { display: inline-block; width: 10px; height: 10px; border-radius: 50%; margin-right: 7px; }
.bars td { padding: 3px 6px; white-space: nowrap; }
.bars td:nth-child(2) { width: 40%; }
.bar { height: 14px; border-radius: 3px; background: currentColor; }
.matrices { display: grid; grid-template-columns: repeat(auto-fill, minmax(190px, 1fr)); gap: 12px;
  margin: 16px 0; }
.matrices .card { padding: 12px; }
.matrices table { table-layout: fixed; border-collapse: separate; border-spacing: 3px; }
.matrices td { text-align: center; border-radius: 6px; padding: 7px 0; font-size: 18px; font-weight: 600; }
.matrices small { display: block; font-size: 12px; color: inherit; }
.right { background: #f1f0ec; }
.wrong { background: #fbe0d0; color: #8c3205; }
.dial > input { position: absolute; opacity: 0; }
.dial > label { display: inline-block; margin: 0 6px 14px 0; padding: 6px 18px; border: 1px solid #c9c5bb;
  border-radius: 20px; background: #fff; cursor: pointer; }
.dial > input:checked + label { background: var(--ink); border-color: var(--ink); color: #fff; }
.dial > input:focus-visible + label { outline: 3px solid var(--good); outline-offset: 2px; }
.dial > div { display: none; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 18px; margin: 0; }
dt { font-weight: 600; }
dd { margin: 0; }
@media (max-width: 760px) {
  header, .pair, .aside, dl { grid-template-columns: minmax(0, 1fr); }
  header img { max-width: 220px; margin: auto; }
  h1 { font-size: 36px; }
  .matrices { grid-template-columns: 1fr 1fr; }
  .ruled small { display: none; }
  .ruled tbody th { white-space: nowrap; }
}
"""
)
