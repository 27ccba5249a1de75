"""What a test runner's output says of the tests themselves: which failed, and whether any ran."""

import re

_MOST_NAMED = 5
_OPENING_CHARS = 400
_COUNTED = re.compile(r"(?m)\b[1-9]\d{0,8} (?:passed|passing|failed|failing)\b|^ok\s|^--- FAIL|^Ran [1-9]")
_FAILED_TEST = re.compile(
    r"""^(?:FAILED|ERROR)\ (\S+\.py\S*)                           # pytest
      | ^(?=\S+::)(\S++)\ FAILED                                  # pytest -v
      | ^\ {0,16}---\ FAIL:\ (\S+)                                # go
      | ^test\ (\S+)\ \.\.\.\ FAILED                              # cargo
      | ^(?:FAIL|ERROR):\ (\w+)\ \(                               # unittest
      | ^\ {0,8}●\ (?!Console)(.{1,200})$                         # jest
      | ^\ {0,8}FAIL\ {1,8}(\S+\ >\ .{1,200})$                    # vitest
      | ^\ {0,16}not\ ok\ \d+\ (?:-\ )?(.{1,200})$                # TAP
      | ^\ {0,8}✖\ (.{1,200})\ \([\d.]+ms\)$                      # node
      | ^\ \ \d+\)\ (.{1,200}\n(?:\ {5,}.{1,200}\n){0,3}?\ {5,}.{1,200}):$   # mocha
      | ^rspec\ (\S+)                                             # rspec
      | ^Test\ [Cc]ase\ '(.{1,200})'\ failed                      # XCTest
      | ^(\w+\ >\ .{1,200})\ FAILED$                              # gradle
    """,
    re.MULTILINE | re.VERBOSE,
)
_NONE_RAN = re.compile(
    r"(?im)\bRan 0 tests|\bno tests? (?:ran|found|were found|executed|files|to run)|\bcollected 0 items"
    r"|\b0 (?:passed|passing|tests|examples)\b|\b\d{1,9} (?:skipped|deselected)\b|^[#ℹ] (?:pass|tests) 0$"
    r"|Tests run: 0\b|Passed: +0\b|^--- SKIP|\btests are skipped|\b\d{1,9} xfailed\b|\bNo test is available"
    r"|:test (?:NO-SOURCE|SKIPPED)|Nothing to be done for|^make: .{1,80} is up to date"
)
_SOME_RAN = re.compile(
    r"(?m)^(?! *Test (?:Suites|Files)).{0,200}?"
    r"\b[1-9]\d{0,8} (?:passed|passing|failed|failing|errors?|examples?)\b"
    r"|^[#ℹ] (?:pass|fail) [1-9]|Tests run: [1-9]|Passed: +[1-9]|Executed [1-9]|^ *--- (?:PASS|FAIL)|^FAIL"
    r"|^Ran [1-9]"
)
_GO_PACKAGE_RAN = re.compile(r"(?m)^ok\s(?!.*\[no tests to run\])")
_ALL_SKIPPED = re.compile(
    r"Ran (\d+) tests? in \S+\s+OK \(skipped=\1\)|\b(\d+) examples?, 0 failures, \2 pending"
    r"|Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \3\s*\n(?![\s\S]*Tests run)"
    r"|\b(\d+) runs, 0 assertions, 0 failures, 0 errors, \4 skips"
    r"|\A\s*1\.\.\d+(?:\nok \d+ [^#\n]*# (?i:skip)[^\n]*)+\s*\Z"
)
_WRONG_CALL = re.compile(
    r"(?m)No rule to make target \S+\.  Stop|[Mm]issing script: "
    r"|^ERROR: (?:usage: |(?:file or directory )?not found: )"
    r"|^\S*python[\d.]*: No module named|\bcd:.{0,300}(?i:no such file)|^named files must be \.go files"
)


def never_started(output: str) -> bool:
    """The command was wrong, which says nothing of the code."""
    return bool(_WRONG_CALL.search(output[:_OPENING_CHARS])) and not _COUNTED.search(output)


def failed_tests(output: str) -> str:
    """The first few by name, or nothing."""
    found = (" ".join("".join(groups).split()) for groups in _FAILED_TEST.findall(output))
    names = list(dict.fromkeys(found))
    listed = ", ".join(names[:_MOST_NAMED])
    return f"{listed} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else listed


def tested_nothing(output: str) -> bool:
    if _ALL_SKIPPED.search(output):
        return True
    if _SOME_RAN.search(output) or not _NONE_RAN.search(output):  # the usual and quicker one first
        return False
    packages_run = len(_GO_PACKAGE_RAN.findall(output))
    return packages_run == 0 or (packages_run == 1 and "--- SKIP" in output)
