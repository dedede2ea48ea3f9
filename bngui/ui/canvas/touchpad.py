"""Zooming with a mouse wheel, and panning with a touchpad."""

import sys
import time

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QInputDevice, QWheelEvent

from bngui.graphics.qt_conversions import from_qpoint
from bngui.ui.canvas.zoomable_view import ZoomableView

_WHEEL_NOTCH = 120  # Qt's angle delta for one notch
_GESTURE_TIMEOUT = 0.3  # seconds between two events of one touchpad gesture


class WheelHandler:
    """Tells a touchpad from a mouse wheel, which needs the time of the previous event."""

    def __init__(self) -> None:
        self._gesture_deadline = 0.0

    def handle_wheel_event(self, view: ZoomableView, event: QWheelEvent) -> None:
        """Zoom `view` for a mouse wheel. Pan it for a touchpad, unless Ctrl is pressed."""
        angle_delta, modifiers = event.angleDelta(), event.modifiers()
        if self._is_touchpad_event(event) and not modifiers & Qt.KeyboardModifier.ControlModifier:
            pixel_delta = event.pixelDelta()
            offset = QPointF(angle_delta) / 2 if pixel_delta.isNull() else QPointF(pixel_delta)
            view.pan_by(from_qpoint(offset))
        elif modifiers & Qt.KeyboardModifier.ShiftModifier or not angle_delta.y():
            view.pan_by((angle_delta.x() or angle_delta.y()) / 2)
        else:
            view.zoom_by(1.2 ** (angle_delta.y() / _WHEEL_NOTCH), from_qpoint(event.position()))

    def _is_touchpad_event(self, event: QWheelEvent) -> bool:
        """Windows reports neither a scroll phase nor the device, so there the deltas decide."""
        if event.phase() != Qt.ScrollPhase.NoScrollPhase:
            return True
        if event.deviceType() == QInputDevice.DeviceType.TouchPad:
            return True
        delta, now = event.angleDelta(), time.monotonic()
        is_fractional = bool(delta.x() % _WHEEL_NOTCH or delta.y() % _WHEEL_NOTCH)
        # During a gesture, a touchpad's delta can happen to be a multiple of `_WHEEL_NOTCH`.
        is_touchpad = (is_fractional or now < self._gesture_deadline) and sys.platform == "win32"
        if is_touchpad:
            self._gesture_deadline = now + _GESTURE_TIMEOUT
        return is_touchpad
