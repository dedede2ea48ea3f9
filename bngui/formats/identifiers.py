"""Sanitization of node names, state names and free text for the syntax of each format."""

import re
import unicodedata
from collections.abc import Callable, Sequence

_KEYWORDS = re.compile(
    "belief|bnet|class|continuous|data|decision|default|define|discrete|experience|fading|function"
    "|inputs|instance|label|net|network|node|outputs|position|potential|probability|property"
    "|states|table|temporal|type|utility|variable",
    re.IGNORECASE,
)
# bnlearn searches for these in lower case, even inside identifiers and quoted strings.
_DSC_KEYWORD = re.compile(r"probability|node(?=\s)|type(?=[\s:]*+discrete)")
_NET_KEYWORD = re.compile(r"(?:potential|states)(?=[\s=]*+\()")
# dagitty's own keywords, and the inherited properties of a JavaScript object.
_DAGITTY_RESERVED_NAME = re.compile(
    "node|graph|constructor|toString|toLocaleString|valueOf|hasOwnProperty|isPrototypeOf"
    "|propertyIsEnumerable|__proto__"
)

# Signs that distinguish state names are spelled out. A hyphen inside a word is not a minus sign.
_WORD_BY_SIGN = {"<=": "le", "≤": "le", ">=": "ge", "≥": "ge", "!=": "not", "<": "lt", ">": "gt"}
_WORD_BY_SIGN |= {"+": "plus", "-": "minus", "−": "minus", "%": "percent"}
_SIGN_PATTERN = re.compile(r"[<>!]=|[<>≤≥+−%]|(?<![^\W_])-(?! )|-$")


def _strip_accents(name: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))


def _to_identifier(name: str, max_length: int = 200) -> str:
    spelled_name = _SIGN_PATTERN.sub(
        lambda sign: f" {_WORD_BY_SIGN[sign[0]]} ", _strip_accents(name.replace("≠", "!="))
    )
    identifier = re.sub(r"\W+", " ", spelled_name, flags=re.ASCII).strip().replace(" ", "_")
    identifier = identifier if identifier[:1].isalpha() else f"x{identifier}"
    return (f"{identifier}_" if _KEYWORDS.fullmatch(identifier) else identifier)[:max_length]


def _sanitize_text(name: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in name)
    return " ".join(printable.split()) or "x"


def _sanitize_string(name: str) -> str:
    return _sanitize_text(name).replace('"', "'").replace("\\", "/")


def _sanitize_dagitty_name(name: str) -> str:
    name = _sanitize_string(name)
    return f"{name}_" if _DAGITTY_RESERVED_NAME.fullmatch(name) else name


def _sanitize_net_state(name: str) -> str:
    name = _strip_accents(name).replace("%", "percent")
    return re.sub(r'[^!-~]|["\\(){},;]|/(?=[/*])', "_", name)


def _capitalize_keywords(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda keyword: keyword[0].capitalize(), text)


def _replace_unpaired_braces(text: str, comment_marker: str) -> str:
    """bnlearn finds the end of a block by the braces on each line, including quoted ones."""
    uncommented = text.partition(comment_marker)[0]
    if ("{" in uncommented) == ("}" in uncommented):
        return text
    return text.replace("{", "(").replace("}", ")")


def _sanitize_dsc_string(text: str) -> str:
    return re.sub(r"/(?=/)", "/ ", _capitalize_keywords(_DSC_KEYWORD, text))


NAME_RULES: dict[str, Callable[[str], str]] = {
    "text": _sanitize_text,
    "dagitty name": _sanitize_dagitty_name,
    "NET state": _sanitize_net_state,
    "DSC state": lambda name: _sanitize_dsc_string(_sanitize_string(name)),
    "DSC identifier": lambda name: _capitalize_keywords(_DSC_KEYWORD, _to_identifier(name)),
    "bracketed": lambda name: re.sub(
        r"""[\[\]|:"'#]|/(?=\*)|<(?=!--)""", "_", _sanitize_text(name)
    ),
    "identifier": _to_identifier,
    "short identifier": lambda name: _to_identifier(name, 30),
    "identifier or integer": lambda name: (
        name if re.fullmatch(r"0|[1-9][0-9]{0,8}", name) else _to_identifier(name)
    ),
}
# Rules for titles, labels and notes.
TEXT_RULES: dict[str, Callable[[str], str]] = {
    "verbatim": str,
    "NET": lambda text: _replace_unpaired_braces(_capitalize_keywords(_NET_KEYWORD, text), "%"),
    "DSC": lambda text: _replace_unpaired_braces(_sanitize_dsc_string(text), "//"),
}


def sanitize_names(names: Sequence[str], rule: str, *, are_node_names: bool) -> list[str]:
    """Return `names` made valid under `rule`, and unique; names that are valid already are kept.

    With `are_node_names`, identifiers must differ in more than letter case.
    """
    if rule == "index":
        return list(map(str, range(len(names))))
    to_comparison_key = str.lower if are_node_names and "identifier" in rule else str
    sanitized_names = list(map(NAME_RULES[rule], names))
    unique_names = list(sanitized_names)
    used_keys: set[str] = set()
    last_suffix_by_stem: dict[str, int] = {}
    # Unchanged names are visited first, so that they never get a suffix because of a changed one.
    for index in sorted(range(len(names)), key=lambda i: sanitized_names[i] != names[i]):
        stem = sanitized_names[index][:24] if "short" in rule else sanitized_names[index]
        while to_comparison_key(unique_names[index]) in used_keys:
            last_suffix_by_stem[stem] = last_suffix_by_stem.get(stem, 1) + 1
            unique_names[index] = f"{stem}_{last_suffix_by_stem[stem]}"
        used_keys.add(to_comparison_key(unique_names[index]))
    return unique_names
