"""What a reviewer may record about an agent's mistake: a pattern, six scores and fault tags."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Score = Annotated[int, Field(ge=0, le=3)]
Family = Literal["SF1", "SF2", "SF3", "SF4", "SF5", "SF6", "SF7", "SF8"]


class Annotation(BaseModel):
    model_config = ConfigDict(frozen=True)

    pattern: str | None = Field(None, max_length=200)

    user_impact: Score | None = None
    hidden_wrongness: Score | None = None
    effort: Score | None = None
    reversibility: Score | None = None
    containment: Score | None = None
    recovery_outcome: Score | None = None
    policy_tags: tuple[str, ...] = ()

    family: Family | None = None
    secondary_families: tuple[Family, ...] = ()
    failed_objects: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()

    source_of_truth: str | None = None
    evidence_note: str | None = None
