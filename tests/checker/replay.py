"""Folds a log into the checker's workbook, and holds each entry to the room's promises."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from tests.checker.book import BLANK, NOW, RESHAPING, Book, Cell, Sight, is_formula, same
from tests.checker.history import Violation
from tests.checker.intent import misreadings, writes_of
from tests.checker.locks import Locks
from tests.checker.proposals import Pending

_SERVER = 0
_NAME = re.compile(r"(?<![\w.#])(?!(?:TRUE|FALSE)\b)[A-Za-z_][\w.]*(?![\w.(])", re.IGNORECASE)
_TEXT = re.compile(r'"[^"]*"|#[A-Z/0]+[!?]?')


class _Asked(NamedTuple):
    """How an operation came about. Without a recorded command, its writer saw all."""

    kind: Any = None
    sight: Sight = NOW
    undoes: Any = ()


class Replay:
    def __init__(self, log, commands, violations):
        """`commands` holds, by participant's name and op_id, each body that was sent."""
        self.book, self.names = Book(), {_SERVER: "Sheetroom"}
        self._heads, self._commands, self._violations = set(log["heads"]), commands, violations
        self._roles, self._removed, self._review = {_SERVER: "server"}, set(), True
        self._locks, self._runs, self._blocks = Locks(self.book), {}, {}
        self._key = None
        self._proposals = defaultdict(Pending)
        self._lines_of, self._line_at = {}, {}
        """The first command of a line of `after`s: by command, and by version."""
        self._firsts = {}
        """By version and cell, where the content that was then written was first entered."""
        self._buried = {}
        """The last version of each cell that was deleted with its line or sheet."""

    def take(self, entry):
        self._version, self._at, self._by, op_id, _, event = entry
        earlier, self._key = self._key, (self.names.get(self._by), op_id)
        bodies = self._commands.get(self._key, ())
        self._line_at[self._version] = self._line(self._key)
        if bodies and self._key != earlier:  # A command's first entry may demote its own sender.
            self._admit(bodies)
        if self._is_agent(self._by) and event["type"] in ("review_set", "proposal_rejected"):
            self._fail("review", f"an agent caused {event['type']}")
        match event["type"]:
            case "participant_joined":
                self.names[event["id"]], self._roles[event["id"]] = event["name"], event["role"]
                self._removed.discard(event["id"])
            case "participant_removed":
                self._removed.add(event["id"])
            case "role_set":
                self._roles[event["id"]] = event["role"]
            case "review_set":
                self._review = event["on"]
            case "run_requested":
                self._runs[event["run"]] = self._version
            case "lock_taken":
                self._lock(event, bodies)
            case "lock_released":
                holder = self._locks.release(event["lock"])
                unlocks = any(body["type"] == "unlock" for body in bodies)
                if unlocks and holder and holder[0] != self._by and self._roles[self._by] != "host":
                    self._fail("lock", "it released another's lock, and is not a host")
            case "proposal_made":
                self._propose(event, bodies)
            case "proposal_narrowed":
                if not self._proposals[event["proposal"]].narrow(event["plan"]):
                    self._fail("review", "what it left pending had not been proposed")
            case "proposal_rejected" | "proposal_withdrawn" if not event.get("cells"):
                self._proposals.pop(event["proposal"], None)
            case "edit_applied" if event.get("proposal"):
                self._approve(event, bodies)
            case "edit_applied":
                self._edit(event["plan"], bodies)

    def _fail(self, rule, message):
        who, op_id = self._key
        told = f"version {self._version} ({who}'s {op_id}): {message}"
        self._violations.append(Violation(rule, told))

    def _is_agent(self, participant):
        return self._roles.get(participant) == "agent"

    def _admit(self, bodies):
        if self._by in self._removed or self._roles[self._by] == "viewer":
            self._fail("access", "a viewer, or someone who was removed, changed the room")
        if all(body.get("history") and body["history"] not in self._heads for body in bodies):
            self._fail("history", "it was written against a log that this one does not continue")

    def _line(self, key):
        trail = {}
        while key not in self._lines_of and key not in trail:
            trail[key] = None
            afters = [body["after"] for body in self._commands.get(key, ()) if body.get("after")]
            if not afters:
                break
            key = key[0], afters[0]
        first = self._lines_of.get(key, key)
        self._lines_of.update(dict.fromkeys(trail, first))
        return first

    def _sight(self, command):
        line, now = self._line_at[self._version], self._version
        if not command.get("after"):
            return Sight(command.get("as_of", 0))
        return Sight(command.get("as_of", 0), lambda at: at < now and self._line_at.get(at) == line)

    def _read(self, bodies, plan, book):
        """Of the bodies that were sent under one op_id, any may have come first."""
        if plan["author"] != self._by:
            self._fail("intent", f"it is put down to {self.names.get(plan['author'])}")
        found = []
        for body in bodies:
            sight = self._sight(body)
            if not (found := list(misreadings(body, plan, book.seen(sight), sight))):
                return _Asked(body["type"], sight, plan.get("reversal", (None, ()))[1])
        for rule, message in found:
            self._fail(rule, message)
        return _Asked()

    def _lock(self, event, bodies):
        area = event["area"]
        if met := self._locks.take(self._version, area, (self._by, event.get("run")), self._at):
            self._fail("lock", f"it overlaps the lock that was taken at {met[0]}")
        meant = [self.book.seen(self._sight(b)).area(b["range"]) for b in bodies if "range" in b]
        if meant and area not in meant:
            self._fail("intent", f"it meant to lock {meant[0]}, and locked {area}")

    def _propose(self, event, bodies):
        plan, pending = event["plan"], self._proposals[event["proposal"]]
        pending.extend(plan, self._read(bodies, plan, self.book.supposing(pending.operations)))

    def _approve(self, event, bodies):
        plan, id_, in_part = event["plan"], event["proposal"], event.get("in_part")
        pending = self._proposals[id_]
        if self._is_agent(self._by):
            self._fail("review", "an agent approved a proposal")
        if not pending.is_approved_by(plan, in_part):
            self._fail("review", f"it is not what was pending as {id_}")
        every = [each for body in bodies for each in body.get("proposals", [body])]
        choices = [each for each in every if each.get("proposal") == id_]
        if bodies and not choices:
            self._fail("review", f"it applied {id_}, which its sender did not approve")
        if choices and (part := choices[0].get("part")):
            whole = pending.before_narrowing if in_part else pending.operations
            layout = self.book.supposing(whole).seen(Sight(part["as_of"]))
            written = {where for where, *_ in writes_of(plan["operations"])}
            if written != set(map(layout.cell, part["cells"])):
                self._fail("review", f"{part['cells']} were approved, and it wrote {written}")
        if not in_part:
            del self._proposals[id_]
        operations = [(op, pending.asked(op) or _Asked()) for op in plan["operations"]]
        self._apply(plan, operations, approved=True)

    def _edit(self, plan, bodies):
        asked = self._read(bodies, plan, self.book)
        wanted = bodies and all(body.get("propose") for body in bodies)
        if self._is_agent(plan["author"]) and (self._review or wanted):
            self._fail("review", "an agent's change was applied, and no person had approved it")
        self._apply(plan, [(op, asked) for op in plan["operations"]], approved=False)
        for op in plan["operations"]:
            if op["op"] == "write":
                self._locks.renew(op, (plan["author"], plan.get("run")), self._at)

    def _apply(self, plan, operations, approved):
        """All is judged by what stood before the entry, as a proposal may write a cell twice."""
        book, writer = self.book, (plan["author"], plan.get("run"))
        own = (writer, (self._by, None)) if approved else (writer,)
        written = list(writes_of(plan["operations"]))
        before = {where: book.cell(where) for where, *_ in written}
        absent = {where for where in before if not book.now.position(where)}
        for where, _, content, origin in written:
            self._carried(where, content, origin)
        for op, asked in operations:
            for id_ in self._locks.broken_by(op, own, self._at):
                self._fail("lock", f"its {op['op']} went through the lock that was taken at {id_}")
            if op["op"] == "write":
                for where, base, content, origin in writes_of([op]):
                    old = before[where]
                    if where in absent:
                        if base not in (0, self._buried.get(where)):
                            self._fail("base", f"{where} came back, naming the version {base}")
                    elif base != old.version:
                        self._fail("base", f"{where} names {base}, and replaced {old.version}")
                    self._knowingly(asked, where, old, origin)
                    self._guard(plan, approved, where, old, content)
                    self._write(plan, where, content, origin)
            elif op["op"] in ("delete", "drop_sheet"):
                for where in book.doomed_by(op):
                    old = before.get(where) or book.cell(where)
                    self._removes_knowingly(asked, where, old)
                    self._guard(plan, approved, where, old, None)
                    self._buried[where] = old.version
                    book.remove(where)
            if op["op"] in RESHAPING:
                book.reshape(op, self._version)
        self._locks.end_deleted()
        self._write_blocks(plan, approved)

    def _write(self, plan, where, content, origin):
        if not self.book.now.position(where):
            self._fail("intent", f"it wrote {where}, which is deleted")
            return
        author, first = plan["author"], (where, self._version)
        if origin:
            author, first = origin[3], (tuple(origin[1]), origin[2])
        by_person = self._by != _SERVER and not self._is_agent(self._by)
        self.book.put(where, Cell(content, self._version, by_person, author, first))
        self._firsts[self._version, where] = first

    def _carried(self, where, content, origin):
        if origin and origin[0] == "moved":
            source, version = origin[4]
            held = self.book.cell(source)
            kept = is_formula(content) if is_formula(held.content) else same(held.content, content)
            if not kept or (held.version, held.author) != (version, origin[3]):
                self._fail("base", f"what moved to {where} is not what {source} held")

    def _knowingly(self, asked, where, old, origin):
        """For the commands that name no base versions."""
        follows = origin and origin[0] == "moved" and tuple(origin[4][0]) == where
        if asked.kind in ("move", "sort", "replace", "restore"):
            if not (follows or asked.sight.sees(old.version)):
                self._fail("base", f"it replaced {where} of {old.version}, which it had not seen")
        elif asked.kind == "undo" and old.version and not self._is_undone(asked, where, old):
            self._fail("base", f"an undo replaced {where} of {old.version}, a later write")

    def _is_undone(self, asked, where, old):
        return old.first in [self._firsts.get((at, where)) for at in asked.undoes]

    def _removes_knowingly(self, asked, where, old):
        if asked.kind == "undo":
            if self.book.cell(where).content is not None and not self._is_undone(asked, where, old):
                self._fail("base", f"an undo deleted {where}, which someone had filled")
        elif not asked.sight.sees(old.version):
            self._fail("base", f"it deleted {where} of {old.version}, which it had not seen")

    def _guard(self, plan, approved, where, old, new):
        if old is BLANK or not self._is_agent(plan["author"]):
            return
        changes_a_formula = is_formula(old.content) and new != old.content
        if changes_a_formula and not _refers(new):
            self._fail("formula", f"an agent turned the formula in {where} into {new!r}")
        elif not approved and (changes_a_formula or self._is_a_colleagues(plan, old)):
            self._fail("colleague", f"an agent replaced {where} of {old.version}, unreviewed")

    def _is_a_colleagues(self, plan, old):
        return old.by_person and old.version > self._runs.get(plan.get("run"), 0)

    def _write_blocks(self, plan, approved):
        blocks = plan.get("blocks", ())
        for id_, base, *_ in blocks:
            old = self._blocks.get(id_, BLANK)
            if base != old.version:
                self._fail("base", f"block {id_} names {base}, and replaced {old.version}")
            self._guard(plan, approved, f"block {id_}", old, None)
        for id_, *_ in blocks:
            self._blocks[id_] = Cell(None, self._version, not self._is_agent(self._by))


def _refers(content):
    """Whether it is a formula that reads a cell, a name or a table."""
    parts = content["parts"] if is_formula(content) else ()
    return any(not isinstance(part, str) or _NAME.search(_TEXT.sub("", part)) for part in parts)
