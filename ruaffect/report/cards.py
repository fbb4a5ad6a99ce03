"""What is known of the accuracy of the models that judged the posts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruaffect.errors import RuaffectError
from ruaffect.inference.exported import MANIFEST, SHIPPED


def model_figures(models: Sequence[str], folders: Sequence[Path]) -> dict[str, list[dict[str, Any]]]:
    """The figures of each model that records name, from its card: the shipped one's, or one in `folders`."""
    names = list(dict.fromkeys(name for model in models for name in model.split("+")))
    cards = [_card(SHIPPED)]
    for folder in folders:
        cards.append(card := _card(folder))
        if names and card["name"] not in names:
            raise RuaffectError(
                f"--model {folder} is {card['name']}, but the posts were judged by {', '.join(names)}; "
                "name that model's folder"
            )
    figures = {card["name"]: card["figures"] for card in cards}
    return {name: figures.get(name, []) for name in names}


def _card(folder: Path) -> dict[str, Any]:
    try:
        card = json.loads((folder / MANIFEST).read_bytes())
        return {"name": card["name"], "figures": card.get("figures", [])}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RuaffectError(f"{folder} has no readable {MANIFEST}; name a folder made by `ruaffect export`") from error
