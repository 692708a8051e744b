"""Raising findings so that one cause gives one.

A lost or misplaced event upsets what follows: its block is never opened, its tool input has a
hole. The last such event is remembered, and a fault of order or content that it explains is
not reported.
"""

import math

from inspector.assembly.block import Block
from inspector.rules import Finding, Findings, Rule, Spot
from inspector.rules.rule import Level

# How many events back a disturbance is taken to explain a fault, unless the caller knows better.
_REACH = 2


class Reporter:
    def __init__(self) -> None:
        self.event = 0
        self.findings = Findings()
        self._disturbed = -math.inf

    def report(
        self,
        rule: Rule,
        message: str,
        *,
        event: int | None = None,
        block: Block | None = None,
        spot: Spot | None = None,
        subject: object = None,
        since: int | None = None,
        level: Level | None = None,
    ) -> None:
        """Raise a finding, at the current event by default.

        `since` is the earliest event whose loss would explain it. Findings of one rule are
        counted as one unless their `subject` differs.
        """
        if rule.group in ("order", "content") and rule.level in ("broken", "warning"):
            explained = self.disturbed_since(self.event - _REACH if since is None else since)
            if rule.group == "order" and (level or rule.level) == "broken":
                self.disturb()
            if explained and rule not in self.findings:
                return
        number = block.number if block else None
        at = event or self.event or None
        finding = Finding(rule, message, at, block=number, spot=spot, raised_to=level)
        self.findings.add(finding, subject)

    def disturb(self, ahead: int = 0) -> None:
        """This event, or one just ahead, was lost or out of place, and that has been reported."""
        self._disturbed = max(self._disturbed, self.event + ahead)

    def abandon(self) -> None:
        """The sender has reported an error, after which no grammar binds it."""
        self._disturbed = math.inf

    def disturbed_since(self, event: int) -> bool:
        return self._disturbed >= event
