"""What else an edit must change for the scene to hold together.

These go into the same draft as the edit, so one undo takes all of it back.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import count, zip_longest
from typing import Any

from termbounce.editing.document import Document, shared_ends
from termbounce.editing.draft import KINDS, Draft, Ref
from termbounce.editing.layout import Layout
from termbounce.editing.measures import measure, pair, rounded
from termbounce.editing.rewriting import changes_between
from termbounce.editing.shapes import Tie
from termbounce.moment import with_names
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import balls_named, renamed_values
from termbounce.scene.resting import length_of, surfaces_by_name, with_bodies_resting
from termbounce.scene.schema import BallTraits, Game, Link, Scene, Table, names_of
from termbounce.scene.validation import why_not_stretch

RESTING = 1e-5  # radii; a ball this near to touching a surface was meant to lie on it


class Edit:
    """A draft with one thing changed, completed. Raises SceneError for a table that is bad."""

    def __init__(self, document: Document, draft: Draft) -> None:
        self.draft = draft
        self.notes: list[str] = []  # sentences on what the user did not ask for
        self._document, self._before = document, document.scene
        after = document.tables_of(draft)
        self._follow_surfaces(after)
        self._follow_game(after)
        for ref, old, new in self._changed_sources(after):
            if old.name and (new is None or new.name != old.name):
                self._follow_name(ref, old.name, new.name if new else None, after)
            if ref.kind == "ball" and new and new.radius != old.radius and not new.formulas:
                self._keep_resting(ref, after)
        if after.link:
            self._refit_links(with_bodies_resting(document.tables_of(self.draft)))
        is_stretched = after.world.stretch and self._before.world.stretch
        if is_stretched and (things := why_not_stretch(after)):
            self.draft = self.draft.changing("world", {"stretch": False})
            self.notes.append(f"Stretch is now off: a scene with {things} must keep its shape.")

    def _new_names(self, after: Scene, kinds: tuple[str, ...]) -> dict[str, str | None]:
        """For each name that things of these kinds no longer have: their new one, or None."""
        renamed: dict[str, str | None] = {}
        for kind in kinds:
            olds, news = (names_of(kind, getattr(each, kind)) for each in (self._before, after))
            head, _ = shared_ends(self._document.draft.things[kind], self.draft.things[kind])
            gone = max(len(olds) - len(news), 0)
            now = (*news[:head], *[None] * gone, *news[head:])
            counts = Counter(olds)
            pairs = zip(olds, now, strict=False)
            renamed |= {old: new for old, new in pairs if old != new and counts[old] == 1}
        return renamed

    def _follow_surfaces(self, after: Scene) -> None:
        """A body stays `on` a surface that is renamed or shortened, and in place if that goes."""
        bodies = [(row, body) for row, body in enumerate(self._before.ball) if body.on]
        if not bodies or self.draft.things["ball"] is not self._document.draft.things["ball"]:
            return
        renamed, surfaces = self._new_names(after, ("wall", "arc")), surfaces_by_name(after)
        for row, body in bodies:
            assert body.on
            name, changes = renamed.get(body.on, body.on), dict[str, Any]()
            found = name and (surfaces.get(name) or surfaces.get(name.lower()))
            if not found:
                changes = {
                    "position": list(pair(complex(*body.position))),
                    "on": None,
                    "along": None,
                }
            elif name != body.on:
                changes = {"on": name}
            elif "along" not in _worked_out(body) and (body.along or 0) > length_of(found[0]):
                changes = {"along": rounded(length_of(found[0]))}
            self.draft = self.draft.changing(Ref("ball", row), changes)

    def _follow_game(self, after: Scene) -> None:
        if after.game == self._before.game != Game():
            game = with_names(after.game, self._new_names(after, KINDS))
            self.draft = self.draft.changing(
                "game", changes_between(after.game, game, after.values)
            )

    def _changed_sources(self, after: Scene) -> Iterator[tuple[Ref, BallTraits, BallTraits | None]]:
        """Each ball, swarm or emitter that the edit changed or removed, as it was and is."""
        for kind in ("ball", "swarm", "emitter"):
            head, tail = shared_ends(self._document.draft.things[kind], self.draft.things[kind])
            olds, news = getattr(self._before, kind), getattr(after, kind)
            pairs = zip_longest(olds[head : len(olds) - tail], news[head : len(news) - tail])
            for row, (old, new) in enumerate(pairs, start=head):
                if old:
                    yield Ref(kind, row), old, new

    def _follow_name(self, ref: Ref, old: str, new: str | None, after: Scene) -> None:
        """`new` is None if the ball is gone."""
        if after.view.select == old and old not in after.ball_names:
            self.draft = self.draft.changing("view", {"select": new or None})
        rows = [row for row, link in enumerate(after.link) if old in balls_named(link)]
        if ref.kind != "ball" or not rows:
            return
        if new == "":
            raise SceneError("a ball with a link needs a name", keys=(*ref, "name"))
        for link in (Ref("link", row) for row in reversed(rows)):
            if new is None:
                self.draft = self.draft.removing(link)
            else:
                renamed = renamed_values(Link, self.draft.values(link), old, new)
                self.draft = self.draft.changing(link, renamed)
        if new is None:
            self.notes.append(f"Its {'link' if len(rows) == 1 else 'links'} went too.")

    def _keep_resting(self, ref: Ref, after: Scene) -> None:
        """A ball that lay on a surface still does, with another radius."""
        old, new, layout = self._before.ball[ref.row], after.ball[ref.row], Layout(self._before)
        centre = complex(*old.position)
        was = layout.resting_place(centre, old.radius, RESTING * old.radius)
        is_resting = was and abs(was.centre - centre) <= RESTING * old.radius
        now = layout.resting_place(centre, new.radius, old.radius)
        if is_resting and now and new.position == old.position:
            self.draft = self.draft.changing(ref, {"position": list(pair(now.centre))})

    def _refit_links(self, after: Scene) -> None:
        """A stated length follows ends that were moved: a rod's always, a string's if too short."""
        if len(after.link) < len(self._before.link):
            return
        was, now = Layout(self._before).around, Layout(after).around
        for row, (old, link) in enumerate(zip_longest(self._before.link, after.link)):
            is_typed = (old and old.length != link.length) or "length" in _worked_out(link)
            if link.length is None or link.kind == "spring" or is_typed:
                continue
            if not all(name in now.balls for name in balls_named(link)):
                continue  # Validation will say so.
            span = Tie(link, now).span
            is_moved = not old or old.kind != link.kind or Tie(old, was).span != span
            is_slack = link.kind == "string" and span < link.length
            if is_moved and not is_slack and not math.isclose(span, link.length):
                ref = Ref("link", row)
                self.draft = self.draft.changing(ref, {"length": rounded(span)})
                self.notes.append(f"{str(ref).capitalize()} is now {measure(span)} long.")


def _worked_out(table: Table) -> set[str]:
    """The keys that hold an expression."""
    return {key for key, written, _ in table.formulas if written is not None}


def with_own_name(draft: Draft, ball: Ref) -> tuple[Draft, str]:
    """A draft in which a ball has a name that no other has, as a link needs, and that name."""
    names = [entry.values.get("name", "") for entry in draft.things["ball"]]
    name = names[ball.row]
    if not name or names.count(name) > 1:
        sources = (*draft.things["swarm"], *draft.things["emitter"])
        taken = {*names, *(entry.values.get("name") for entry in sources)}
        numbered = (f"{name or 'ball'}{number}" for number in count(ball.row + 1))
        name = next(name for name in numbered if name not in taken)
        draft = draft.changing(ball, {"name": name})
    return draft, name
