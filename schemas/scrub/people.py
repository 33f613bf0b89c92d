"""What names a person: e-mail addresses and home folders."""

import re

from schemas.scrub.rule import Rule

# `git@` starts a public address, `model@v2.onnx` is a file, and `model@2.1.beta` a version.
_EMAIL = r"""(?x)
    (?<![\w.%+-]) (?!git@) [\w.%+-]++ @ (?!v?\d++\.\d) (?:[^\W_][\w-]{0,62}+\.){1,8}
    (?!(?i:onnx|gguf|safetensors|bin|cpp|pth?|ckpt|jsonl?|csv|txt|log|png|jpg|yaml|toml)\b) [A-Za-z]{2,24} (?![\w-])
"""

# A link's path is passed over, as its /home/ is a page. JSON inside text may have escaped either kind of slash.
_HOME = r"""(?x)
    (?P<link> https?://[^\s?#"',;]*+ )
  | \b[A-Za-z]:[\\/]{1,4} (?i:users|documents[ ]and[ ]settings) [\\/]{1,4}
    (?: [^\\/:"\n]{1,40}(?=\\) | [^\\/\s:"',;]++ )
  | (?: (?<![A-Za-z0-9~\\]) | (?<=-[A-Z]) | (?<=\\n) )
    (?: (?:\\?/[\w.-]{1,64}+){0,6}? \\?/(?:home\d?|homes|Users) \\?/ (?:[\w.-]++[ ][A-Z][\w.-]++(?=/)|[\w.@-]++)
      | /(?:data|nfs|mnt|scratch|gpfs|lustre)/users/[\w.@-]++ | /root(?![\w.-]) )
"""

RULES = (
    Rule(("home", "users", "/root", "documents and"), re.compile(_HOME), lambda match: match["link"] or "~"),
    Rule(("@",), re.compile(_EMAIL), lambda _: "[email]"),
)
