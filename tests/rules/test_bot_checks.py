import pytest

from sitecrawl.rules.bot_checks import bot_check_in_body, is_login_address


@pytest.mark.parametrize(
    ("body", "vendor"),
    [
        (b"<title>Just a moment...</title>", "Cloudflare"),
        (b"<script>AwsWafIntegration.getToken()</script>", "AWS WAF"),
        (b"<title>Making sure you&#39;re not a bot!</title>", "Anubis"),
        (b"<script src='https://ct.captcha-delivery.com/c.js'>", "DataDome"),
        (b'<div id="px-captcha">', "HUMAN"),
        (b"Incapsula incident ID: 1", "Imperva"),
        (b"https&#58;&#47;&#47;errors&#46;edgesuite&#46;net", "Akamai"),
        (b"<script>sucuri_cloudproxy_js=''</script>", "Sucuri"),
        (b"<title>Vercel Security Checkpoint</title>", "Vercel"),
        (b"<h1 class=big>Please verify you are a human</h1>", "a challenge page"),
    ],
)
def test_a_bot_check_is_known_by_its_mark(body, vendor):
    assert bot_check_in_body(body) == f"a bot check ({vendor})"


@pytest.mark.parametrize(
    "body", [b"<p>Just a moment, please.</p>", b"<script src='/_Incapsula_Resource?SWJIYLWA=1'>", b"<h1>Robots</h1>"]
)
def test_a_page_with_similar_words_is_no_bot_check(body):
    assert bot_check_in_body(body) is None


@pytest.mark.parametrize("path", ["/login", "/wp-login.php", "/users/sign_in", "/oauth2/authorize"])
def test_a_login_address(path):
    assert is_login_address(f"https://a.example{path}")


@pytest.mark.parametrize("path", ["/login-tips", "/authors/ann", "/accounting"])
def test_an_address_that_only_starts_like_a_login(path):
    assert not is_login_address(f"https://a.example{path}")
