import pytest

from session_continuity.commands import PLUGIN
from tests.support.context import Context
from tests.support.history import shell, tool
from tests.support.secrets import token

LOOKS = """gh run list
gh pr view 12
gh -R a/b pr checks
gh api repos/a/b/pulls
glab ci status
git fetch origin
git -C app log HEAD..origin/main
git branch -r
aws --region eu-west-1 ec2 describe-instances
gcloud run services list
az vm show -n web
kubectl -n shop rollout status deploy/web
helm list
terraform plan
docker compose ps
systemctl is-active nginx
rabbitmqctl list_queues
kafka-topics --list
squeue -u me
redis-cli llen jobs
psql -c 'select count(*) from orders'
./deploy.sh status"""
OTHERS = """gh pr create --title list
gh pr merge 12
gh run rerun 5
gh api repos/a/b/issues -f title=x
git status
git log -3
git push origin main
git branch fix origin/main
kubectl delete pod logs-1
aws s3 cp a s3://b
terraform apply plan
docker run alpine ls
psql -c 'delete from orders where id in (select 1)'
psql -f migrate.sql
redis-cli flushall
curl -X POST https://shop.example/pay
curl -d a=1 https://shop.example/pay
cat status"""


@pytest.fixture
def note_after(db, clock):
    def note_after(*work):
        ctx = Context(PLUGIN, db)
        ctx.turn("s", "Start", *work)
        clock.advance(hours=3)
        return ctx.turn("s", "Back")

    return note_after


def test_c19_both_looks_are_named(note_after):
    note = note_after(shell("gh run list"), shell("gh pr view"))
    assert "“gh run list” at 09:00 (3 h earlier)" in note and "“gh pr view” at 09:00" in note


@pytest.mark.parametrize("line", LOOKS.splitlines())
def test_a_look_at_what_changes_by_itself_goes_stale(note_after, line):
    assert f"check again: “{line}”" in note_after(shell(line))


@pytest.mark.parametrize("line", OTHERS.splitlines())
def test_an_action_or_a_local_look_is_not_asked_for_again(note_after, line):
    assert "Stale" not in note_after(shell(line))


@pytest.mark.parametrize(
    ("name", "arguments", "stale"),
    [
        ("mcp_github_list_pull_requests", {}, True),
        ("mcp__jira__getIssue", {"key": "A-1"}, True),
        ("mcp_blog_get_post", {}, True),
        ("ha_get_state", {}, True),
        ("cronjob", {"action": "list"}, True),
        ("mcp_trello_create_list", {}, False),
        ("search_files", {"pattern": "x"}, False),
    ],
)
def test_a_remote_tools_look_goes_stale(note_after, name, arguments, stale):
    assert (f"“{name}”" in note_after(tool(name, arguments))) is stale


def test_c4_an_old_check_of_a_live_thing_is_named_with_its_age(ctx, clock):
    secret = token()
    ctx.turn(
        "s", "Start", shell("lsof -i :3000"), shell(f"curl https://x.example/?token={secret}"), shell("ls")
    )
    clock.advance(hours=9)
    note = ctx.turn("s", "Carry on")
    assert "check again" in note and "“lsof -i :3000” at 09:00 (9 h earlier)" in note
    assert secret[:12] not in note and "“ls”" not in note


@pytest.mark.parametrize(
    ("work", "named"),
    [
        (tool("process", {"action": "poll"}), "background process status"),
        (tool("web_search", {"query": "rail strike"}), "search rail strike"),
        (tool("web_extract", {"urls": ["https://news.example/a"]}), "https://news.example/a"),
        (tool("terminal", {"command": "cd app && ./serve", "background": True}), "./serve"),
        (shell("ps aux | grep nginx"), "ps aux | grep nginx"),
        (shell("systemctl status nginx", code=3), "systemctl status nginx"),
        (shell("npm run dev"), "npm run dev"),
    ],
)
def test_each_kind_of_look_at_a_live_thing_goes_stale(ctx, clock, work, named):
    ctx.turn("s", "Start", work)
    clock.advance(hours=2)
    assert f"Stale, so check again: “{named}” at 09:00 (2 h earlier)." in ctx.turn("s", "Back")


def test_a_refused_look_or_a_mention_of_one_does_not_go_stale(ctx, clock):
    refused = tool("terminal", {"command": "ps aux"}, {"error": "Not allowed"})
    ctx.turn("s", "Start", refused, shell("echo npm run dev"), shell("docker build ."))
    clock.advance(hours=2)
    note = ctx.turn("s", "Back")
    assert "2 h earlier" in note
    assert "Stale" not in note
