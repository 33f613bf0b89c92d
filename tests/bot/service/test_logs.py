import logging

from bot.service.logs import SecretlessFormatter


def test_a_traceback_holds_no_secret(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "an-odd-secret")
    error = OSError("an-odd-secret at /webhooks/1/interaction-token/messages via postgresql://me:hunter2@db/x")
    record = logging.LogRecord("discord", logging.ERROR, "", 0, "failed", (), (OSError, error, None))
    line = SecretlessFormatter().format(record)
    assert "OSError" in line
    assert not any(secret in line for secret in ("an-odd-secret", "interaction-token", "hunter2"))
