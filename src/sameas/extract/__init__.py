"""Text to mentions and relations."""

from collections.abc import Callable

from sameas.errors import SameasError
from sameas.extract.ner import NerExtractor
from sameas.extract.protocol import Extractor
from sameas.extract.rules import RulesExtractor
from sameas.settings import Settings

_FACTORIES: dict[str, Callable[[Settings], Extractor]] = {
    "ner": lambda settings: NerExtractor(settings.model),
    "rules": lambda _: RulesExtractor(),
}
BUILT_IN = tuple(_FACTORIES)


def extractor_for(settings: Settings) -> Extractor:
    if settings.extractor not in _FACTORIES:
        raise SameasError(
            f"There is no extractor named {settings.extractor!r}. "
            f"Pass --extractor with one of: {', '.join(BUILT_IN)}."
        )
    return _FACTORIES[settings.extractor](settings)
