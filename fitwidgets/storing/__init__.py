"""Values and views' options as JSON, and back. Reading runs no code but their constructors."""

from fitwidgets.storing.things import arguments_of, restored, stored

__all__ = ["arguments_of", "restored", "stored"]
