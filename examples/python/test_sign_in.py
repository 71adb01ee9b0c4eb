"""pytest examples/python --android-device virtual --android-app com.example.shop"""

from android_ctl import expect
from android_ctl.pytest_plugin import App


def test_signing_in(app: App) -> None:
    app.find(id="email").fill("a@example.com")
    app.find(id="password").fill("opensesame")
    app.find("Sign in").tap(expect="Welcome")
    expect(app.find(role="switch", text="Offers")).to_be_checked()


def test_signing_in_needs_a_password(app: App) -> None:
    app.find(id="email").fill("a@example.com")
    app.find("Sign in").tap()
    expect(app.find(id="error")).to_have_text("Wrong email or password")
