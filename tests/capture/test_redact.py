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
        *(("see {}.", prefix + RANDOM) for prefix in ("sbp_", "re_", "ntn_", "lin_api_", "dckr_pat_", "hvs.")),
        ("Cookie: {}\nHost: shop", f"theme=dark; sid={RANDOM}; seen=1"),
        ("Set-Cookie: {}\n", f"session={RANDOM}; Path=/"),
        ("curl -b '{}' shop", f"sid={RANDOM}"),
        *((f"{header} {{}}", RANDOM) for header in ("authorization: token", "AUTHORIZATION: NTLM", "Authorization:")),
        ('{{"Authorization": "basic {}"}}', "YW5hOnNlc2FtZQ=="),
        ("AWS Secret Access Key [None]: {}", f"wJal/{RANDOM}"),
        ("https://b.example.com/a?X-Amz-Expires=60&X-Amz-Signature={}", "9fceb02d0ae598e95dc970b7"),
        ("https://b.example.com/a?sp=r&sig={}&se=1", RANDOM + "%3D"),
        ("    client-key-data: {}\n", RANDOM + "=="),
        ('{{"auths": {{"hub": {{"auth": "{}"}}}}}}', "YW5hOnNlc2FtZTEyMw=="),
        *(("DB_PASSWORD={}\nPORT=80", value) for value in ("%9xk!Qp", "(k9x!Qp", "~k9xQp", "{k9x!Qp}", "a\"b'c9")),
        ("export DB_PASSWORD={} # staging", "correct horse battery"),
        ("JWT_SECRET={}\r\nPORT=80", "open sesame now"),
        ("REDIS_PW={}", "sesame"),
        ("PGPASSWORD={} psql shop", "sesame"),
        ('os.environ["DB_PASSWORD"] = "{}"', "sesame"),
        ('password: str = "{}"', "sesame"),
        ("define('DB_PASSWORD', '{}');", "sesame"),
        ("<password>{}</password>", "open sesame"),
        ("- name: DB_PASSWORD\n  value: {}", "sesame"),
        ("CREATE USER app IDENTIFIED BY '{}';", "open sesame"),
        ("ALTER ROLE app WITH PASSWORD '{}';", "sesame"),
        ("sshpass -p {} ssh shop", "sesame"),
        ("redis-cli -h cache -a '{}' ping", "sesame"),
        ("app:{}@tcp(db)/shop", "ses@me"),
        ("The password for the staging DB is {}, try it", "Gato2024"),
        ("my password is {}.", "swordfish"),
        ("la contraseña del servidor es {} por ahora", "Gato2024!"),
        *((form, "Gato2024!") for form in ("| password | {} |", 'db.setPassword("{}")', "the wifi password's {}")),
        ('process.env.JWT_SECRET || "{}"', RANDOM),
        ('smtp.login("ana@example.com", "{}")', "sesame"),
        ("la contraseña nueva será {}", "Gato2024"),
        ("here is the api - {}", RANDOM),
        ("API key:\n{}\nthanks", RANDOM),
        ("the token for the İzmir shop is {}", RANDOM),
        ("Use Vue. {} Drop React.", "<private>my <PRIVATE>salary</private>\nis low</private>"),
        ("Use Vue. {}", "<private>never closed"),
        ("Use Vue.\n{}", "<private>never closed"),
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
        "color token: primary-500",
        "PRIMARY_KEY=customer_id",
        "The password is SHA-256 hashed",
        "The password is encrypted.",
        "la contraseña es SHA-256",
        "Password: required",
        "La clave: PostgreSQL16",
        "connect(password=pw)",
        "DB_PASSWORD=${DB_PASSWORD}\nSECRET_FILE=/run/secrets/db\nTOKEN={{ token }}\nPASSWORD=%PASSWORD%",
        "Authorization: Bearer $TOKEN, re_initialize_the_connection_pool, Cookie: name=value",
        "Wrap it in `<private>` and `</private>`. The log says: user <private> signed in",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_a_key_is_found_in_any_surroundings(before, after):
    assert RANDOM not in redact(f"{before} ghp_{RANDOM} {after}")


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["password", "TOKEN", "=", ": ", " is ", '"', "\n", " ", "<private>", ">", "</", RANDOM]))
)
def test_a_second_pass_finds_no_secret_that_the_first_left(pieces):
    once = redact("".join(pieces))
    assert redact(once).count(RANDOM) == once.count(RANDOM)
