from pathlib import Path

import pytest

pytestmark = pytest.mark.real

HOSTILE = "</pre><script>document.title = 'run'</script><img src=x>"


def test_the_report_filters_cases_and_keeps_text_as_text(carre, provider, page):
    provider.says(f"Reason: OTHER\nPlan: NONE\n{HOSTILE}")
    found = carre(
        "eval", "reasons", *provider.options, "--per-reason", 1, "--k", "all", "--json"
    ).json
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(Path(f"home/runs/{found['id']}/report.html").resolve().as_uri())

    shown = page.locator(".case:visible")
    assert shown.count() == found["n"]
    page.get_by_label("Result").select_option("wrong")
    assert shown.count() == found["n"] - 1
    page.get_by_label("Search").fill("contract_risk")
    shown.locator("> summary").click()
    assert HOSTILE in shown.inner_text()
    assert page.title().startswith("Reasons")
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [
        True,
        True,
    ]
    assert [url for url in requested if not url.startswith(("file:", "data:"))] == []
