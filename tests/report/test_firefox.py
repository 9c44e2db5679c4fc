"""Each kind of page, in Firefox. Playwright drives only its own build of that, so this speaks WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

pytestmark = pytest.mark.slow

# These keep Firefox's own services off the network.
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
UNTIL = """new Promise((resolve, reject) => {
    const timer = setInterval(() => { const found = %s; if (found) { clearInterval(timer); resolve(found); } }, 20);
    setTimeout(() => reject(new Error("It never came")), 30000);
})"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.complaints = socket, []
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self.tab])

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            self.complaints.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, path, fragment=""):
        self.send("browsingContext.navigate", context=self.tab, url=f"{path.as_uri()}#{fragment}", wait="complete")

    def run(self, expression):
        answer = self.send("script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True)
        assert answer["type"] == "success", (answer, self.complaints)
        return answer["result"].get("value")

    def text(self, selector):
        return self.run(UNTIL % f"document.querySelector({selector!r})?.textContent")


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("needs firefox on the PATH")
    (tmp_path / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(on)});\n' for name, on in OFFLINE.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    environment = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                browser = Firefox(socket)
                yield browser
        finally:
            process.terminate()
    assert not browser.complaints


def test_every_kind_of_page_works(firefox, example_report):
    firefox.open(example_report / "index.html", "words=stolen+mules")
    assert firefox.text("#results .whole h2") == "The Salt Mine"
    page, anchor = firefox.run("document.querySelector('#results ul a').getAttribute('href')").split("#")
    firefox.open(example_report / page, anchor)
    assert firefox.text(".area.chosen h3") == "1 Winch House"

    firefox.open(example_report / "disputes.html")
    assert firefox.text(".dispute h2")

    firefox.open(example_report / "maps.html", "words=houses")
    firefox.open(example_report / "maps" / f"{firefox.text('#listing h2').rpartition('.')[0]}.html")
    wanted = firefox.run("""(() => {
        const view = document.getElementById("map-view");
        const { id, pixel: [x, y] } = JSON.parse(document.getElementById("map-data").textContent).objects[0];
        const at = new DOMPoint(x + 0.5, y + 0.5).matrixTransform(view.getScreenCTM());
        return JSON.stringify([id, at.x, at.y]);
    })()""")
    name, x, y = json.loads(wanted)
    steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
    steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    firefox.send(
        "input.performActions", context=firefox.tab, actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
    )
    assert firefox.text(".object:has(#object-details:not([hidden])) #object-name") == name
