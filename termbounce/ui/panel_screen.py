"""The canvas and the panels around it: which of them show, and how they look."""

from typing import cast

from textual.app import ComposeResult
from textual.screen import Screen

from termbounce.render.glyphs import GLYPH_SETS
from termbounce.sandbox.commands import RefusalError
from termbounce.scene.schema import Plot
from termbounce.terminal.app import LinkedApp
from termbounce.ui.canvas import Canvas
from termbounce.ui.header import Header
from termbounce.ui.key_bar import KeyBar
from termbounce.ui.layout import lay_out
from termbounce.ui.owner import Owner
from termbounce.ui.plots import PLOTS, Plots
from termbounce.ui.sidebar import Sidebar
from termbounce.ui.themes import DARK_THEME, LIGHT_THEME

NOTE_SECONDS = 2.5  # that a toast stays


class PanelScreen(Screen[None]):
    """What the actions work on. The playground adds the keys and the passing of time."""

    def __init__(self, owner: Owner) -> None:
        super().__init__()
        viewer = owner.viewer
        self.owner = owner
        self.viewer = viewer
        self.sandbox = viewer.sandbox
        self.panels = owner.panels
        self.header = Header(viewer)
        self.canvas = Canvas(viewer, owner.options.cell_aspect)
        self.camera = self.canvas.camera
        self.plots = Plots(viewer)
        self.sidebar = Sidebar(viewer)
        self.key_bar = KeyBar()

    @property
    def linked_app(self) -> LinkedApp:
        return cast(LinkedApp, self.app)

    def compose(self) -> ComposeResult:
        self.arrange_panels()
        yield from (self.header, self.key_bar, self.sidebar, self.canvas, self.plots)

    def on_resize(self) -> None:
        self.arrange_panels()

    def arrange_panels(self) -> None:
        layout = lay_out(self.app.size, self.panels)
        for widget, height in (
            (self.header, layout.header_height),
            (self.canvas, layout.canvas.height),
            (self.plots, layout.plots_height),
            (self.key_bar, layout.footer_height),
        ):
            widget.styles.height = height
            widget.display = height > 0
        self.sidebar.styles.width = layout.sidebar_width
        self.sidebar.display = layout.sidebar_width > 0
        self.sidebar.has_inspector = layout.has_inspector
        self.header.stands_in_for_sidebar = not self.sidebar.display

    def restart(self) -> None:
        self.sandbox.restart(self.owner.canvas_aspect())

    def explain_impact(self) -> None:
        from termbounce.ui.explainer.explanation import explain_to
        from termbounce.ui.explainer.screen import ExplainerScreen

        self.sandbox.check_searchable()
        simulation, explanation = explain_to(self.viewer)
        if self.viewer.may("host"):
            self.sandbox.travel(0)  # which pauses it
        self.app.push_screen(
            ExplainerScreen(simulation, explanation, self.owner.options.cell_aspect)
        )

    def toggle_sidebar(self) -> None:
        self.panels.sidebar = not self.sidebar.display
        self._show_panels()
        if self.panels.sidebar and not self.sidebar.display:
            raise RefusalError("The window is too small for the sidebar.")
        self.refit()

    def toggle_inspector(self) -> None:
        self.panels.inspector = not self.sidebar.has_inspector
        self.panels.sidebar |= self.panels.inspector
        if self.panels.inspector:
            self.viewer.select_if_none()
        self._show_panels()
        if not self.sidebar.display:
            raise RefusalError("The window is too small for the inspector.")

    def toggle_plots(self) -> None:
        self.panels.plots = not self.plots.display
        self.panels.inspector = None
        self._show_panels()
        self._select_for_plots()

    def enlarge_next_plot(self) -> None:
        self.plots.enlarge_next()
        if not self.plots.display:
            self.toggle_plots()
        self._select_for_plots()

    def show_plot(self, plot: Plot) -> None:
        self.plots.put_first(plot)
        if not self.plots.display:
            self.toggle_plots()
        self._select_for_plots()

    def toggle_bare(self) -> None:
        if self.panels.bare:
            self._show_panels()
        else:
            self.panels.bare = True
            self.arrange_panels()
            self.notify("M brings the panels back.", timeout=NOTE_SECONDS)
        self.refit()

    def next_glyphs(self) -> None:
        app = self.linked_app
        app.glyphs = GLYPH_SETS[(GLYPH_SETS.index(app.glyphs) + 1) % len(GLYPH_SETS)]

    def switch_theme(self) -> None:
        self.app.theme = (LIGHT_THEME if self.app.current_theme.dark else DARK_THEME).name

    def _select_for_plots(self) -> None:
        if self.plots.display and PLOTS[self.plots.shown[0]].is_of_a_body:
            self.viewer.select_if_none()

    def _show_panels(self) -> None:
        self.owner.end_tour()
        self.panels.bare = False
        self.arrange_panels()

    def refit(self) -> None:
        """Stretch the scene to the canvas's shape, if it asks for that."""
        if self.viewer.may("host"):
            self.sandbox.reshape(self.owner.canvas_aspect())
