"""Jsonnet configs, and the RUAFFECT_ variables that they read."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from _jsonnet import evaluate_snippet

from ruaffect import bundled
from ruaffect.corpora import embedded
from ruaffect.errors import RuaffectError


@dataclass(frozen=True)
class Variable:
    """A setting that is both a flag of `allennlp train` and an environment variable."""

    flag: str
    default: str
    help: str
    choices: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return f"RUAFFECT_{self.flag.upper()}"


DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_ENCODER = "DeepPavlov/rubert-base-cased-conversational"
VARIABLES = (
    Variable("data", str(embedded.SAMPLE), "a labelled table, or a folder with train.* (default: the embedded sample)"),
    Variable("neutral", "", "neutral texts for neutrality_lstm and emotion (default: the table's neutral rows)"),
    Variable("aspects", "", "a file of aspects: name, Russian phrase, keywords (default: the paper's four)"),
    Variable("encoder", DEFAULT_ENCODER, "a Hugging Face name or a folder (default: MiniLM-L12; RuBERT for `paper`)"),
    Variable("preset", "default", "`paper` takes every setting that the paper states", ("default", "paper")),
    Variable("aspect", "masks", "the aspect, for the configs that take one (default: masks)"),
    Variable("classifier", "svm", "for the classical configs (default: svm)", ("svm", "mnb", "bnb", "rf", "gb")),
)


def evaluate_file(filename: str | Path, ext_vars: Mapping[str, str]) -> str:
    """A config as JSON. An empty variable counts as unset."""
    values = {variable.name: ext_vars.get(variable.name) or variable.default for variable in VARIABLES}
    for variable in VARIABLES:
        if variable.choices and values[variable.name] not in variable.choices:
            raise RuaffectError(f"{variable.name} is {values[variable.name]}; use one of {', '.join(variable.choices)}")
    if values["RUAFFECT_PRESET"] == "paper" and not ext_vars.get("RUAFFECT_ENCODER"):
        values["RUAFFECT_ENCODER"] = PAPER_ENCODER
    return _evaluate(Path(filename), {**ext_vars, **values})


def environment() -> dict[str, str]:
    """The variables that UTF-8 can hold. jsonnet fails on any other, even if no config reads it."""
    return {name: value for name, value in os.environ.items() if not re.search("[\ud800-\udfff]", name + value)}


def set_encoding(config: dict[str, Any], encoding: str | None) -> None:
    """Tell the readers the encoding of their tables, or leave them to their default."""
    for reader in (config.get("dataset_reader"), config.get("validation_dataset_reader")):
        if isinstance(reader, dict):
            reader.pop("encoding", None)
            reader.update({"encoding": encoding} if encoding else {})


def strings_in(config: Any) -> Iterator[str]:
    """Every key and every string value, at any depth."""
    if isinstance(config, str):
        yield config
    elif isinstance(config, dict | list | tuple):
        for part in config.items() if isinstance(config, dict) else config:
            yield from strings_in(part)


def with_strings(config: Any, replacements: Mapping[str, str]) -> Any:
    """A copy in which some string values are replaced."""
    if isinstance(config, dict):
        return {key: with_strings(value, replacements) for key, value in config.items()}
    if isinstance(config, list):
        return [with_strings(value, replacements) for value in config]
    return replacements.get(config, config) if isinstance(config, str) else config


def _evaluate(path: Path, variables: Mapping[str, str]) -> str:
    try:
        source = path.read_text(encoding="utf-8-sig")
        return evaluate_snippet(path.as_posix(), source, ext_vars=dict(variables), import_callback=_read_import)
    except (RuntimeError, UnicodeError) as error:
        raise RuaffectError(f"{path} is not a valid config: {' '.join(str(error).split())}") from error


def _read_import(folder: str, name: str) -> tuple[str, bytes]:
    """A file beside the importing one, or else one of the package's configs."""
    path = Path(folder, name)
    if not path.is_file():
        path = bundled.CONFIGS / name
    return path.as_posix(), path.read_text(encoding="utf-8-sig").encode()
