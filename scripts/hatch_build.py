"""Put the course's settings in the wheel, beside the lessons."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleSettings(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Not in an editable install, where it would leave a stray autograder/ in site-packages.
        if version == "standard":
            name = "nbgrader_config.py"
            build_data["force_include"][name] = f"autograder/bundled/{name}"
