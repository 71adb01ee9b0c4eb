"""What a call that was accepted returns."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from .results import Evidence, Picture, Risk, Verification

if TYPE_CHECKING:
    import PIL.Image

T_co = TypeVar("T_co", covariant=True)


class Outcome(Generic[T_co]):
    """The result of an accepted request. Acceptance is not success: look at `verified`.

    Printed, it is the same facts in compact lines.
    """

    def __init__(self, envelope: dict[str, Any], data: T_co, text: str) -> None:
        self.verified: bool = envelope["verified"]
        """Whether the effect was observed afterwards. When in doubt, it is false."""
        self.verification: Verification = envelope["verification"]
        """How the effect was observed, or why it was not."""
        self.risk: Risk = envelope["risk"]
        """The risk at which the gate judged the call."""
        self.data: T_co = data
        """What the operation found or did."""
        self.evidence: Evidence = Evidence._read(envelope["evidence"])
        """Where the result came from, and what it cost."""
        self.hint: str | None = envelope["hint"]
        """The next step to take, when there is one."""
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def __bool__(self) -> NoReturn:
        # Otherwise `assert device.tap(...)` could never fail.
        raise TypeError("an outcome is neither true nor false: look at its `verified`, or at a field of its `data`")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | int):
            raise TypeError("an outcome is no plain value: compare a field of its `data`")
        return other is self

    __hash__ = object.__hash__


class Screenshot(Outcome[Picture]):
    """An outcome with a picture. A notebook shows it."""

    def __init__(self, envelope: dict[str, Any], data: Picture, text: str, content: bytes) -> None:
        super().__init__(envelope, data, text)
        self.bytes: bytes = content
        """The content of its file, in `data.image.format`."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to this file as it is, replacing any that is there."""
        with open(path, "wb") as file:
            file.write(self.bytes)

    def to_pillow(self) -> PIL.Image.Image:
        """Open it in Pillow, which has to be installed."""
        import PIL.Image

        return PIL.Image.open(io.BytesIO(self.bytes))

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return {f"image/{self.data.image.format}": self.bytes}
