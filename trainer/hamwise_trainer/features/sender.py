"""Who a message says it is from, and whether it is mail that a shop's customer cannot do without."""

import re
from typing import NamedTuple
from zlib import crc32

from hamwise_trainer.features.facts import address_site
from hamwise_trainer.reading.message import Message

_ESSENTIAL = re.compile(
    r"""\b(?:
      receipt | invoice | e-?ticket | boarding\ pass | itinerary | passcode | password | one-time | two-factor
    | (?:order|booking|reservation|payment|purchase|shipping)
      \W{1,4}(?:confirm|receiv|number|no\b|(?<=\#)|shipped|dispatched|\w{0,4}-?\d{4})
    | your\ (?:\S+\ ){0,3}(?:order|booking|reservation|payment|parcel|package|refund)
      \ (?:\S+\ )?(?:is|has|was|will)\b
    | thanks?\ (?:you\ )?for\ your\ (?:order|purchase|payment|booking) | (?:has|have)\ (?:been\ )?shipped
    | (?:sign|log)\W?in\ (?:code|link|attempt) | new\ (?:sign|log)\W?in | verify\ your
    | (?:verification|security|confirmation|access)\ code | code(?:\ is)?\W{1,3}\d{3}\W?\d
    | [\d-]{3,8}\ is\ your
    | out\ for\ delivery | tracking\ number | magic\ link | confirm\ your\ e-?mail | (?:sign|log)\ in\ to
    | facture | rechnung | factura | fattura | factuur | mot\ de\ passe | passwort | contraseña | senha
    | bestellbestätigung | confirmation\ de | confirmación\ de | code\ de\ (?:vérification|connexion)
    | (?:bestätigungs|sicherheits|verificatie)code | código\ de\ (?:verifica|acces)
    )""",
    re.VERBOSE,
)


class Sender(NamedTuple):
    address: int  # hashes; 0 where there is none
    site: int


def sender_of(message: Message) -> Sender:
    address = message.header("from").rpartition("<")[2].rstrip("> ").lower()
    return Sender(
        crc32(address.encode(errors="replace")), crc32(address_site(address).encode(errors="replace"))
    )


def is_essential(message: Message) -> bool:
    """Reads like a receipt, a delivery notice or a sign-in code, and is not known to be forged."""
    opening = f"{message.subject[:200]}\n{message.body[:200]}".lower()
    return (
        bool(_ESSENTIAL.search(opening))
        and "dmarc=fail" not in message.header("authentication-results").lower()
    )
