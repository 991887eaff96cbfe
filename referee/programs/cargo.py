"""What we read of a Cargo.toml."""

from __future__ import annotations

import tomllib

from pydantic import BaseModel, ConfigDict, Field, ValidationError


class _Table(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Target(_Table):
    name: str | None = None
    path: str | None = None


class Package(_Table):
    name: str
    default_run: str | None = Field(None, alias="default-run")


class Workspace(_Table):
    members: list[str] = []


class Manifest(_Table):
    package: Package | None = None
    workspace: Workspace | None = None
    lib: Target = Field(default_factory=Target)
    bin: list[Target] = []
    features: dict[str, list[str]] = {}
    dependencies: object = None
    target: object = None

    @property
    def is_plain(self) -> bool:
        return not self.model_fields_set & {"dependencies", "lib", "features", "target"}

    @property
    def default_features(self) -> frozenset[str]:
        names = ["default"]
        for name in names:
            names += [other for other in self.features.get(name, ()) if other not in names]
        return frozenset(names)


def read_manifest(text: str) -> Manifest:
    """Raises `ValueError`, with the place and the cause."""
    try:
        return Manifest.model_validate(tomllib.loads(text))
    except RecursionError as error:
        raise ValueError(error) from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        cause = "this should be a table" if first["type"] == "model_type" else first["msg"]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {cause}") from None
