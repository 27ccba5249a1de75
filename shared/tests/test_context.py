"""The test context itself: a hook's error must not pass unseen."""

import pytest

from sample_plugin.commands import PLUGIN as SAMPLE
from tests.support.context import Context
from tests.support.terminal import Model


def test_an_error_in_a_hook_fails_the_test(db):
    db.path.write_bytes(b"not a database" * 100)
    ctx = Context(SAMPLE, db)
    ctx.fire("pre_llm_call", session_id="s", turn_id="t", user_message="Fix the build")
    with pytest.raises(pytest.fail.Exception, match="is damaged"):
        ctx.fire("on_session_end", session_id="s", turn_id="t")


def test_an_error_in_the_background_fails_the_test_though_another_is_expected(db):
    ctx = Context(SAMPLE, db, Model(RuntimeError("A surprise")))
    ctx.expect_error("Something else")
    with pytest.raises(pytest.fail.Exception, match="A surprise"):
        ctx.turn("s", "Fix the build")
