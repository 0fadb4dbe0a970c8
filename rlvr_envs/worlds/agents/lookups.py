"""Worlds in which a fact is to be found."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from typing import Any

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_envs.core.tools.schema import Parameter, Tool, tool
from rlvr_envs.worlds.agents.planned import PlannedWorld
from rlvr_envs.worlds.agents.players.lookups import follow_records, query_logs, read_documents
from rlvr_verifiers.agents.lookups import Lookup
from rlvr_verifiers.code.sql import tables_of
from rlvr_verifiers.verdict import Wrong, quoted

_HITS, _WORDS, _ROWS, _STEPS = 10, 30, 40, 5_000_000


class LookupWorld(PlannedWorld[Lookup]):
    """A milestone is reached by asking about each link of the trail in turn."""

    def __init__(self, rules: Lookup) -> None:
        super().__init__(rules)
        self.milestones = [f"hop {number}" for number in range(1, len(rules.trail) + 1)]

    def _note(self, asked: str, shown: str) -> None:
        """Only asking about a link and being shown the next counts, so dumping everything earns nothing."""
        links = [self.data["start"], *self.rules.trail]
        for milestone, known, found in zip(self.milestones, links, links[1:], strict=False):
            if known.casefold() in asked.casefold() and found in shown:
                self.reach(milestone)


class ToolChainWorld(LookupWorld):
    def __init__(self, rules: Lookup) -> None:
        super().__init__(rules)
        self._asked = Counter[str]()

    def generated_tools(self) -> list[Tool]:
        return [
            Tool(name, entry["description"], [Parameter(entry["parameter"], str)], partial(self._get, name))
            for name, entry in self.data["tools"].items()
        ]

    def demonstrate(self, prompt: str) -> ToolPlayer:
        return follow_records(prompt, self.data["start"])

    def _get(self, name: str, /, **arguments: str) -> dict[str, Any]:
        [key], entry = map(str.strip, arguments.values()), self.data["tools"][name]
        if key not in entry["records"]:
            raise Wrong(f"{name} knows no {entry['parameter']} {quoted(key)}.")
        self._asked[f"{name} {key}"] += 1
        if self._asked[f"{name} {key}"] <= entry["outages"].get(key, 0):
            raise Wrong("The service is busy. Try again.")
        self._note(key, json.dumps(entry["records"][key]))
        return dict(entry["records"][key])


class SearchWorld(LookupWorld):
    def __init__(self, rules: Lookup) -> None:
        super().__init__(rules)
        self.max_turns = 4 + 10 * len(rules.trail)
        self._found_by: dict[int, str] = {}

    def demonstrate(self, prompt: str) -> ToolPlayer:
        return read_documents(prompt, self.rules)

    @tool
    def search(self, query: str) -> str:
        """Find documents by keywords. Gives the ten best, with their ids and titles.

        query: Words to look for.
        """
        if not (words := re.findall(r"[^\W_]+", query)[:_WORDS]):
            raise Wrong("The query has no words.")
        # The index takes a few milliseconds to build, and then an episode holds no connection.
        with closing(sqlite3.connect(":memory:")) as index:
            index.execute("CREATE VIRTUAL TABLE documents USING fts5(title, body, tokenize = 'porter')")
            index.executemany("INSERT INTO documents VALUES (?, ?)", self.data["documents"])
            hits = index.execute(
                "SELECT rowid, title FROM documents(?) ORDER BY bm25(documents, 4, 1), rowid LIMIT ?",
                (" OR ".join(f'"{word}"' for word in words), _HITS),
            ).fetchall()
        self._found_by |= {number: " ".join([self._found_by.get(number, ""), *words]) for number, _ in hits}
        return "\n".join(f"{number}: {title}" for number, title in hits) or "No documents match."

    @tool
    def read(self, document_id: int) -> str:
        """Read a document.

        document_id: As search gives it.
        """
        if not 1 <= document_id <= len(self.data["documents"]):
            raise Wrong("There is no document with that id.")
        title, body = self.data["documents"][document_id - 1]
        searched = self._found_by.get(document_id, "").casefold()
        self._note(" ".join(word for word in title.split() if word.casefold() in searched), body)
        return f"{title}\n\n{body}"


class LogInvestigationWorld(LookupWorld):
    def demonstrate(self, prompt: str) -> ToolPlayer:
        return query_logs(prompt, self.rules)

    @tool
    def query(self, sql: str) -> str:
        """Run one SQLite SELECT on the logs. Gives up to 40 rows, without a header.

        sql: The query.
        """
        [rows] = tables_of(sql, [self.data["script"]], (), _STEPS, seconds=2)
        shown = "\n".join(" | ".join("NULL" if cell is None else str(cell) for cell in row) for row in rows[:_ROWS])
        if len(set(re.findall(r"[a-z]+-\d{5}", sql))) == 1:
            self._note(sql, shown)
        return (shown or "No rows.") + f"\n[... {len(rows) - _ROWS:,} rows cut ...]" * (len(rows) > _ROWS)
