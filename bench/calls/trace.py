"""Run the tests of the project in the working folder, and write the calls between its functions to a file, as JSON."""
import inspect
import json
import os
import sys
from types import CodeType, FrameType

import pytest

root = os.getcwd()
sys.path[:0] = [os.path.join(root, "src"), root]
pairs: set[tuple[CodeType, CodeType]] = set()


def record(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_code.co_filename.startswith(root) and frame.f_back:
        pairs.add((frame.f_back.f_code, frame.f_code))


def is_own_function(code: CodeType) -> bool:
    parts = os.path.relpath(code.co_filename, root).split(os.sep)
    is_test = any(part.startswith(("test", "conftest")) for part in parts[:1] + parts[-2:-1]) or parts[-1].startswith("test_")
    return code.co_filename.startswith(root) and not is_test and bool(code.co_flags & inspect.CO_OPTIMIZED)


def function(code: CodeType, name: str) -> dict[str, object]:
    return dict(path=os.path.relpath(code.co_filename, root), name=name, line=code.co_firstlineno)


sys.setprofile(record)
pytest.main(["-q", "-p", "no:cacheprovider", "-W", "ignore"])
sys.setprofile(None)

# A generator's frame is entered by whoever loops over it, so the trace does not show who called it.
resumed = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
calls = []
for caller, callee in pairs:
    outer = caller.co_qualname.split(".<locals>")[0]
    is_inside = caller.co_filename == callee.co_filename and callee.co_qualname.split(".<locals>")[0] == outer
    if is_own_function(caller) and is_own_function(callee) and not is_inside and not callee.co_flags & resumed and "<" not in outer + callee.co_name:
        calls.append({"from": function(caller, outer), "to": function(callee, callee.co_qualname)})
with open(sys.argv[1], "w") as log:
    json.dump(calls, log)
