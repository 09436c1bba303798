"""Reaching an account: verified encryption first, then one attempt at the password."""

import re
import socket
import ssl

from resources.files import typed_path
from resources.imap.connection import Connection, RefusedError, ThrottledError
from resources.imap.problems import Problems
from resources.imap.wire import DroppedError, Patience, StalledError
from rules.errors import CosError
from rules.records.settings import Source

_STARTTLS_PORT = 143
# How OpenSSL's versions describe a greeting in plain text where a handshake was due.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "UNKNOWN_PROTOCOL", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")
_CERTIFICATE_FAULTS = {
    9: "is not valid yet",
    10: "has expired",
    62: "is for another name",
    64: "is for another address",
}
_REJECTION = re.compile(rb"\[(?:AUTHENTICATIONFAILED|AUTHORIZATIONFAILED|EXPIRED|WEBALERT)\b", re.IGNORECASE)
_TEMPORARY = re.compile(
    rb"\[(?:UNAVAILABLE|INUSE|SERVERBUG)\]|temporar|try again later|unavailable|system busy", re.IGNORECASE
)


def log_in(source: Source, password: str, patience: Patience, problems: Problems) -> Connection:
    """Raises a CosError for a fault that trying again at once would not mend."""
    connection = _encrypted(source, patience, problems)
    try:
        _authenticate(connection, source.user, password, problems)
        connection.introduce()
    except BaseException:
        connection.close(politely=False)
        raise
    return connection


def _authenticate(connection: Connection, user: str, password: str, problems: Problems) -> None:
    if connection.offers("LOGINDISABLED") and not connection.offers("AUTH=PLAIN"):
        raise problems.passwords_refused()
    try:
        connection.log_in(user, password)
    except (RefusedError, ThrottledError, DroppedError) as failure:
        rejected = _REJECTION.search(connection.verdict)
        if not rejected and _TEMPORARY.search(connection.verdict):
            raise ThrottledError from None
        if rejected or isinstance(failure, RefusedError):
            raise problems.auth_rejected(padded=password != password.strip()) from None
        raise


def _encrypted(source: Source, patience: Patience, problems: Problems) -> Connection:
    context = _context(source, problems)
    try:
        if source.security == "tls" or (source.security == "auto" and source.port != _STARTTLS_PORT):
            try:
                return Connection(source.host, source.port, context, patience)
            except ssl.SSLError as error:
                if source.security == "tls" or error.reason not in _NOT_TLS:
                    raise
        return _upgraded(Connection(source.host, source.port, None, patience), context, problems)
    except (OSError, UnicodeError, DroppedError) as error:
        raise _explained(error, problems) from None


def _upgraded(connection: Connection, context: ssl.SSLContext, problems: Problems) -> Connection:
    try:
        if not connection.offers("STARTTLS"):
            raise RefusedError
        connection.start_tls(context)
    except BaseException as error:
        connection.close(politely=False)
        if isinstance(error, RefusedError):
            raise problems.no_encryption() from None
        raise
    return connection


def _context(source: Source, problems: Problems) -> ssl.SSLContext:
    if not source.ca_file:
        return ssl.create_default_context()
    try:
        context = ssl.create_default_context(cafile=typed_path(source.ca_file))
    except (OSError, ValueError):
        raise problems.bad_ca_file() from None
    # The file may hold the server's own home-made certificate, whatever the Python version's defaults.
    context.verify_flags = (context.verify_flags | ssl.VERIFY_X509_PARTIAL_CHAIN) & ~ssl.VERIFY_X509_STRICT
    return context


def _explained(error: Exception, problems: Problems) -> CosError:
    match error:
        case ssl.SSLCertVerificationError(verify_code=code):
            return problems.bad_certificate(_CERTIFICATE_FAULTS.get(code, "is not from a trusted issuer"))
        case ssl.SSLEOFError() | ssl.SSLZeroReturnError() | ConnectionResetError():
            return problems.unreachable("it hung up")
        case ssl.SSLError():
            return problems.no_encryption()
        case socket.gaierror() | UnicodeError():
            return problems.unreachable("its name was not found")
        case ConnectionRefusedError():
            return problems.unreachable("the connection was refused")
        case TimeoutError() | StalledError():
            return problems.unreachable("it did not answer in time")
        case DroppedError():
            return problems.unreachable("it did not answer as an IMAP server")
    return problems.unreachable("there is no route to it")
