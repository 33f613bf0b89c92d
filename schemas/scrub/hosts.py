"""Host names and addresses, and the pseudonyms that take their place."""

import hmac
import re
from collections import defaultdict

from schemas.scrub.rule import Rule, snake, swap

_NAME = r"[A-Za-z0-9](?:[\w.-]{0,251}[A-Za-z0-9])?"
_IPV4 = r"(?:\d{1,3}\.){3}\d{1,3}"
_PRIVATE_DOMAINS = ("local", "localdomain", "lan", "internal", "intranet", "corp", "home", "home.arpa", "svc", "ts.net")
_RENTED_DOMAINS = ("ngrok.io", "ngrok.app", "ngrok-free.app", "trycloudflare.com", "proxy.runpod.net", "modal.run")
_DOMAINS = "|".join(map(re.escape, _PRIVATE_DOMAINS + _RENTED_DOMAINS))
_PRIVATE = re.compile(rf"(?i)[^.]+|{_IPV4}|.+\.(?:{_DOMAINS})|ec2-.+\.amazonaws\.com")

_URL = rf"""(?xi)
    \b(?:https?|wss?|grpcs?|tcp|ssh|s?ftp|redis|postgres(?:ql)?|mysql|mongodb|ray)://
    (?:[^\s/@]{{1,100}}@)?+ (?P<host>{_NAME}|\[[0-9a-f:]{{2,45}}\]) (?P<port>:\d{{2,5}})?
"""
_URL_HINT = re.compile(r"://(?!(?:github\.com|huggingface\.co)/)")  # a column of run links needs no closer look
# `pass@1` and `model@main` are no logins: it takes a prompt, a remote path, an address or a command to make one.
_LOGIN = rf"""(?x)
    (?P<command>\b(?:ssh|scp|sftp|rsync|mosh)[ ][^@\n]{{0,80}}?)?
    (?<![\w.-]) (?P<user>[A-Za-z_][\w.-]{{0,31}}) @ (?P<host>(?>{_NAME}))
    (?=(?P<prompt> :[~/] | :?[ ]~ | [ ][\w.-]{{1,40}}(?:\][$\#]|[ ]%[ ]) | [$\#][ ] | [ ]MINGW ))?
"""
_USUAL_USERS = {"root", "ubuntu", "admin", "ec2-user", "pi", "user"}
_ASSIGNED = rf"""(?xi)
    (?: (?<![\w-])--(?:host|hostname|master[_-]addr)[ =] | \b(?:host|master_addr)(?:=|["']:[ ]?)
      | \bhost[_ ]?name["']?[ ]?[=:][ ]? | \bLinux[ ](?=\S{{1,64}}[ ]\d+\.\d+\.\d+\S{{0,64}}[ ]\#)
      | (?:url|endpoint|server|address)["']?[ =:]{{1,2}}(?=["']?{_NAME}:\d{{2,5}}\b) )
    ["']? (?P<host>(?>{_NAME})) (?!://)
"""
_BARE_NAME = rf"(?i)(?<![\w.-])(?P<host>[a-z0-9]++-[\w.-]{{1,200}}\.(?:{_DOMAINS}))(?![\w-]|\.\w)"
# What Windows, EC2 and macOS call a machine that nobody has named.
_STOCK_NAME = r"""(?x)
    (?<![\w-]) (?P<host> (?:DESKTOP|LAPTOP)-(?=[A-Z]{0,7}\d)[A-Z0-9]{7,8} | ip(?:-\d{1,3}){4}
                       | [A-Z][a-z]{1,30}s-(?:MacBook-(?:Pro|Air)|MBP|iMac) ) (?![\w-])
"""
# Libraries have versions such as 10.2.0.19, so a word that announces one is passed over with its number.
_VERSIONED = r"version|driver|tensorrt|trt|cuda|cudnn|curand|framework|software"
_ADDRESS = rf"""(?xi)
    (?:{_VERSIONED})[\w-]{{0,12}}["' :=]{{1,4}}{_IPV4}
  | (?<![\w.-]) (?P<host> (?=10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|{_IPV4}:\d) {_IPV4} ) (?![\w-]|\.\d)
"""
ADDRESS_HINT = re.compile(r"\.\d++\.\d++\.\d")

_HOST_FIELD = re.compile(r"(?:^|_)(?:host_?names?|node_?name|nodelist|fqdn|(?:computer|machine|runner)_?name)$")
_MAYBE_HOST_FIELD = re.compile(
    r"(?:^|(?:^|_)(?:server|client|remote|build|bench|worker|master|ssh|db|api)_)(?:hosts?|node|ip|ip_address|addr)$"
)
_SERVICE_FIELD = re.compile(r"(?:^|_)(?:urls?|endpoints?|server|address|telemetry)$")
_PRODUCT_FIELD = re.compile(r"(?:^|_)(?:model|[cg]pu|accelerator|backends?)(?:_(?:name|type|info|id))?$")
_HOST_AND_PORT = re.compile(rf"(?:[\w.-]{{1,32}}@)?(?P<host>{_NAME})(?P<port>:\d{{2,5}}(?:/.*)?)?")

PSEUDONYM = re.compile(r"host-[0-9a-f]{8}")
_ANONYMOUS = re.compile(rf"(?i)localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|none|null|unknown|n/a|\W*|{PSEUDONYM.pattern}")
_NO_HOST = re.compile(r"v?\d+(?:\.\d+){0,2}(?:nm)?|(?:x86_64|aarch64|arm64)\b.*")
# A machine named after its hardware or its system must not take that word out of the file's other fields.
_COMMON_WORD = re.compile(
    r"(?i).{1,3}|[a-z]{1,3}-?\d{2,4}[a-z]{0,2}|\d+|host|node|server|main|master|test|bench|benchmark|runner|worker"
    r"|default|local|linux|ubuntu|debian|fedora|docker|cuda|rocm|metal|vulkan|nvidia|intel|ryzen|epyc|xeon|jetson|orin"
)
_LABEL = re.compile(r"[A-Za-z0-9]+")


def names_host(field: str) -> bool:
    """Say whether a field of this name may hold a host's name or address."""
    words = snake(field.rpartition(".")[2])
    return any(pattern.search(words) for pattern in (_HOST_FIELD, _MAYBE_HOST_FIELD, _SERVICE_FIELD))


class Hosts:
    """Gives pseudonyms to the hosts of one file, and remembers their names so as to find them elsewhere in it."""

    def __init__(self, salt: str) -> None:
        self._salt = salt.encode()
        self._known: dict[str, str] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # of the known names, by their first label
        self._names = [
            Rule(_URL_HINT, re.compile(_URL), self._replace_in_url),
            Rule(("host", "addr", "linux ", "url", "endpoint", "server"), re.compile(_ASSIGNED), self._replace),
            Rule(tuple(f".{end}" for end in _PRIVATE_DOMAINS + _RENTED_DOMAINS), re.compile(_BARE_NAME), self._replace),
            Rule(("desktop-", "laptop-", "ip-", "s-mac", "s-mbp", "s-imac"), re.compile(_STOCK_NAME), self._replace),
        ]
        self._addresses = Rule(ADDRESS_HINT, re.compile(_ADDRESS), self._replace)
        self.logins = Rule(("@",), re.compile(_LOGIN), self._replace_login)

    def rules(self, field: str) -> list[Rule]:
        """Return the rules that find hosts in the text of a field."""
        return self._names if re.search(_VERSIONED, field, re.IGNORECASE) else [*self._names, self._addresses]

    def in_field(self, field: str, text: str) -> str:
        """Replace the value of a field for which `names_host` holds, unless it is plainly something else."""
        words, name = snake(field.rpartition(".")[2]), text.strip()
        if _HOST_FIELD.search(words):
            return self._pseudonym(name)
        match = _HOST_AND_PORT.fullmatch(name)
        if not match or _NO_HOST.fullmatch(match["host"]) or not (match["port"] or _MAYBE_HOST_FIELD.search(words)):
            return text
        return self._pseudonym(match["host"]) + (match["port"] or "")

    @property
    def any_known(self) -> bool:
        """Whether a host was met that is worth looking for elsewhere."""
        return bool(self._known)

    def may_recur(self, text: str) -> bool:
        """Say whether a host that was met before may be in a text."""
        if len(self._known) > 20:
            return not self._lengths.keys().isdisjoint(_LABEL.findall(text))
        return any(name in text for name in self._known)

    def elsewhere(self, field: str, text: str) -> str:
        """Replace the hosts that were met before, wherever they stand as a name of their own."""
        pieces, done = [], 0
        # Machines are named after what they are or run: the host `spark` is not in the GPU `DGX spark`.
        keeps_words = _PRODUCT_FIELD.search(snake(field))
        for label in _LABEL.finditer(text):
            start = label.start()
            name = self._known_at(text, start, label[0]) if start >= done else None
            if name and not (keeps_words and name.isalpha()):
                pieces += [text[done:start], self._known[name]]
                done = start + len(name)
        return "".join([*pieces, text[done:]])

    def _known_at(self, text: str, start: int, label: str) -> str | None:
        for length in sorted(self._lengths.get(label, ()), reverse=True):
            name, after = text[start : start + length], text[start + length : start + length + 1]
            # A plain word that goes on is another name: the host `falcon` is not in the model `falcon-7b`.
            if name in self._known and not after.isalnum() and not (name.isalpha() and after == "-"):
                return name
        return None

    def _pseudonym(self, name: str) -> str:
        if _ANONYMOUS.fullmatch(name):
            return name
        digest = hmac.digest(self._salt, name.lower().encode(errors="replace"), "sha256")
        pseudonym = f"host-{digest[:4].hex()}"
        for spelling in (name, name.partition(".")[0]):
            if (label := _LABEL.match(spelling)) and len(spelling) <= 253 and not _COMMON_WORD.fullmatch(spelling):
                self._known.setdefault(spelling, pseudonym)
                self._lengths[label[0]].add(len(spelling))
        return pseudonym

    def _replace(self, match: re.Match[str]) -> str:
        if not match["host"] or _NO_HOST.fullmatch(match["host"]):
            return match[0]
        return swap(match, "host", self._pseudonym(match["host"]))

    def _replace_in_url(self, match: re.Match[str]) -> str:
        is_machine = _PRIVATE.fullmatch(match["host"]) or match["port"] not in (None, ":80", ":443")
        return self._replace(match) if is_machine else match[0]

    def _replace_login(self, match: re.Match[str]) -> str:
        user, host = match["user"], match["host"]
        usual = user in _USUAL_USERS and host[0].isalpha() and "." not in host
        if user != "git" and (match["command"] or match["prompt"] or usual or re.fullmatch(_IPV4, host)):
            return f"{match['command'] or ''}user@{self._pseudonym(host)}"
        return match[0]
