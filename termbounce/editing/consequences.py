"""What else an edit must change for the scene to hold together.

These go into the same draft as the edit, so one undo takes all of it back.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import count, zip_longest
from typing import Any

from termbounce.editing.bodies import joint_following, link_following, move_between
from termbounce.editing.document import Document, shared_ends
from termbounce.editing.draft import KINDS, Draft, Ref, Values
from termbounce.editing.layout import BODIES, Layout
from termbounce.editing.measures import measure, pair, rounded
from termbounce.editing.rewriting import changes_between
from termbounce.editing.shapes import LinkShape
from termbounce.moment import with_names
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import balls_named, renamed_values
from termbounce.scene.resting import length_of, surfaces_by_name, with_bodies_resting
from termbounce.scene.schema import REPEATED_TABLES, Game, Placed, Scene, Table, names_of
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
        for ref, old, new in self._changed(after, (*BODIES, "swarm", "emitter")):
            if old.name and (new is None or new.name != old.name):
                self._follow_name(ref, old.name, new.name if new else None, after)
            if ref.kind == "ball" and new and new.radius != old.radius and not new.formulas:
                self._keep_resting(ref, after)
        if (after.link or after.joint) and after.values == self._before.values:
            self._follow_bodies(with_bodies_resting(document.tables_of(self.draft)))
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
        resting = [
            (Ref(kind, row), body)
            for kind in BODIES
            if self.draft.things[kind] is self._document.draft.things[kind]
            for row, body in enumerate(getattr(self._before, kind))
            if getattr(body, "on", None)
        ]
        if not resting:
            return
        renamed, surfaces = self._new_names(after, ("wall", "arc")), surfaces_by_name(after)
        for ref, body in resting:
            name, changes = renamed.get(body.on, body.on), dict[str, Any]()
            found = name and (surfaces.get(name) or surfaces.get(name.lower()))
            if not found:
                changes = lifting(body)
            elif name != body.on:
                changes = {"on": name}
            elif "along" not in _worked_out(body) and (body.along or 0) > length_of(found[0]):
                changes = {"along": rounded(length_of(found[0]))}
            self.draft = self.draft.changing(ref, changes)

    def _follow_game(self, after: Scene) -> None:
        if after.game == self._before.game != Game():
            game = with_names(after.game, self._new_names(after, KINDS))
            self.draft = self.draft.changing(
                "game", changes_between(after.game, game, after.values)
            )

    def _changed(self, after: Scene, kinds: tuple[str, ...]) -> Iterator[tuple[Ref, Any, Any]]:
        """Each thing that the edit changed, as it was and is. It is None if it was removed."""
        for kind in kinds:
            head, tail = shared_ends(self._document.draft.things[kind], self.draft.things[kind])
            olds, news = getattr(self._before, kind), getattr(after, kind)
            pairs = zip_longest(olds[head : len(olds) - tail], news[head : len(news) - tail])
            for row, (old, new) in enumerate(pairs, start=head):
                if old:
                    yield Ref(kind, row), old, new

    def _follow_name(self, ref: Ref, old: str, new: str | None, after: Scene) -> None:
        """`new` is None if the body is gone."""
        if after.view.select == old and old not in after.ball_names:
            self.draft = self.draft.changing("view", {"select": new or None})
        for kind in ("link", "joint") if ref.kind in BODIES else ():
            rows = [
                row for row, each in enumerate(getattr(after, kind)) if old in balls_named(each)
            ]
            if rows and new == "":
                raise SceneError(f"a body with a {kind} needs a name", keys=(*ref, "name"))
            for each in (Ref(kind, row) for row in reversed(rows)):
                if new is None:
                    self.draft = self.draft.removing(each)
                else:
                    values = renamed_values(
                        REPEATED_TABLES[kind], self.draft.values(each), old, new
                    )
                    self.draft = self.draft.changing(each, values)
            if rows and new is None:
                self.notes.append(f"Its {kind}{'s' * (len(rows) > 1)} went too.")

    def _follow_bodies(self, after: Scene) -> None:
        """The points at which a body is held move with it."""
        olds = {body.name: body for body in self._before.bodies if body.name}
        counts = Counter(body.name for body in after.bodies)
        links, joints = after.link, after.joint
        for body in (body for body in after.bodies if body.name in olds and counts[body.name] == 1):
            if body is not olds[body.name] and (move := move_between(olds[body.name], body)):
                links = tuple(link_following(link, body.name, move) for link in links)
                joints = tuple(joint_following(joint, body, move) for joint in joints)
        for kind, tables in (("link", links), ("joint", joints)):
            for row, (old, new) in enumerate(zip(getattr(after, kind), tables, strict=True)):
                changes = changes_between(old, new, after.values)
                self.draft = self.draft.changing(Ref(kind, row), changes)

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
            if not all(name in now.bodies for name in balls_named(link)):
                continue  # Validation will say so.
            span = LinkShape(link, now).span
            is_moved = not old or old.kind != link.kind or LinkShape(old, was).span != span
            is_slack = link.kind == "string" and span < link.length
            if is_moved and not is_slack and not math.isclose(span, link.length):
                ref = Ref("link", row)
                self.draft = self.draft.changing(ref, {"length": rounded(span)})
                self.notes.append(f"{str(ref).capitalize()} is now {measure(span)} long.")


def _worked_out(table: Table) -> set[str]:
    """The keys that hold an expression."""
    return {key for key, written, _ in table.formulas if written is not None}


def lifting(body: Placed) -> Values:
    """The changes that leave a body where it is, but no longer `on` anything."""
    rotation = rounded(getattr(body, "rotation", 0)) or None
    return {"position": list(pair(body.centre)), "rotation": rotation, "on": None, "along": None}


def with_own_name(draft: Draft, body: Ref) -> tuple[Draft, str]:
    """A draft in which a body has a name that no other has, as a link needs, and that name."""
    entries = (entry for kind in (*BODIES, "swarm", "emitter") for entry in draft.things[kind])
    taken = Counter(entry.values.get("name", "") for entry in entries)
    name = draft.values(body).get("name", "")
    if not name or taken[name] > 1:
        numbered = (f"{name or body.kind}{number}" for number in count(body.row + 1))
        name = next(name for name in numbered if name not in taken)
        draft = draft.changing(body, {"name": name})
    return draft, name
