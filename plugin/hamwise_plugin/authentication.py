"""Whether the receiving server confirmed that a message is from whom it says (RFC 8601)."""

import re
from typing import Literal

from hamwise_trainer.reading.message import Message

Authentication = Literal["pass", "fail", "unknown"]
NO_ID = "(none)"  # as an authserv-id: the server writes none, like Microsoft's
_MICROSOFT_ID = "mx.microsoft.com"
_TOKEN = re.compile(r'\\.|[()";]|[^\\()";]+', re.DOTALL)


def within(domain: str, parent: str) -> bool:
    return domain == parent or domain.endswith(f".{parent}")


def authentication(message: Message, domain: str, authserv_id: str) -> Authentication:
    """The result for the sender's `domain`. Anyone can write the header, so only the server's is read."""
    results = _own_results(message, authserv_id.strip().lower())
    for result in results:
        if result.get("dmarc") == "fail":
            return "fail"
    for result in results:
        if result.get("dmarc") == "pass" and _aligned(domain, result.get("header.from", domain)):
            return "pass"
        if result.get("dkim") == "pass" and _aligned(
            domain, result.get("header.d") or result.get("header.i", "")
        ):
            return "pass"
        if result.get("spf") == "pass" and _aligned(domain, result.get("smtp.mailfrom", "")):
            return "pass"
    return "fail" if any(result.get("spf") == "fail" for result in results) else "unknown"


def _aligned(domain: str, identity: str) -> bool:
    """A domain may vouch for itself and its subdomains. Anyone may own a subdomain of a shared host."""
    voucher = identity.rpartition("@")[2]
    return "." in voucher and within(domain, voucher)


def _own_results(message: Message, authserv_id: str) -> list[dict[str, str]]:
    if not authserv_id:
        return []
    for name, value in message.headers:
        if name == "authentication-results":
            clauses = _clauses(value.lower())
            written_id = "" if "=" in clauses[0] else "".join(clauses[0].split()[:1])
            if authserv_id == NO_ID:  # with no name to go by, only the very topmost header is the server's
                return [_pairs(clause) for clause in clauses] if written_id in ("", _MICROSOFT_ID) else []
            if within(written_id, authserv_id):
                return [_pairs(clause) for clause in clauses[1:]]
    return []


def _clauses(value: str) -> list[str]:
    """The parts between semicolons. Comments and quoted text echo the sender, so they are disarmed."""
    clauses, depth, quoted = [""], 0, False
    for token in _TOKEN.findall(value):
        if token == '"' and not depth:
            quoted = not quoted
        elif quoted:
            clauses[-1] += re.sub(r"[^\w@.-]", "_", token)
        elif token in "()":
            depth = depth + 1 if token == "(" else max(depth - 1, 0)
            clauses[-1] += " "
        elif depth:
            continue
        elif token == ";":
            clauses.append("")
        else:
            clauses[-1] += token
    return clauses


def _pairs(clause: str) -> dict[str, str]:
    """The clause's method with its result, and its properties, whose names have a dot."""
    pairs = [word.partition("=")[::2] for word in clause.split() if "=" in word]
    return dict(reversed([pair for index, pair in enumerate(pairs) if index == 0 or "." in pair[0]]))
