"""Reaching a server over TLS that is always verified."""

import hashlib
import imaplib
import ipaddress
import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import truststore
from imapclient import IMAPClient, SocketTimeout

from hamwise_plugin.accounts.errors import BadCertificate, Offline, quoted
from hamwise_plugin.settings import Account

CONNECT_SECONDS = 15
READ_SECONDS = 60
_EXPIRED = (9, 10)  # OpenSSL's verify codes
_UNKNOWN_ISSUER = (2, 18, 19, 20, 21)
_OTHER_NAME = (62, 64)

# At DEBUG, imapclient logs whole messages.
for _name in ("imapclient", "imapclient.imaplib", "imapclient.imapclient"):
    logging.getLogger(_name).setLevel(logging.INFO)
logging.getLogger("imapclient").addHandler(logging.NullHandler())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def open_connection(account: Account) -> IMAPClient:
    """A client that is ready to sign in."""
    client = _open(account, _context(account))
    if account.certificate and _certificate(client) != ssl.PEM_cert_to_DER_cert(account.certificate.strip()):
        hang_up(client)
        raise _changed_certificate(account)
    return client


def trusting_its_certificate(account: Account) -> tuple[Account, str]:
    """The account trusting the certificate that its server shows now, and that one's SHA-256 fingerprint.

    Nothing is saved and no secret is sent. Use the account only with the user's consent.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    client = _open(account, context)
    certificate = _certificate(client)
    hang_up(client)
    trusting = replace(account, ca_file="", certificate=ssl.DER_cert_to_PEM_cert(certificate))
    return trusting, hashlib.sha256(certificate).digest().hex(":").upper()


def hang_up(client: IMAPClient) -> None:
    with suppress(OSError):
        client.shutdown()


@contextmanager
def network_errors(account: Account) -> Iterator[None]:
    """Reword whatever the network does as Offline or BadCertificate."""
    where = f"{account.host}, port {account.port},"
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise _bad_certificate(account, error) from error
    except (socket.gaierror, UnicodeError) as error:
        raise Offline(
            f"Cannot find the server {account.host}. Check its name and your internet connection."
        ) from error
    except ConnectionRefusedError as error:
        raise Offline(
            f"{where} refused the connection. Check the port and that the server is running."
        ) from error
    except TimeoutError as error:
        also = " If this port expects TLS at once, turn STARTTLS off." if account.starttls else ""
        raise Offline(f"{where} did not answer in time. Check your internet connection.{also}") from error
    except (OSError, imaplib.IMAP4.error) as error:
        if getattr(error, "reason", "") in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            raise Offline(f"{where} does not begin with TLS. Turn STARTTLS on, or try port 993.") from error
        reason = quoted(getattr(error, "strerror", None) or error)
        raise Offline(f"The connection to {where} failed ({reason}). Try again later.") from error


def _open(account: Account, context: ssl.SSLContext) -> IMAPClient:
    with network_errors(account):
        timeout = SocketTimeout(CONNECT_SECONDS, READ_SECONDS)
        client = IMAPClient(
            account.host, account.port, ssl=not account.starttls, ssl_context=context, timeout=timeout
        )
        try:
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if account.starttls:
                if not client.has_capability("STARTTLS"):
                    raise BadCertificate(
                        f"{account.host} offers no encryption on port {account.port}, so Hamwise will not "
                        "sign in there. Try port 993 without STARTTLS."
                    )
                client.starttls(context)
        except BaseException:
            hang_up(client)
            raise
    client.normalise_times = False
    return client


def _context(account: Account) -> ssl.SSLContext:
    if not (account.certificate or account.ca_file):
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if account.certificate:
            ssl.PEM_cert_to_DER_cert(account.certificate.strip())
            context.load_verify_locations(cadata=account.certificate)
            context.check_hostname = False  # the certificate itself is compared
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        else:
            context.load_verify_locations(account.ca_file)
    except (OSError, ValueError, TypeError) as error:
        what = "The trusted certificate" if account.certificate else f"The certificate file {account.ca_file}"
        why = "does not exist" if isinstance(error, FileNotFoundError) else "cannot be read as PEM"
        raise BadCertificate(f"{what} {why}. Add {account.address} again with the right one.") from error
    return context


def _certificate(client: IMAPClient) -> bytes:
    return bytes(client.socket().getpeercert(binary_form=True))


def _changed_certificate(account: Account) -> BadCertificate:
    return BadCertificate(
        f"{account.host} shows another certificate than the one you trusted. If you expected that, add "
        f"{account.address} again and trust the new one.",
        can_trust=is_loopback(account.host),
    )


def _bad_certificate(account: Account, error: ssl.SSLCertVerificationError) -> BadCertificate:
    code = getattr(error, "verify_code", 0)
    if code in _EXPIRED:
        problem = "has expired or is not yet valid. Check this computer's clock, then ask your mail provider"
    elif account.certificate:
        return _changed_certificate(account)
    elif code in _OTHER_NAME:
        problem = "is for another name. Check the server's name, and sign in to the Wi-Fi if it asks you to"
    elif is_loopback(account.host):
        return BadCertificate(
            f"The certificate of {account.host} is not from an authority that this computer trusts. If it "
            "is your own server or Proton Bridge, trust its certificate explicitly.",
            can_trust=True,
        )
    elif code in _UNKNOWN_ISSUER:
        problem = (
            "is not from an authority that this computer trusts. If it is your own server, give its "
            "authority's certificate file"
        )
    else:
        problem = f"could not be verified ({quoted(getattr(error, 'verify_message', error))})"
    return BadCertificate(f"The certificate of {account.host} {problem}.")
