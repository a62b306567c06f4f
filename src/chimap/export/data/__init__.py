"""The user's own data file, saved again with columns added."""

from chimap.export.data.added import derived_fields, map_fields, question_fields
from chimap.export.data.dataset import Field
from chimap.export.data.saving import check_target, save_data, write_data

__all__ = ["Field", "check_target", "derived_fields", "map_fields", "question_fields", "save_data", "write_data"]
