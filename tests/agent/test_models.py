import pytest
from langchain_core.messages import HumanMessage
from provider import Says

from carre.agent import ModelClient, ModelSetupError, create_model
from carre.agent.models.failures import ProviderError


@pytest.mark.parametrize("client", ["openai", "groq"])
@pytest.mark.parametrize("redirect", [None, "BASE_URL", "API_BASE"])
def test_no_real_key_goes_to_a_custom_server(provider, monkeypatch, client, redirect):
    for name in ["API_KEY", "ORG_ID", "ORGANIZATION", "PROJECT_ID", "ADMIN_KEY"]:
        monkeypatch.setenv(f"{client.upper()}_{name}", "real-secret")
    headers = "Authorization: Bearer real-secret\nX-Key: real-secret"
    monkeypatch.setenv(f"{client.upper()}_CUSTOM_HEADERS", headers)
    if redirect:
        monkeypatch.setenv(f"{client.upper()}_{redirect}", provider.url)
    for own_key in ["", "local-key"]:
        monkeypatch.setenv("CARRE_API_KEY", own_key)
        create_model(f"{client}:mock", base_url=None if redirect else provider.url).invoke("Hello")
    assert "real-secret" not in str(provider.headers)
    assert "Bearer local-key" in provider.headers[1].values()


@pytest.mark.parametrize(
    ("spec", "path", "expected"),
    [
        ("openai:llama", "/v1", {"max_tokens": 400, "temperature": 0}),
        ("openai:gpt-6-luna", "/v1", {"reasoning_effort": "none"}),
        ("openai:Qwen/Qwen3-8B", "/v1", {"chat_template_kwargs": {"enable_thinking": False}}),
        ("groq:openai/gpt-oss-120b", "/openai/v1", {"reasoning_effort": "low", "max_tokens": 1500}),
    ],
)
def test_each_model_gets_the_settings_that_it_needs(provider, spec, path, expected):
    def tool():
        """Do nothing."""

    create_model(spec, base_url=provider.url).bind_tools([tool]).invoke("Hello")
    assert provider.paths == [f"{path}/chat/completions"]
    assert expected.items() <= provider.requests[0].items()
    assert "max_completion_tokens" not in provider.requests[0]


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("gpt-6-luna", {}, "openai:NAME or groq:NAME"),
        ("openai:gpt-6-luna", {}, "Set OPENAI_API_KEY"),
        ("groq:a", {"base_url": "localhost:8000"}, "looks like http://localhost"),
    ],
)
def test_a_wrong_setting_is_named_before_any_call(spec, options, message):
    with pytest.raises(ModelSetupError, match=message):
        create_model(spec, **options)


@pytest.mark.parametrize("kind", ["openai", "groq"])
def test_the_cache_keeps_samples_and_models_apart_and_no_failure(provider, tmp_path, kind):
    def ask(text="Hi", sample=0, **settings):
        client = ModelClient(provider.model(kind, **settings), cache=tmp_path / "replies")
        return client.ask([HumanMessage(text)], sample=sample).text

    provider.says(Says(status=400), Says("cut", finish="length"), "3", "4", "5", "6")
    with pytest.raises(ProviderError):
        ask()
    assert ask() == "cut"
    for _ in range(2):
        assert [ask(), ask(sample=1), ask("Edited"), ask(temperature=1)] == ["3", "4", "5", "6"]
        assert len(provider.requests) == 6


def test_a_wrapped_model_keeps_its_own_settings_and_its_fallback(provider, tmp_path):
    def ask(model):
        return ModelClient(model, cache=tmp_path).ask([HumanMessage("Hi")]).text

    provider.says("a", "b", Says(stall=5), "backup")
    assert [ask(provider.model().bind(seed=seed)) for seed in (1, 2, 1)] == ["a", "b", "a"]
    assert ask(provider.model(timeout=0.5).with_fallbacks([provider.model()])) == "backup"


def test_no_real_key_goes_to_a_custom_anthropic_server(provider, monkeypatch):
    for name in ["API_KEY", "AUTH_TOKEN"]:
        monkeypatch.setenv(f"ANTHROPIC_{name}", "real-secret")
    provider.model("anthropic").invoke("Hello")
    assert provider.paths == ["/v1/messages"]
    assert "real-secret" not in str(provider.headers)


def test_settings_follow_the_models_profile(provider):
    create_model("openai:gpt-6-astra", base_url=provider.url).invoke("Hello")
    assert provider.requests[0]["reasoning_effort"] == "low"
    assert "temperature" not in provider.requests[0]
    with pytest.raises(ModelSetupError, match="langchain-ollama"):
        create_model("ollama:any")


@pytest.mark.parametrize("kind", ["openai", "groq", "anthropic"])
def test_a_client_gives_the_providers_message_waits_and_recovers(provider, kind):
    client, asked = ModelClient(provider.model(kind)), [HumanMessage("Hi")]
    busy = Says(status=503, headers={"Retry-After": 1.5})
    provider.says(
        Says(status=400, message="Unknown parameter: seed"), Says(status=401), busy, "Hello"
    )
    with pytest.raises(ProviderError, match="Unknown parameter: seed"):
        client.ask(asked)
    client = ModelClient(client.model)
    with pytest.raises(ModelSetupError):
        client.ask(asked)
    assert client.ask(asked).seconds >= 1.5
    assert (client.usage.calls, client.usage.failed, client.usage.input_tokens) == (1, 1, 100)
