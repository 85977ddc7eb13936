import base64
import json
import string
import subprocess
import sys
import sysconfig
import textwrap
import tracemalloc
from pathlib import Path

import pytest

from ccsetup.engine.secrets.detectors import prefilter
from ccsetup.engine.secrets.masking import mask
from support import noise, secret

HEX = string.digits + "abcdef"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def hidden(text):
    """What the finders would take out of `text`."""
    spans = [*prefilter.by_format(text), *prefilter.by_context(text)]
    covered = {at for start, end, _ in spans for at in range(start, end)}
    return "".join(text[at] for at in sorted(covered))


@pytest.mark.parametrize(
    "frame",
    [
        "machine example.org login app password {}",
        "machine example.org\n  login app\n  password {}\n",
        "     1\tmachine example.org\n     2\tlogin app\n     3\tpassword {}\n",
        "db.internal:5432:shop:app:{}",
        "localhost:15432:shop:app:{}",
        "db.example.com:25060:shop:app:{}",
        "*:*:*:app:{}\r\n",
        "Cookie: theme=dark; sessionid={}; lang=en",
        "< set-cookie: sid={}; Path=/; HttpOnly",
        "example.org\tFALSE\t/\tTRUE\t0\tsession\t{}",
        "openssl enc -aes-256-cbc -pass pass:{} -in a",
        "mysql -u root -p{} shop",
        "docker login -u app -p {} localhost",
        "sshpass -p '{}' ssh host",
        "keytool -list -storepass {}",
        "redis-cli -h cache -a {} ping",
        "CREATE ROLE app WITH LOGIN PASSWORD '{}';",
        "CREATE USER app IDENTIFIED BY '{}';",
        "CREATE USER app IDENTIFIED BY {} DEFAULT TABLESPACE users;",
        "alter user app identified by {};",
        "GRANT CONNECT TO app IDENTIFIED BY {} WITH ADMIN OPTION;",
        "CREATE USER app IDENTIFIED BY {} -- until Monday",
        "CREATE USER app IDENTIFIED BY PASSWORD {};",
        'sqlplus -s / <<< "ALTER USER app IDENTIFIED BY {}"',
        'smtp.login("app", "{}")',
        'source.setPassword("{}");',
        '<password encrypted="no">{}</password>',
        "app:{}@tcp(db:3306)/shop",
        'var password string = "{}"',
        'char password[] = "{}";',
        "const pw = env.DB_PASSWORD ?? '{}'",
        "password_confirmation: '{}'",
        "     1\t- name: DB_PASSWORD\n     2\t  value: {}\n",
        '{{"ParameterKey": "DBPassword", "ParameterValue": "{}"}}',
        'variable "db_password" {{\n  type = string\n  default = "{}"\n}}',
        "password: |\n  {}\n",
        "requirepass {}",
        '$dbpass = "{}";',
        '"adminPassword": {{\n  "value": "{}"\n}}',
        "ENV DB_PASSWORD {}",
        "**Password:** `{}`",
        "A temporary password is generated for root@localhost: {}",
        "echo '{}' | docker login -u app --password-stdin",
        "jdbc:oracle:thin:app/{}@db:1521:shop",
        'DriverManager.getConnection(url, "app", "{}");',
        'new NetworkCredential("app", "{}")',
    ],
)
def test_a_short_password_is_known_by_its_place(frame):
    for seed in range(10):
        password = "k7" + noise(9, seed=seed)
        assert hidden(frame.format(password)) == password


@pytest.mark.parametrize(
    "frame",
    [
        'client.setApiKey("{}")',
        '<add key="ServiceToken" value="{}" />',
        'variable "api_token" {{\n  default = "{}"\n}}',
        "X-Api-Key: {}",
        "- name: SERVICE_TOKEN\n  value: {}",
        "<key>APIKey</key>\n<string>{}</string>",
        '#define WEATHER_KEY "{}"',
        'os.getenv("SIGNING_SECRET", "{}")',
        "Your new token is {}.",
        'datadog = "{}"',
        "jwt.sign(claims, '{}')",
        '"apiKeys": ["{}"]',
        "https://{}@localhost/a.git",
    ],
)
@pytest.mark.parametrize("alphabet", [HEX, string.ascii_letters + string.digits])
def test_a_generated_value_near_a_secret_word(frame, alphabet):
    for seed in range(10):
        value = noise(32, alphabet, seed)
        assert hidden(frame.format(value)) == value


@pytest.mark.parametrize("odd", "'\"/<>#@;,)")
@pytest.mark.parametrize("frame", ["postgres://app:{}@db/shop", "run -e DB_PASSWORD={} app"])
def test_an_odd_character_leaves_no_tail(frame, odd):
    password = f"k7{noise(8)}{odd}{noise(8, seed=1)}"
    assert hidden(frame.format(password)) == password


@pytest.mark.parametrize(
    ("frame", "password"),
    [
        ("machine example.org password {} login app", "plainwords"),
        ("run --db-password={} app", "twoplainwords"),
        ("password: {}\nuser: app", "k7first 9!second"),
        ("password: {} (expires in 2030)", "k7first"),
    ],
)
def test_a_password_of_words(frame, password):
    assert hidden(frame.format(password)) == password


def test_a_token_longer_than_its_format_leaves_no_tail():
    token = f"{secret()}_{noise(20, seed=1)}.{noise(20, seed=2)}"
    assert hidden(f"use {token}.") == token


def test_a_symbol_in_a_value_near_a_secret_word_leaves_no_tail():
    value = f"{noise(24)}!#{noise(12, seed=1)}"
    assert hidden(f"Your new token is {value} now") == value


@pytest.mark.parametrize("width", [64, 10_000])
def test_base64_is_masked_for_what_it_holds(width):
    key = "-----BEGIN PRIVATE " + f"KEY-----\n{noise(300)}\n"
    for content, is_secret in [(key, True), (f"{secret()} " * 2, True), ("a note " * 40, False)]:
        block = "\n".join(textwrap.wrap(encoded(content), width))
        assert hidden(f"blob: {block}\n") == (block if is_secret else "")


MANIFESTS = """\
apiVersion: v1
data:
  user: YWRtaW4=
kind: Secret
metadata:
  name: shop
---
kind: ConfigMap
data:
  colour: blue
---
items:
- kind: Secret
  stringData:
    host: "db one"
    from: {{ .Values.host }}
    file: |
      first line
- data:
    size: large
  kind: ConfigMap
"""


@pytest.mark.parametrize("prefix", ["", "{:6}\t", "{}→", "{}:", "k8s/all.yaml:{}:", "+"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_value_of_a_kubernetes_secret(prefix, line_end):
    lines = [prefix.format(number) + line for number, line in enumerate(MANIFESTS.splitlines(), 1)]
    assert hidden(line_end.join(lines)) == "YWRtaW4=" + "db one" + "first line"


@pytest.mark.parametrize("indent", [None, 4])
@pytest.mark.parametrize("sort_keys", [True, False])
def test_a_kubernetes_secret_in_json(indent, sort_keys):
    items = [
        {"kind": "Secret", "data": {"a": "YWRtaW4=", "b": "ZGI="}},
        {"kind": "ConfigMap", "data": {"colour": "blue"}},
    ]
    assert (
        hidden(json.dumps({"items": items}, indent=indent, sort_keys=sort_keys)) == "YWRtaW4=ZGI="
    )


@pytest.mark.parametrize(
    "text",
    [
        "'password' => 'Wachtwoordbevestiging',",
        "'password' => 'パスワードを8文字以上で入力してください',",
        '"token": "Недействительный"',
        'password: "At least 8 characters"',
        'get "/reset_password" => "users#reset_password"',
        "private_key: ed25519.Ed25519PrivateKey",
        'META_KEY = "org.example.tools/clientCapabilities"',
        "ghp" + "_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk-ant-" + "api03-your-key-goes-right-here",
        "postgres://app:REPLACE_ME@db/shop",
        "mysql://[user]:[password]@host/db",
        "socks5://<user>:<password>@proxy-host",
        "http://localhost:3000/@scope/package",
        "POSTGRES_PASSWORD=postgres",
        "amqp://guest:guest@localhost",
        "ADMIN_PW=changeit",
        'password_confirmation: "wachtwoordcheck"',
        '"hint": "Paste the token",\n"wayToGetMaxChatID": "Ask the bot",',
        'userPassword: this.$t("label"),',
        '"reset_password": "20/m/ip",',
        "sms://AccountSid:AuthToken@Phone",
        f"pkg/a.py,sha256=ab-{noise(40)},4012",
        "User(password=password2)",
        "${DB_PASSWORD:+has-password}",
        'view["password"] = json!(!hidden);',
        "    key: password\n- name: DB_HOST\n  value: db-0001",
        "ALTER TABLE access_tokens DROP CONSTRAINT FK_71C04E9B2D58A3F6;",
        "existingSecret: shop-db-v2",
        "Authorization: Bearer test-key-123",
        "https://user:key@host",
        "const apiKey = s3UploaderApiKey(env);",
        "  getToken,\n  updateOAuthAppById,",
        "docker run -p 8080:8080 app",
        "mysql -u root -P3306 shop",
        "Cookie: theme=solarized",
        f"{noise(40, HEX)} Rotate the token",
        f"token_id: {noise(32, HEX)}",
        f"public_key: {noise(44)}",
        f"next_page_token: {noise(44)}",
        f"golang.org/x/oauth2 v0.1.0 h1:{noise(43)}=",
        f"uses: acme/create-token@{noise(40, HEX)}",
        f"auth.py {noise(64, HEX)}",
        f"{noise(7, HEX)} Fix auth\n{noise(40, HEX, 1)} Fix more",
        "pw := &progressWriter{out: stdout}",
        "password = hashedValue{",
        'verdict = rate > 0.9 ? "pass":stats.rate>=0.5?"warn":"fail"',
        "pass: payload.results?.[0].ok,",
        "  --pass: #3fb950;",
        '@Get("/reset/{token:[a-fA-F0-9][a-fA-F0-9][a-fA-F0-9]}")',
        "s,://[^:[:space:]]+:[^@[:space:]]+@[a-z],,",
        "LOGIN = re.compile(r'://[^:]+:[^@]+@[^/]+')",
        'SSH_KEY="${SSH_KEY:-$HOME/.ssh/bench_key2}"',
        "DEPLOY_KEY=$HOME/.ssh/id_ed25519",
        "Each script is identified by SHA-256 hash.",
        '<assemblyIdentity name="System.Memory" publicKeyToken="cc7b13ffcd2ddd51" />',
        "System.Core, Version=4.0.0.0, PublicKeyToken=b77a5c561934e089",
        f'"key": "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEA{noise(340)}"',
        f"Cache restored from key: Linux-node-{noise(64, HEX)}",
        f"Restored cache for lint from key 'lint.v2-Linux-{noise(40, HEX)}' in 376ms",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert hidden(text) == ""


@pytest.mark.parametrize("package", ["urllib", "http", "email", "logging"])
def test_the_standard_librarys_packages_are_left_alone(package):
    modules = sorted(Path(sysconfig.get_path("stdlib"), package).glob("*.py"))
    assert modules
    assert [path.name for path in modules if hidden(path.read_text(encoding="utf-8"))] == []


def test_a_long_text_is_searched_to_its_end_in_little_memory():
    text = "built part 12\n" * 100_000
    tracemalloc.start()
    found = hidden(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (found, hidden(text + secret())) == ("", secret())
    assert peak < 5 * len(text)


def test_text_with_no_hint_loads_no_finder():
    package = "ccsetup.engine.secrets.detectors"
    program = (
        f"import sys; from {package} import prefilter;"
        "text = 'for key in a: f() # 3 passed http://a';"
        "print(*prefilter.by_format(text), *prefilter.by_context(text), *sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-B", "-c", program], text=True).split()
    assert [name for name in loaded if name.startswith(f"{package}.")] == [f"{package}.prefilter"]


MADE_UP = """
const password = "test-password-123";
password: 'TestPassword123!',
login("alice", "wrong-password-1")
newPassword: "NewP@ssw0rd!"
JWT_SECRET=test-jwt-secret-for-e2e-2024
postgres://app:testpass@localhost/db
pub secret: aes256::Key,
let secret: Secp256k1Scalar = scalar;
f"postgresql://{user}:{quote(pw)}@{host}"
f"postgresql://{user}:{os.environ['PW']}@{host}"
--- PASS: TestGetDirInPath_NotARepo (0.00s)
PWD=/Users/ada/Work/shop
"""


def test_made_up_passwords_and_code_are_left_alone():
    assert mask(MADE_UP) == MADE_UP


@pytest.mark.parametrize("frame", ['password = "test-{}"', 'api_key = "test_{}"', "DB_PASS=foo{}"])
def test_a_generated_value_is_masked_whatever_word_it_holds(frame):
    assert noise(16, seed=5) not in mask(frame.format(noise(16, seed=5)))
