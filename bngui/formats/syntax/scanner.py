"""A lexical scanner and a block parser for the formats that use braces and semicolons."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bngui.errors import FileError, LimitError
from bngui.formats.syntax.unconsumed import UnconsumedItem
from bngui.formatting import quote_text

MAX_NESTING_DEPTH = 50

PLAIN_STRING_PATTERN = r'"[^"\n]*+"'
STRING_PATTERN = r'"(?:[^"\\]++|\\[\s\S])*+"'
# `//` after a colon is part of a URL.
C_COMMENT_PATTERN = r"/(?<!:/)/[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"

_ESCAPE_SEQUENCE = re.compile(r"\\(\n[ \t]*|.)", re.DOTALL)
_CHARACTER_BY_ESCAPE = {"n": "\n", "t": "\t", "r": "", '"': '"', "\\": "\\"}
_LIST_ITEM = re.compile(rf'{STRING_PATTERN}|[^\s,()"]++')
# Round and square brackets pair in any combination, as in the interval `(0, 5]`.
_BRACKETED = r"[(\[][^()\[\]]*+[)\]]"
_COMMA_SEPARATED = re.compile(rf"(?:{_BRACKETED}|[^,])++")
_SPACE_SEPARATED = re.compile(rf'{STRING_PATTERN}|(?:{_BRACKETED}|[^\s,"])++')
_STATEMENT_HEAD = re.compile(rf'\s*+((?:[^"{{}};=]++|{STRING_PATTERN})*+)([{{}};=]|\Z)')
_BRACES = rf'\{{(?:[^"{{}}]++|{STRING_PATTERN}|\{{[^{{}}]*+\}})*+\}}'
_SETTING_VALUE = re.compile(
    rf'\s*+((?:[^"{{}};=]++|==|(?<=[<>!])=|{STRING_PATTERN}|{_BRACES})*+)(?:;|(?=\}}))'
)
_POINT = re.compile(r"[\s(]*+([-+.\deE]++)[\s,]++([-+.\deE]++)[\s)!]*+")


def strip_quotes(text: str) -> str:
    """Return `text` without surrounding whitespace and one pair of enclosing double quotes."""
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def format_string_settings(indent: str, **texts: str) -> list[str]:
    """Return a line `key = "text";`, prefixed with `indent`, for each nonempty text."""
    return [
        f"{indent}{key} = {format_string_literal(text)};" for key, text in texts.items() if text
    ]


def parse_string_literal(text: str) -> str:
    """Strip the quotes of `text` and decode its escape sequences, including line continuations."""
    return _ESCAPE_SEQUENCE.sub(_decode_escape, strip_quotes(text))


def format_string_literal(text: str) -> str:
    """Return `text` as a double-quoted string literal on one line."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def parse_list_items(text: str) -> list[str]:
    """Return the bare tokens and decoded strings of the list `text`, ignoring parentheses."""
    return [parse_string_literal(item) for item in _LIST_ITEM.findall(text)]


def split_outside_brackets(text: str, at_spaces: bool) -> list[str]:
    """Split `text` at commas, and at spaces if `at_spaces`, except inside brackets: `(0, 5]`."""
    tokens = (_SPACE_SEPARATED if at_spaces else _COMMA_SEPARATED).findall(text)
    return [token.strip() for token in tokens if token.strip()]


def parse_point(text: str) -> complex | None:
    """Parse `(x, y)`, `(x y)` or `x,y`; return None for any other `text`."""
    if not (match := _POINT.fullmatch(strip_quotes(text))):
        return None
    try:
        return complex(float(match[1]), float(match[2]))
    except ValueError:
        return None


@dataclass(slots=True)
class SyntaxBlock:
    """A parsed `header { key = value; inner { … } }`, with the keys in lower case.

    `pop_setting`, `pop_point` and `select_blocks` consume what they return, and `iter_unconsumed`
    yields the rest.
    """

    header: str
    line_number: int
    settings: dict[str, str]
    blocks: list[SyntaxBlock]
    is_consumed: bool = False

    @property
    def kind(self) -> str:
        return re.split(r"[\s(]", self.header, maxsplit=1)[0].lower()

    def pop_setting(self, key: str) -> str:
        """Remove the setting `key` and return its value, or "" if it is absent."""
        return self.settings.pop(key, "")

    def pop_point(self, key: str) -> complex | None:
        """Remove and return the setting `key` if it is a point; leave any other value."""
        if (position := parse_point(self.settings.get(key, ""))) is not None:
            self.pop_setting(key)
        return position

    def select_blocks(self, *kinds: str) -> list[SyntaxBlock]:
        """Return the inner blocks of the given `kinds`, and mark them as consumed."""
        blocks = [block for block in self.blocks if block.kind in kinds]
        for block in blocks:
            block.is_consumed = True
        return blocks

    def iter_unconsumed(self) -> Iterator[UnconsumedItem]:
        """Yield the unconsumed settings and outermost blocks of this subtree."""
        kind = self.kind
        yield from (UnconsumedItem(kind, key, value) for key, value in self.settings.items())
        for block in self.blocks:
            if block.is_consumed:
                yield from block.iter_unconsumed()
            else:
                yield UnconsumedItem(kind, block.kind or "an unnamed block", None)


class Scanner:
    """A cursor over text whose comments are replaced by whitespace, so patterns can ignore them."""

    def __init__(
        self,
        text: str,
        comment_pattern: str = C_COMMENT_PATTERN,
        string_pattern: str = STRING_PATTERN,
    ) -> None:
        string_or_comment_regex, comment_regex, self._token_regex = _compile_patterns(
            comment_pattern, string_pattern
        )
        self.text = (
            string_or_comment_regex.sub(_replace_comment_with_whitespace, text)
            if comment_regex.search(text)
            else text
        )
        self.position = 0
        self._last_position_and_line = (0, 1)

    def peek_token(self) -> str:
        """Return the next word, string or punctuation mark without consuming it; "" at the end."""
        match = self._token_regex.match(self.text, self.position)
        return match[1] if match else ""

    def read_token(self) -> str:
        """Consume and return the next token; return "" at the end."""
        match = self.match_pattern(self._token_regex)
        return match[1] if match else ""

    def accept_token(self, token: str) -> bool:
        """Consume the next token if in lower case it equals `token`; return whether it does."""
        match = self._token_regex.match(self.text, self.position)
        if match and match[1].lower() == token:
            self.position = match.end()
            return True
        return False

    def expect_token(self, token: str, context: str) -> None:
        """Consume `token`, or raise a `FileError` that names it and its `context`."""
        if not self.accept_token(token):
            raise self.create_unexpected_token_error(f"{quote_text(token)} {context}")

    def match_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match `pattern` at the current position, and consume the match if there is one."""
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def iter_matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Consume and yield consecutive matches of `pattern`."""
        while match := pattern.match(self.text, self.position):
            self.position = match.end()
            yield match

    def require_pattern(self, pattern: re.Pattern[str], expected: str) -> re.Match[str]:
        """Consume a match of `pattern`, or raise a `FileError` that names what was `expected`."""
        if match := self.match_pattern(pattern):
            return match
        raise self.create_unexpected_token_error(expected)

    def parse_block(self, header: str = "", line_number: int = 1, depth: int = 0) -> SyntaxBlock:
        """Parse up to the closing brace of `header`, or to the end of the text at `depth` 0."""
        self.check_depth(depth)
        block = SyntaxBlock(header, line_number, {}, [])
        context = f" in {quote_text(header)}" if header else ""
        while True:
            head_match = self.require_pattern(
                _STATEMENT_HEAD, f"a setting, a block or a string that ends{context}"
            )
            text, delimiter = " ".join(head_match[1].split()), head_match[2]
            if delimiter == "=":
                value_match = self.match_pattern(_SETTING_VALUE)
                if not value_match or len(text.split()) != 1:
                    raise self.create_error(
                        f"expected “name = value;” at {quote_text(text)}{context}",
                        head_match.start(1),
                    )
                key, value = text.lower(), value_match[1].strip()
                if block.settings.get(key, value) != value:
                    block.settings[f"a repeated {key}"] = block.settings[key]
                block.settings[key] = value
            elif delimiter == "{":
                block.blocks.append(
                    self.parse_block(text, self.get_line_number(head_match.start(1)), depth + 1)
                )
            elif text or (delimiter != ";" and (delimiter == "}") != bool(depth)):
                error_message = (
                    f"{quote_text(text or delimiter)} is out of place"
                    if text or delimiter
                    else "the file ends"
                )
                raise self.create_error(error_message + context, head_match.start(1))
            elif delimiter != ";":
                return block

    def check_depth(self, depth: int) -> None:
        """Raise `LimitError` if `depth` exceeds `MAX_NESTING_DEPTH`."""
        if depth > MAX_NESTING_DEPTH:
            raise LimitError(
                f"line {self.get_line_number()}: braces are nested beyond the limit of "
                f"{MAX_NESTING_DEPTH}"
            )

    def create_unexpected_token_error(self, expected: str) -> FileError:
        """Consume the next token, and return an error that contrasts it with `expected`."""
        actual = f"found {quote_text(token)}" if (token := self.read_token()) else "the file ends"
        return self.create_error(f"expected {expected}, but {actual}")

    def create_error(self, message: str, position: int | None = None) -> FileError:
        """Return a `FileError` at the line of `position`, by default the current position."""
        return FileError(message, self.get_line_number(position))

    def get_line_number(self, position: int | None = None) -> int:
        """Return the 1-based line number of `position`, counted from the last position queried."""
        position = self.position if position is None else position
        last_position, last_line_number = self._last_position_and_line
        if position >= last_position:
            line_delta = self.text.count("\n", last_position, position)
        else:
            line_delta = -self.text.count("\n", position, last_position)
        self._last_position_and_line = (position, last_line_number + line_delta)
        return last_line_number + line_delta


@cache
def _compile_patterns(comment_pattern: str, string_pattern: str) -> tuple[re.Pattern[str], ...]:
    token_pattern = rf'\s*+({string_pattern}|[^\s"{{}}()\[\];,|=:]++|\S|\Z)'
    # `?` makes the closing quote optional, so an unterminated string is scanned only once.
    string_or_comment = f"{string_pattern}?|{comment_pattern}"
    return tuple(
        re.compile(pattern, re.MULTILINE)
        for pattern in (string_or_comment, comment_pattern, token_pattern)
    )


def _replace_comment_with_whitespace(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else " " + "\n" * match[0].count("\n")


def _decode_escape(match: re.Match[str]) -> str:
    is_line_continuation = match[1][0] == "\n"
    return "" if is_line_continuation else _CHARACTER_BY_ESCAPE.get(match[1], match[0])
