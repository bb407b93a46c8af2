import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.language.redaction import MARK, redact

RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY_BLOCK = "-----{} RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *(("use {} here", prefix + RANDOM) for prefix in ("sk-", "sk-ant-api03-", "sk-proj-", "ghp_", "hf_", "AIza")),
        *(("({})", prefix + RANDOM) for prefix in ("xoxb-", "glpat-", "sk_live_", "github_pat_", "npm_")),
        ("id {}.", "AKIA" + RANDOM[:16].upper()),
        ("cookie {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("key:\n{}\nthanks", f"{KEY_BLOCK.format('BEGIN')}\n{RANDOM}\nab==\n{KEY_BLOCK.format('END')}"),
        ("{}\nit was cut short", f"{KEY_BLOCK.format('BEGIN')}\n{RANDOM}\n{RANDOM}"),
        ("postgres://app:{}@db:5432/shop", "p@ss:w0rd"),
        ("redis://:{}@cache", "sesame"),
        ("Authorization: Bearer {}", RANDOM),
        ("curl -u ana:{} localhost", "sesame"),
        ("DB_PASSWORD={} ./run", "sesame"),
        ("password: {}\nport: 80", "sesame"),
        ('password = "{}"', "open sesame"),
        ('"api_key": "{}",', RANDOM),
        ("aws_secret_access_key = {}", RANDOM + "/+x"),
        ("Server=db;Pwd={};Port=1", "sesame"),
        ("https://example.com/?token={}&page=2", RANDOM),
        ("La contraseña es {}.", "Gato2024!"),
        ("mysql -u root -p{} shop", "sesame"),
        ("SECRET_KEY_BASE={}", RANDOM),
        ("AWS_SECRET_ACCESS_KEY={}", "/+" + RANDOM),
        ("password={}", "correct_horse"),
        ("password: {}", "$ecret123"),
        ("https://{}@example.com/shop.git", RANDOM),
        ("?key={}", RANDOM),
        ("mysql --password {}", "hunter22"),
    ],
)
def test_only_the_secret_is_replaced(template, secret):
    assert redact(template.format(secret)) == template.format(MARK)
    assert redact(template.format(MARK)) == template.format(MARK)


@pytest.mark.parametrize(
    "text",
    [
        "revert 9fceb02d0ae598e95dc970b74767f19372d61af8, request 123e4567-e89b-12d3-a456-426614174000",
        "def login(password: str, token: Token): token = read_token(); max_tokens=40960000",
        'API_KEY=$API_KEY password=os.environ["PASS"] secret: <your secret> api_key="your-key-here"',
        "PASSWORD_MIN_LENGTH=12 connect(password=db_password) cache key: 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "The password is wrong. Password: must be long. La clave es usar Postgres.",
        "the task-management-dashboard-component and sk-learn-is-not-a-package-name",
        "http://localhost:8080/users/@ana and git@example.com:shop/api.git",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_a_key_is_found_in_any_surroundings(before, after):
    assert RANDOM not in redact(f"{before} ghp_{RANDOM} {after}")
