"""A recursive-descent parser for arithmetic that is linear in its random variables.

No input is executed as code.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from bngui.errors import EditError
from bngui.formatting import format_list, quote_text

# The coefficient of each random variable by name, and the constant term under "". Each is a
# scalar, or an array with an entry for each instance.
type LinearForm = dict[str, Any]
type LinearFormFunction = Callable[[list[LinearForm]], LinearForm]

MAX_NESTING_DEPTH = 50
MATH_FUNCTIONS = {
    "abs": np.abs,
    "cos": np.cos,
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "sin": np.sin,
    "sqrt": np.sqrt,
    "tanh": np.tanh,
}
PI_NAMES = ("pi", "π", "\\pi")

_NAME_PATTERN = r"(?:[^\W\d²³]|\\)(?:[^\W²³]|[\\.'′\u0300-\u036f]|\{[^{}]*\})*+"
_TOKEN_PATTERN = re.compile(
    r"(?P<number>(?:[0-9]+(?:[.,][0-9]+|\.)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf'|(?P<name>"(?:[^"]|"")*+"|{_NAME_PATTERN})|(?P<sign>\*\*|\S)'
)
_OPERATOR_ALIASES = {
    "**": "^",
    "−": "-",
    "×": "*",
    "·": "*",
    "{": "(",
    "}": ")",
    "[": "(",
    "]": ")",
}
_SUPERSCRIPT_EXPONENTS = {"²": 2.0, "³": 3.0}


def quote_name(name: str) -> str:
    """Return `name` as an expression must spell it: in double quotes unless it is an identifier."""
    is_identifier = re.fullmatch(_NAME_PATTERN, name) and name.lower() not in MATH_FUNCTIONS
    return name if is_identifier else '"{}"'.format(name.replace('"', '""'))


def rename_variables(text: str, rename: Callable[[str], str]) -> str:
    """Return the expression `text` with each variable name mapped through `rename`."""
    return substitute_variables(text, lambda name: quote_name(rename(name)))


def substitute_variables(text: str, get_replacement: Callable[[str], str]) -> str:
    """Return the expression `text` with `get_replacement(name)` in place of each variable."""

    def replace_token(token: re.Match[str]) -> str:
        is_call = token[0].lower() in MATH_FUNCTIONS and re.match(r"\s*\(", text[token.end() :][:9])
        return (
            get_replacement(_unquote_name(token[0])) if token["name"] and not is_call else token[0]
        )

    return _TOKEN_PATTERN.sub(replace_token, text)


def format_linear_expression(intercept: float, weights: Iterable[tuple[str, float]]) -> str:
    """Return the expression for `intercept` plus a term for each (name, weight) in `weights`."""
    terms = [
        f"{'-' if weight < 0 else '+'} {abs(weight)!r}*{quote_name(name)}"
        for name, weight in weights
    ]
    return " ".join([repr(intercept), *terms])


def evaluate_expression(
    text: str,
    resolve_name: Callable[[str], LinearForm],
    functions: Mapping[str, LinearFormFunction] | None = None,
) -> LinearForm:
    """Return the linear form of `text`, in which `resolve_name` gives the form of each name.

    Raise `EditError` if `text` is malformed or nonlinear. Undefined arithmetic gives NaN or
    infinity.
    """
    parser = _ExpressionParser(text, resolve_name, functions or {})
    with np.errstate(all="ignore"):
        form = parser.parse_sum(0)
    if parser.next_token != ("end", ""):
        raise parser.make_syntax_error()
    return form


def make_constant_form(value: Any) -> LinearForm:
    """Return the linear form that has only the constant term `value`."""
    return {"": np.float64(value)}


def list_random_variables(form: LinearForm) -> list[str]:
    """Return the names that have a coefficient in `form`."""
    return [name for name in form if name]


def _unquote_name(token: str) -> str:
    return token[1:-1].replace('""', '"') if token[0] == '"' else token


def _require_constant(form: LinearForm, message_template: str) -> Any:
    """Return the constant term of `form`, or raise `EditError` if it has a random variable."""
    if names := list_random_variables(form):
        raise EditError(f"it is not linear: {message_template.format(format_list(names, 2))}")
    return form[""]


class _ExpressionParser:
    """Evaluates while it parses. `_tokens` is a stack of (kind, text), with the next token last."""

    def __init__(
        self,
        text: str,
        resolve_name: Callable[[str], LinearForm],
        functions: Mapping[str, LinearFormFunction],
    ) -> None:
        tokens = [
            (match.lastgroup or "", _OPERATOR_ALIASES.get(match[0], match[0]))
            for match in _TOKEN_PATTERN.finditer(text)
        ]
        self._tokens = [("end", ""), *reversed(tokens)]
        self._resolve_name = resolve_name
        self._functions = functions

    @property
    def next_token(self) -> tuple[str, str]:
        return self._tokens[-1]

    def make_syntax_error(self) -> EditError:
        kind, text = self.next_token
        return EditError(
            "it ends too soon" if kind == "end" else f"{quote_text(text)} is out of place"
        )

    def parse_sum(self, depth: int) -> LinearForm:
        total = dict(self._parse_product(depth))
        while self.next_token[1] in ("+", "-"):  # `_parse_unary` consumes the sign
            for name, weight in self._parse_product(depth).items():
                total[name] = total.get(name, 0.0) + weight
        return total

    def _accept_operator(self, *operators: str) -> str:
        return self._tokens.pop()[1] if self.next_token[1] in operators else ""

    def _parse_product(self, depth: int) -> LinearForm:
        form = self._parse_unary(depth)
        while (
            (operator := self._accept_operator("*", "/"))
            or self.next_token[0] == "name"
            or self.next_token[1] == "("
        ):
            operand = self._parse_unary(depth)
            if operator == "/":
                divisor = _require_constant(operand, "it divides by {}")
                form = {name: weight / divisor for name, weight in form.items()}
                continue
            if list_random_variables(operand):
                form, operand = operand, form
            names = (
                format_list(list_random_variables(form), 2).replace("{", "{{").replace("}", "}}")
            )
            factor = _require_constant(
                operand, f"it multiplies {{}} by {names}, and both are random"
            )
            form = {name: weight * factor for name, weight in form.items()}
        return form

    def _parse_unary(self, depth: int) -> LinearForm:
        if depth > MAX_NESTING_DEPTH:
            raise EditError(f"it is nested more than {MAX_NESTING_DEPTH} deep")
        if sign := self._accept_operator("+", "-"):
            return {
                name: -weight if sign == "-" else weight
                for name, weight in self._parse_unary(depth + 1).items()
            }
        form = self._parse_atom(depth)
        if power := self._accept_operator("^", *_SUPERSCRIPT_EXPONENTS):
            exponent = _SUPERSCRIPT_EXPONENTS.get(power) or _require_constant(
                self._parse_unary(depth + 1), "{} is an exponent"
            )
            return {"": _require_constant(form, "it takes a power of {}") ** exponent}
        return form

    def _parse_atom(self, depth: int) -> LinearForm:
        kind, text = self.next_token
        if kind == "number":
            return make_constant_form(self._tokens.pop()[1].replace(",", "."))
        if kind != "name":
            return self._parse_arguments(depth, allows_multiple=False)[0]
        self._tokens.pop()
        if self.next_token[1] == "(" and text.lower() in self._functions:
            return self._functions[text.lower()](self._parse_arguments(depth, allows_multiple=True))
        if self.next_token[1] == "(" and text.lower() in MATH_FUNCTIONS:
            argument = _require_constant(
                self._parse_arguments(depth, allows_multiple=False)[0], f"{{}} is inside {text}()"
            )
            return {"": MATH_FUNCTIONS[text.lower()](argument)}
        return self._resolve_name(_unquote_name(text))

    def _parse_arguments(self, depth: int, allows_multiple: bool) -> list[LinearForm]:
        if not self._accept_operator("("):
            raise self.make_syntax_error()
        forms = [self.parse_sum(depth + 1)]
        while allows_multiple and self._accept_operator(";"):
            forms.append(self.parse_sum(depth + 1))
        if not self._accept_operator(")"):
            raise self.make_syntax_error()
        return forms
