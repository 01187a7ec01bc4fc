"""What each of a page's frames costs in script, from Chromium's own trace."""

import json
from bisect import bisect
from contextlib import contextmanager
from itertools import groupby

_SCRIPT = {"FunctionCall", "EvaluateScript", "RunMicrotasks", "EventDispatch", "MinorGC", "MajorGC"}


@contextmanager
def script_by_frame(page):
    """Yields a list, which on leaving holds the milliseconds of each frame that ran any script.

    A frame has all that the main thread ran since the frame before: handlers, timers, messages,
    React, drawing on the canvas, any layout that those force, and the collection of garbage. It is
    the thread's processor time, which leaves out its waits for a core.
    """
    browser, frames = page.context.browser, []
    browser.start_tracing(
        page=page,
        categories=["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"],
    )
    yield frames
    events = json.loads(browser.stop_tracing())["traceEvents"]
    [main] = {(each["pid"], each["tid"]) for each in events if each["name"] == "FunctionCall"}
    events = sorted((each for each in events if (each["pid"], each["tid"]) == main), key=_nesting)
    ends = [each["ts"] for each in events if each["name"] == "Commit"]
    scripts = _outermost(each for each in events if each["name"] in _SCRIPT and "dur" in each)
    for _, within in groupby(scripts, lambda each: bisect(ends, each["ts"])):
        frames.append(sum(each.get("tdur", 0) for each in within) / 1000)


def _nesting(event):
    return event["ts"], -event.get("dur", 0)


def _outermost(events):
    end = 0
    for event in events:
        if event["ts"] >= end:
            end = event["ts"] + event["dur"]
            yield event
