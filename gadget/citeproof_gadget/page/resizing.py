"""The handle at the sidebar's edge, for pointer and keyboard."""

from browser import window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NARROWEST, _STEP = 300, 24


class Resizer:
    def __init__(self, host: "Any", frame: "Any") -> None:
        self.host = host
        self.frame = frame
        self.handle = window.document.getElementById("citeproof-resize")
        self.handle.addEventListener("pointerdown", self.grab)
        self.handle.addEventListener("pointermove", self.drag)
        self.handle.addEventListener("keydown", self.nudge)

    def grab(self, event: "Any") -> None:
        event.preventDefault()
        self.handle.setPointerCapture(event.pointerId)

    def drag(self, event: "Any") -> None:
        if self.handle.hasPointerCapture(event.pointerId):
            box = self.frame.getBoundingClientRect()
            self.resize(event.clientX - box.left if self.is_on_left() else box.right - event.clientX)

    def nudge(self, event: "Any") -> None:
        if event.key in ("ArrowLeft", "ArrowRight"):
            event.preventDefault()
            is_outward = (event.key == "ArrowRight") == self.is_on_left()
            self.resize(self.frame.offsetWidth + (_STEP if is_outward else -_STEP))

    def resize(self, width: float) -> None:
        self.host.store("citeproof-width", str(self.host.setWidth(max(_NARROWEST, round(width)))))

    def is_on_left(self) -> bool:
        return bool(window.getComputedStyle(self.frame).direction == "rtl")
