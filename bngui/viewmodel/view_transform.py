"""The transform between scene coordinates and view coordinates."""

from typing import NamedTuple

from bngui.layout.geometry import Rect
from bngui.model.diagram import Point

DEFAULT_ZOOM = 1.25
_ZOOM_RANGE = (1e-4, 8.0)


class ViewTransform(NamedTuple):
    """The size of a view in pixels, and the zoom and translation of the scene in it."""

    width: float
    height: float
    zoom: float = DEFAULT_ZOOM
    origin: Point = 0j  # the scene's origin, in view coordinates

    def to_view(self, point: Point) -> Point:
        """Map `point` from scene coordinates to view coordinates."""
        return point * self.zoom + self.origin

    def to_scene(self, point: Point) -> Point:
        """Map `point` from view coordinates to scene coordinates."""
        return (point - self.origin) / self.zoom

    def map_rect_to_view(self, rect: Rect) -> Rect:
        """Map `rect` from scene coordinates to view coordinates."""
        zoom = self.zoom
        x = self.origin.real
        y = self.origin.imag
        left, top, right, bottom = rect
        return Rect(left * zoom + x, top * zoom + y, right * zoom + x, bottom * zoom + y)

    def map_rect_to_scene(self, rect: Rect) -> Rect:
        """Map `rect` from view coordinates to scene coordinates."""
        corners = (complex(rect.left, rect.top), complex(rect.right, rect.bottom))
        return Rect.from_points(map(self.to_scene, corners))

    @property
    def view_center(self) -> Point:
        return complex(self.width, self.height) / 2

    @property
    def visible_scene_rect(self) -> Rect:
        return self.map_rect_to_scene(Rect(0, 0, self.width, self.height))

    def with_pixel_size(self, pixel_size: float) -> ViewTransform:
        """Return the same view in a coordinate system whose unit is `pixel_size` pixels."""
        return ViewTransform(
            self.width / pixel_size,
            self.height / pixel_size,
            self.zoom / pixel_size,
            self.origin / pixel_size,
        )

    def contains_rect(self, rect: Rect) -> bool:
        """Return whether the scene rectangle `rect` is entirely visible."""
        return self.visible_scene_rect.contains_rect(rect)

    def pan_by(self, offset: Point) -> ViewTransform:
        """Return the view translated by `offset`, rounded so that painted pixels can be reused."""
        return self._replace(origin=self.origin + complex(round(offset.real), round(offset.imag)))

    def zoom_by(self, factor: float, anchor: Point) -> ViewTransform:
        """Return the view scaled by `factor` about the view point `anchor`."""
        zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        return self._replace(zoom=zoom, origin=anchor - self.to_scene(anchor) * zoom)

    def fit_to_rect(
        self, rect: Rect, margin: float, max_zoom: float = DEFAULT_ZOOM
    ) -> ViewTransform:
        """Return the view centered on `rect` and zoomed to show it with `margin` pixels around."""
        width, height = rect.size
        available_width = max(1.0, self.width - 2 * margin)
        available_height = max(1.0, self.height - 2 * margin)
        fitting_zoom = min(available_width / max(width, 1), available_height / max(height, 1))
        zoom = max(_ZOOM_RANGE[0], min(max_zoom, _ZOOM_RANGE[1], fitting_zoom))
        return self._replace(zoom=zoom, origin=self.view_center - rect.center * zoom)
