import random
import string

import pytest

from hermes_common.base.redact import MASK, has_private_key, redact, scrub
from tests.support.secrets import made_up, private_key

HEX = "0123456789abcdef"
SHAPES = [
    ("push with gho" + "_{}", 36),
    ("glpat" + "-{} is it", 20),
    ("xoxp" + "-{}", 40),
    ("rk_test" + "_{}", 24),
    ("key=sk-ant" + "-{}", 40),
    ("用这个hf" + "_{}下载", 34),
    ("https://api.telegram.org/bot123456789:A" + "A{}/getMe", 33),
    ("https://discordapp.com/api/web" + "hooks/1/{}", 60),
    ("mongodb+srv://admin:{}@db.example.com/app", 12),
    ("amqp://:{}@queue.example.com", 12),
    ("https://example.com/cb?state=1&refresh_token={}&x=1", 30),
    ("https://example.com/file?sig={}", 40),
    ("curl -H 'authorization: token {}'", 30),
    ("curl -s -u admin:{} https://example.com", 12),
    ("mysql -u root -p{} shop", 12),
    ("Cookie: session={}", 32),
    ("X-Api-Key: {}", 24),
    ("my wifi password is {}.", 10),
    ("the password for root is {}", 10),
    ("change the passphrase to {}", 14),
    ("数据库密码是{}，别外传", 12),
    ("パスワードは{}です", 12),
    ("export WIDGETCO_TOKEN='{}'", 28),
    ("STRIPE_KEY={}", 28),
    ('{{\\"client_secret\\": \\"{}\\"}}', 24),
    ("**Password:** {}", 12),
    ("tool --api-key={}", 24),
    ("tool --password {} --host db", 12),
    ("Server=db;User Id=sa;Password={};", 12),
    ("API_KEY_PROD={}", 24),
    ("os.environ['API_KEY'] = '{}'", 24),
    ("api_key: str = '{}'", 24),
    ("stripeKey: '{}'", 24),
    ("password for admin: {}", 12),
    ("Contraseña del portal: {}", 12),
    ("Clave de acceso: {}", 9),
    ("Password:\n{}", 24),
    ("密码设为{}", 12),
    ("数据库密码{}", 24),
    ("postgres://app:x/{}@db/app", 12),
    ("https://{}@example.com/a/b", 40),
    ("docker login -u me -p {}", 12),
    ("redis-cli -a {}", 12),
    ("<password>{}</password>", 24),
    ("- name: DB_PASSWORD\n  value: {}", 12),
    ("CREATE USER app IDENTIFIED BY '{}'", 12),
    ("password: 'ab\"{}'", 12),
    ("User name,Access key ID,Secret access key\r\nops,none,{}", 40),
    ("name,url,username,password\nbank,https://a.test,me,{}", 12),
    ("| Service | User | Password |\n|---|---|---|\n| db | app | `{}` |", 12),
    ("| API key | {} |", 24),
    ("user\ttoken\nbot\t{}", 24),
    ('{{"auths": {{"r.test": {{"auth": "{}"}}}}}}', 24),
    ("machine a.test\n  login me\n  password {}", 12),
    ("db.test:5432:shop:app:{}", 12),
    ("me:$apr1$ab$" + "{}", 22),
    ("    client-key-data: {}", 60),
    ("kind: Secret\nmetadata:\n  name: db\ndata:\n  url: {}", 20),
    ("define('DB_PASSWORD', '{}');", 12),
    ('props.put("api.token", "{}");', 24),
    ('user.setPassword("{}")', 12),
    ("requests.get(url, auth=('me', '{}'))", 12),
    ('<add key="ClearTextPassword" value="{}" />', 12),
    ("<key>password</key>\n<string>{}</string>", 12),
    ('{{"name": "DB_PASSWORD", "value": "{}"}}', 12),
    ("Password:\n{}", 8),
    ("**Password:**\n\n{}", 10),
    ("password - {}", 12),
    ("here is my key: {}", 32),
    ("our mistral key is {}", 32),
    ("mein Passwort ist {}", 12),
    ("a senha do wifi é {}", 12),
    ("пароль от базы: {}", 12),
    ("psk={}", 12),
    ("dp" + ".pt.{}", 43),
    ("pul" + "-{}", 40),
    ("sq0" + "csp-{}", 43),
]
HARMLESS = [
    "fixed in 9f2c4e1ab07d45c38e6f1a2b3c4d5e6f70819a2b",
    "max_token=2048 and total_tokens: 123456789",
    "token = lexer.next_token()",
    "secret = settings.SECRET_KEY",
    "password = getpass()",
    "secret = vault.entries['db']",
    "login(password=password)",
    "def login(user: str, password: str) -> None:",
    "DB_PASSWORD=$DB_PASSWORD",
    "api_key: ${{ secrets.API_KEY }}",
    "token: <your token here>",
    "The password is required for this step",
    "Forgot password: fixed yesterday",
    "Add bearer authorization to the client",
    "the task-runner and risk-assessment-report",
    "https://example.com:8443/a@b",
    "git@github.com:owner/repo.git",
    "TOKEN_FILE=/etc/app/token.txt",
    "PWD=/home/me/project",
    "the token limit is 128000",
    "import hf_hub_download",
    "忘记密码是很常见的问题",
    "Save credentials to config/credentials.yml",
    "send the token to https://api.example.com/v1/auth",
    "the token is base64-encoded and the password is SHA-256 hashed",
    "PRIMARY_KEY=user_id",
    "tests/test_auth::test_login_flow",
    "fn validate(token: &AuthToken)",
    "credentials: 'same-origin'",
    "the --password flag is ignored",
    "Tests that pass: everything",
    "fields = ['username', 'password', 'email']",
    "The password is only used when they sign in",
    "A seed phrase is what the wallet shows you once, and then never again after that day",
    "the key is consistency",
    "export OPENROUTER_API_KEY=sk-or-...",
    "--- PASS: TestUpload2Files (0.01s)",
    "each row is identified by model and year",
    "| Password | Must have twelve characters |",
    "form.get('password', '')",
    "Password:\nChoose a long one.",
    "see ico-arrow-left-outline-large and api_org_membership_invitations",
    "order 4000 1234 5678 9011, in 2023 2024 2025 2026 2027",
    "src/app.py:1042:in:load:failed",
]


def leaks(secret, text):
    return any(secret[i : i + 8] in text for i in range(len(secret) - 7))


@pytest.mark.parametrize(("shape", "length"), SHAPES)
def test_each_shape_is_masked_wherever_it_stands(shape, length):
    rng = random.Random(shape)
    for _ in range(40):
        secret = made_up(length, rng)
        before, after = (" ".join(rng.sample(HARMLESS, 2)) for _ in range(2))
        text, count = redact(f"{before}\n{shape.format(secret)}\n{after}")
        assert not leaks(secret, text) and count == 1
        assert text.startswith(before) and text.endswith(after)
        assert redact(text) == (text, 0)


@pytest.mark.parametrize("text", HARMLESS)
def test_look_alikes_stay_whole(text):
    assert scrub(text) == text


def test_a_password_of_symbols_or_one_plain_word_goes():
    rng = random.Random(1)
    for _ in range(200):
        secret = "x9" + "".join(rng.choices(string.ascii_letters + string.digits + "!#%&*+@^", k=14))
        assert scrub(f"SMTP_PASSWORD={secret}") == f"SMTP_PASSWORD={MASK}"
    assert scrub("db:\n  password: " + "swordfish\n") == f"db:\n  password: {MASK}\n"


def test_secrets_made_of_words_or_groups_go():
    rng = random.Random(3)
    for _ in range(50):
        groups = " ".join("".join(rng.choices(string.ascii_lowercase, k=4)) for _ in range(4))
        assert scrub(f"my Gmail app password is {groups}.") == f"my Gmail app password is {MASK}."
    words = ["gravel", "oak", "siren", "museum", "velvet", "orbit", "canyon", "toast"] * 3
    assert scrub(f"My seed phrase: {' '.join(words[:12])}.") == f"My seed phrase: {MASK}."
    numbered = "\n".join(f"{number}. {word}" for number, word in enumerate(words, 1))
    assert scrub(f"Recovery words:\n{numbered}") == f"Recovery words:\n{MASK}"


def test_h9_an_unknown_vendor_is_masked_beside_a_commit_hash():
    commit = made_up(40, alphabet=HEX)
    assert scrub(f"ACME_SERVICE_TOKEN={made_up()} at {commit}") == f"ACME_SERVICE_TOKEN={MASK} at {commit}"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", " "])
@pytest.mark.parametrize("whole", [True, False])
def test_a_private_key_goes_even_when_cut_off(newline, whole):
    key = private_key(whole=whole).replace("\n", newline)
    assert has_private_key(key)
    assert scrub(f"Use this: {key}\nThanks, bye") == f"Use this: {MASK}\nThanks, bye"


def test_seeded_noise_never_raises_and_only_ever_masks():
    rng = random.Random(2)
    pieces = [
        "token",
        "password",
        "=",
        ":",
        " ",
        '"',
        "://",
        "@",
        "sk-",
        "eyJ",
        ".",
        "\n",
        "a1",
        "\\",
        "密码",
        "--",
    ]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 25)))
        position = 0
        for kept in scrub(text).split(MASK):
            position = text.index(kept, position) + len(kept)


@pytest.mark.parametrize(("label", "gap"), [("Pay with ", " "), ("", "-"), ("Tarjeta: ", "")])
def test_a_card_number_is_masked(label, gap):
    number = gap.join(["4111", *["1111"] * 3])
    assert scrub(f"{label}{number}, until May") == f"{label}{MASK}, until May"


def test_a_password_that_a_title_cut_short_is_masked():
    assert scrub("訂房密碼：Kyot…") == f"訂房密碼：{MASK}…"
