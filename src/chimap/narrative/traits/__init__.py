"""Any answer as something that a respondent has or has not, so that all findings are percentages of one kind."""

from chimap.narrative.traits.source import Traits
from chimap.narrative.traits.trait import Form, Trait

__all__ = ["Form", "Trait", "Traits"]
