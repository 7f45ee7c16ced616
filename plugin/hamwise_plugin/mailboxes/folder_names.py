"""Telling Junk, Sent and the archive from other folders."""

import re
from collections.abc import Collection, Mapping

from hamwise_plugin.mailboxes.mailbox import Role

DEFAULT_JUNK = "Junk"

_USES: dict[Role, tuple[str, ...]] = {  # RFC 6154
    "junk": ("\\junk", "\\spam"),
    "sent": ("\\sent",),
    "archive": ("\\all", "\\archive"),
}
_ALL_USES = {"\\trash", "\\drafts"}.union(*_USES.values())
_UNUSABLE = {"\\noselect", "\\nonexistent"}

# For servers that mark no folder, most likely first. Only whole names count: "Junk food" is not Junk.
_NAMES: dict[Role, str] = {
    "junk": """junk, spam, junk email, junk e-mail, junk mail, junkmail, bulk mail, bulk, spamverdacht,
        junk-e-mail, unerwünscht, courrier indésirable, indésirables, éléments indésirables,
        pourriel, pourriels, correo no deseado, no deseado, posta indesiderata,
        indesiderata, lixo eletrônico, lixo eletrónico, ongewenste e-mail, ongewenst,
        skräppost, uønsket mail, uønsket e-post, søppelpost, roskaposti, wiadomości-śmieci,
        nevyžádaná pošta, levélszemét, gereksiz e-posta, önemsiz, спам, нежелательная почта,
        небажана пошта, ανεπιθύμητα, דואר זבל, البريد غير الهام, 垃圾邮件, 垃圾郵件, 迷惑メール, 스팸메일함,
        스팸함, 정크 메일, thư rác""",
    "sent": """sent, sent items, sent messages, sent mail, sent-mail, gesendet, gesendete elemente,
        gesendete objekte, éléments envoyés, messages envoyés, envoyés, enviados,
        elementos enviados, itens enviados, posta inviata, inviata, verzonden items,
        verzonden, skickat, sendt, sendte elementer, lähetetyt, wysłane, elementy wysłane,
        odeslaná pošta, elküldött elemek, gönderilmiş öğeler, отправленные, надіслані, 已发送,
        已发送邮件, 寄件備份, 送信済み, 送信済みアイテム, 보낸편지함, 보낸 편지함""",
    "archive": """all mail, archive, archives, archiv, archivo, archivio, arquivo, archief, arkiv, архив,
        вся почта, 归档, アーカイブ""",
}
_TRASH = {
    "trash",
    "bin",
    "deleted items",
    "deleted messages",
    "papierkorb",
    "corbeille",
    "papelera",
    "cestino",
}
_OTHER_USES = {*_TRASH, "drafts", "outbox"}
_PARENT = re.compile(r"^(inbox|\[gmail\]|\[google mail\])[./]")


def choose_folders(inbox: str, attributes: Mapping[str, Collection[str]], junk: str = "") -> dict[Role, str]:
    """`attributes` gives each folder's IMAP attributes in lower case. `junk` is the user's choice, if any."""
    free = {
        name: marks
        for name, marks in attributes.items()
        if name.casefold() != inbox.casefold() and _UNUSABLE.isdisjoint(marks)
    }
    chosen: dict[Role, str] = {"inbox": inbox}
    for role, uses in _USES.items():
        if role == "junk" and junk:
            found = [junk] if junk in free else _named(free, [_short(junk)])
        else:
            usual = re.split(r",\s+", _NAMES[role])
            marked = [name for use in uses for name in free if use in free[name]]
            unmarked = [name for name in free if _ALL_USES.isdisjoint(free[name])]
            found = _named(marked, usual) or marked or _named(unmarked, usual)
        if found:
            chosen[role] = found[0]
            del free[found[0]]
    return chosen


def junk_choices(inbox: str, attributes: Mapping[str, Collection[str]]) -> list[str]:
    """Every folder that can be opened and has no other use."""
    taken = {name.casefold() for role, name in choose_folders(inbox, attributes).items() if role != "junk"}
    barred = (_ALL_USES | _UNUSABLE | {"\\flagged", "\\important"}).difference(_USES["junk"])
    return sorted(
        name
        for name, marks in attributes.items()
        if name.casefold() not in taken and barred.isdisjoint(marks) and _short(name) not in _OTHER_USES
    )


def is_trash(name: str) -> bool:
    return _short(name) in _TRASH


def _named(folders: Collection[str], wanted: list[str]) -> list[str]:
    short = {_short(name): name for name in sorted(folders, key=len, reverse=True)}
    return [short[name] for name in wanted if name in short]


def _short(name: str) -> str:
    return _PARENT.sub("", name.lower())
