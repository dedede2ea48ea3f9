"""Sanitization of user-supplied LaTeX math, by recursive descent over an allowlist.

A formula is parsed and serialized again from known commands only. It therefore cannot read or write
a file, define a macro, close an enclosing group, or abort the compilation.
"""

import re
import unicodedata

from bngui.formatting import get_greek_letter
from bngui.text.node_labels import MAX_LATEX_DEPTH

_GREEK_LETTER_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
).split()
COMMAND_BY_SYMBOL = {get_greek_letter(name): f"\\{name}" for name in _GREEK_LETTER_NAMES} | {
    sign: f"\\{name}"
    for sign, name in zip(
        "→←↔⇒⇔⊥⟂∣×·±≤≥≠≈∼∝∈∉⊂⊆∪∩∅∞∑∏∫∂¬∧∨⊕★ℓ′ε",
        (
            "to leftarrow leftrightarrow Rightarrow Leftrightarrow perp perp mid times cdot pm le "
            "ge ne approx sim propto in notin subset subseteq cup cap emptyset infty sum prod int "
            "partial neg wedge vee oplus bigstar ell prime varepsilon"
        ).split(),
        strict=True,
    )
}
_NULLARY_COMMANDS = (
    {*COMMAND_BY_SYMBOL.values()}
    | {
        f"\\{name}"
        for name in (
            "vartheta varphi varrho varsigma varpi rightarrow gets Leftarrow implies iff mapsto "
            "leq geq neq equiv ll gg supset supseteq setminus varnothing land lor lnot forall "
            "exists nabla ast star circ bullet dagger top bot otimes div mp dots ldots cdots "
            "vdots langle rangle lvert rvert vert Vert lfloor rfloor lceil rceil parallel nmid "
            "not exp log ln max min arg det sin cos tan tanh lim sup inf Pr quad qquad { } | , ; "
            ": ! % # & _ $"
        ).split()
    }
    | {"\\ "}
)
_ARGUMENT_COUNT_BY_COMMAND = {
    f"\\{name}": 1
    for name in (
        "hat widehat bar overline underline tilde widetilde vec dot ddot check sqrt mathbf "
        "mathrm mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname"
    ).split()
} | {f"\\{name}": 2 for name in ("frac", "tfrac", "dfrac", "binom")}
_TOKEN_REPLACEMENTS = {"\\bm": "\\boldsymbol", "−": "-", "…": "\\dots"} | COMMAND_BY_SYMBOL
_TOKEN = re.compile(r"\\text(?:rm|it|bf)?\s*\{[A-Za-z0-9 .,:;()=+/-]*\}|\\[A-Za-z]+|\\.|\S")
_LITERAL_TOKEN = re.compile(r"[A-Za-z0-9+\-=<>()\[\]|/*.,;:!?]|\\text(?:rm|it|bf)?\s*\{.*")


class _InvalidMathError(Exception):
    """The formula has a token outside the allowlist, is malformed, or is nested too deeply."""


def sanitize_math(formula: str) -> str | None:
    """Return `formula` without dollar signs, or None if any of it is unknown or malformed."""
    tokens = [
        _TOKEN_REPLACEMENTS.get(token, token)
        for token in _TOKEN.findall(unicodedata.normalize("NFC", formula).strip("$"))
        if not re.fullmatch(r"\\(left|right|middle|[bB]igg?[lrm]?)", token)
    ]
    try:
        return _parse_sequence(["}", *reversed(tokens)], 0) or None
    except _InvalidMathError, IndexError:
        return None


def _parse_sequence(tokens: list[str], depth: int) -> str:
    """Pop from the stack `tokens` up to a closing brace, and return the serialized sequence."""
    parts: list[str] = []
    script_types: list[str] = []
    while tokens[-1] != "}":
        if tokens[-1] not in ("^", "_", "'"):
            parts.append(_parse_atom(tokens, depth))
            script_types = []
            continue
        operator = tokens.pop()
        script_type = "_" if operator == "_" else "^"
        if script_type in script_types and parts[-1] != "'":
            raise _InvalidMathError
        script_types.append(script_type)
        parts.append(
            operator
            if operator == "'"
            else operator + _parse_argument(tokens, depth, allow_unbraced=True)
        )
    tokens.pop()
    if bool(tokens) != bool(depth):
        raise _InvalidMathError
    return re.sub(r" (?![A-Za-z\\])", "", "".join(parts).replace("\\ ", "\\;"))


def _parse_atom(tokens: list[str], depth: int) -> str:
    token = tokens.pop()
    if depth > MAX_LATEX_DEPTH:
        raise _InvalidMathError
    if token == "{":
        return f"{{{_parse_sequence(tokens, depth + 1)}}}"
    if token in _ARGUMENT_COUNT_BY_COMMAND:
        return token + "".join(
            _parse_argument(tokens, depth) for _ in range(_ARGUMENT_COUNT_BY_COMMAND[token])
        )
    if token in _NULLARY_COMMANDS:
        return f"{token} " if token[-1].isalpha() else token
    if _LITERAL_TOKEN.fullmatch(token):
        return token.replace(" ", "~")
    raise _InvalidMathError


def _parse_argument(tokens: list[str], depth: int, allow_unbraced: bool = False) -> str:
    # `_parse_atom` increments `depth` itself for a braced argument.
    atom = _parse_atom(tokens, depth if tokens[-1] == "{" else depth + 1)
    return atom if atom[0] == "{" or (allow_unbraced and len(atom) == 1) else f"{{{atom.strip()}}}"
