"""The whole access table: the rows in scenes.py, and those of every module in this folder."""

from importlib import import_module
from pkgutil import iter_modules

from tests.guards import scenes
from tests.guards.stage import Say

_MODULES = [scenes, *(import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))]
SCENES = [scene for module in _MODULES for scene in module.SCENES]
COMMANDS = {scene.action: scene for scene in reversed(SCENES) if isinstance(scene.steps[0], Say)}  # The first of each.
