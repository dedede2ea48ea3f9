"""The questions of a worksheet. A variant depends only on the seed and its own number."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from bngui.errors import LimitError
from bngui.formatting import format_count
from bngui.model.state import DocumentState
from bngui.teaching.question_generator import LEVELS, QuestionGenerator
from bngui.teaching.questions import Question, QuestionKind

MAX_VARIANTS = 2000
MAX_QUESTIONS = 60
_KIND_CYCLE = (
    QuestionKind.D_SEPARATION,
    QuestionKind.D_SEPARATION,
    QuestionKind.MARKOV_BLANKET,
    QuestionKind.SEPARATING_SET,
    QuestionKind.D_SEPARATION,
    QuestionKind.OPEN_COLLIDER,
)
_MAX_RESAMPLES = 8


@dataclass(frozen=True)
class Worksheet:
    """The parameters of a worksheet. Iteration yields each variant's number and questions."""

    seed: int
    variant_count: int = 1
    question_count: int = 6
    level: int = 2
    source_state: DocumentState | None = None  # None selects random graphs
    title: str = "Conditional independence"

    def __post_init__(self) -> None:
        for description, value, max_value in (
            ("number of variants", self.variant_count, MAX_VARIANTS),
            ("number of questions", self.question_count, MAX_QUESTIONS),
            ("level", self.level, LEVELS[-1]),
        ):
            if not 1 <= value <= max_value:
                raise LimitError(f"The {description} must be from 1 to {max_value:,}.")

    def __iter__(self) -> Iterator[tuple[int, list[Question]]]:
        return (
            (variant_number, self.generate_variant(variant_number))
            for variant_number in range(1, self.variant_count + 1)
        )

    def generate_variant(self, variant_number: int) -> list[Question]:
        """Return the questions of one variant.

        All variants have the same sequence of kinds, as far as `source_state` admits them.
        """
        generator = QuestionGenerator(f"{self.seed}/{variant_number}")
        questions = list[Question]()
        used_keys: set[Hashable] = set()
        for index in range(self.question_count):
            kind = _KIND_CYCLE[index % len(_KIND_CYCLE)]
            for _ in range(_MAX_RESAMPLES):
                question = generator.generate_question(
                    self.level, [kind], self.source_state, allow_other_kinds=True
                )
                if not self.source_state or question.duplicate_key not in used_keys:
                    break
            used_keys.add(question.duplicate_key)
            questions.append(question)
        return questions

    @property
    def parameter_summary(self) -> str:
        return (
            f"Seed {self.seed}, level {self.level}, "
            f"{format_count(self.question_count, 'question')}."
        )

    def format_variant_label(self, variant_number: int) -> str:
        """Return the label of a variant. It omits the seed, from which the key can be generated."""
        return f"Variant {variant_number}" if self.variant_count > 1 else ""
