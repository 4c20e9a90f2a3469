"""A deployment's settings. A flag beats the environment, which beats the file."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from sevwatch.detectors.estimates.audit_plan import draw_key
from sevwatch.governance.access.settings import AccessSettings
from sevwatch.judge.settings import JudgeSettings
from sevwatch.model.errors import UserError
from sevwatch.model.time import Duration
from sevwatch.refinement.settings import RefinementSettings
from sevwatch.runtime.logs import LogLevel
from sevwatch.store.settings import RedisSettings
from sevwatch.streams.otlp.settings import OtlpSettings

PREFIX = "SEVWATCH_"
_FILE_VARIABLE = f"{PREFIX}CONFIG"
# Read by the tests and benchmarks as the folder of public data, so it cannot also name the store's.
_NOT_SETTINGS = {_FILE_VARIABLE, f"{PREFIX}DATA"}


class Settings(RefinementSettings, AccessSettings, JudgeSettings, OtlpSettings, RedisSettings, BaseSettings):
    """Each package declares its own settings. These are all of them, with those of the process itself."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="forbid", frozen=True, validate_default=False
    )

    data_dir: Path = Field(Path("sevwatch-data"), description="The folder of the SQLite store.")
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8080, ge=0, le=65535, description="The port to listen on; 0 takes a free one.")
    rubric: str | None = Field(
        None, description="A rubric file or a shipped name. Unset, the store's rubric stays in force."
    )
    model: Path | None = Field(None, description="A second-opinion model made by `sevwatch train`.")
    encoder_dir: Path | None = Field(
        None,
        description="A folder with the encoder's base model. Unset, it comes from the hub, once.",
    )
    audit_key: SecretStr | None = Field(
        None, description="Keys the draw of random audits, so that nobody can foresee it."
    )
    keep_tickets: Duration = Field(90 * 86400, description="How long a ticket stays after its last event.")
    keep_dead_letters: Duration = Field(14 * 86400, description="How long dead letters and failures stay.")
    log_level: LogLevel = Field("info", description="debug, info, warning or error.")

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **__: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """Only `load_settings` reads the environment, so that a test or the demo inherits no destination."""
        return (init_settings,)

    @model_validator(mode="after")
    def _cluster_is_whole(self) -> Self:
        if self.kafka_brokers and not self.redis_url:
            raise ValueError("a cluster keeps its state in Redis; set SEVWATCH_REDIS_URL too")
        return self

    @property
    def draw_key(self) -> bytes:
        return draw_key(self.audit_key.get_secret_value() if self.audit_key else "")


def load_settings(file: Path | None = None, **flags: object) -> Settings:
    """`file` defaults to the one that SEVWATCH_CONFIG names. Flags that are None were not given."""
    file = file or (Path(os.environ[_FILE_VARIABLE]) if os.environ.get(_FILE_VARIABLE) else None)
    try:
        given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
        return Settings(**(_read_file(file) if file else {}) | EnvSettingsSource(Settings)() | given)
    except SettingsError as error:
        raise UserError(f"{error}; write a list or an object as JSON") from None
    except ValidationError as error:
        raise UserError("; ".join(_problems(error, file))) from None


def misspelt_variables() -> dict[str, str]:
    """Variables that set nothing and resemble one that would, each with that one."""
    known = [PREFIX + name.upper() for name in Settings.model_fields]
    unknown = (
        name for name in os.environ if name.startswith(PREFIX) and name not in {*known, *_NOT_SETTINGS}
    )
    return {name: like for name in unknown for like in get_close_matches(name, known, 1, 0.88)}


def _read_file(file: Path) -> dict[str, Any]:
    try:
        data = yaml.safe_load(file.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read the settings file {file}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold a secret.
        mark = getattr(error, "problem_mark", None)
        raise UserError(f"{file}{f':{mark.line + 1}' if mark else ''}: not valid YAML") from None
    if not isinstance(data, dict | None):
        raise UserError(f"{file}: write one `name: value` a line")
    return {str(name): value for name, value in (data or {}).items() if value is not None}


def _problems(error: ValidationError, file: Path | None) -> list[str]:
    problems = []
    for problem in error.errors(include_input=False):
        message = problem["msg"].removeprefix("Value error, ")
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            like = get_close_matches(name, Settings.model_fields, 1)
            message = "no such setting" + (f"; did you mean {like[0]}?" if like else "")
        variable = PREFIX + name.partition(".")[0].upper()
        where = variable if variable in os.environ else f"{file}: {name}" if file else name
        problems.append(f"{where}: {message}" if name else message)
    return problems
