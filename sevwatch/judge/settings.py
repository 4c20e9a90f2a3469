"""The judge's settings."""

import re
from typing import Literal, Self

from pydantic import BaseModel, Field, SecretStr, model_validator

from sevwatch.model.time import Duration


class JudgeSettings(BaseModel):
    judge_url: SecretStr | None = Field(
        None, description="An OpenAI-compatible API, up to its `/v1`. It switches the judge on."
    )
    judge_model: str | None = Field(None, max_length=256, description="The model that the judge asks.")
    judge_key: SecretStr | None = Field(None, description="Sent to the judge's API as a Bearer token.")
    judge_per_minute: int = Field(
        30, ge=1, le=6000, description="The most questions put to the judge in a minute, by all workers."
    )
    judge_timeout: Duration = Field(30, description="The longest wait for a whole answer from the judge.")
    judge_holds_pages: bool = Field(
        False, description="Let the judge hold a page down to a review. Such a page waits up to 10 seconds."
    )

    @property
    def judge_powers(self) -> Literal["raise", "raise and hold"] | None:
        if self.judge_url is None:
            return None
        return "raise and hold" if self.judge_holds_pages else "raise"

    @model_validator(mode="after")
    def _judge_is_whole(self) -> Self:
        if self.judge_url is None:
            if self.judge_holds_pages:
                raise ValueError("SEVWATCH_JUDGE_HOLDS_PAGES needs a judge; set SEVWATCH_JUDGE_URL too")
            return self
        if not re.fullmatch(r"https?://[^\s/?#]+[!-~]*", self.judge_url.get_secret_value()):
            raise ValueError("SEVWATCH_JUDGE_URL must be an address such as http://localhost:11434/v1")
        if not (self.judge_model or "").strip():
            raise ValueError("the judge needs the name of a model; set SEVWATCH_JUDGE_MODEL too")
        if self.judge_key and not re.fullmatch(r"[!-~]+", self.judge_key.get_secret_value().strip()):
            raise ValueError("SEVWATCH_JUDGE_KEY may hold only visible ASCII characters")
        return self
