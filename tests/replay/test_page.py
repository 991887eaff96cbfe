import base64
import gzip
import html
import json
import re

import pytest

from engines.contract import Answer
from referee.view.replay import page
from referee.view.replay.player import Choice
from tests.support.browser import dom_of

HOSTILE = '</script><img src=x onerror="document.title=1">'
#: Appended to a page: acts as a viewer would, and notes what is visible after each step.
VIEWER = """<script>(async () => {
  const wait = (ms) => new Promise((done) => setTimeout(done, ms));
  while (document.body.innerText.includes("Loading")) await wait(10);
  const seen = [];
  for (const step of STEPS) {
    for (const act of step) {
      const field = document.activeElement;
      if (typeof act === "number") await wait(act);
      else if (act.click) document.querySelector(act.click).click();
      else if (act.type) field.value += act.type;
      else field.dispatchEvent(new KeyboardEvent("keydown", { key: act, bubbles: true }));
    }
    const parts = document.querySelectorAll("#seats, #caption, #message, #picture, #pane > *");
    seen.push([...parts].map((part) => part.textContent).join("\\n"));
  }
  const elements = document.querySelectorAll("img, #seats i").length;
  document.body.textContent = JSON.stringify({ seen, elements, title: document.title });
})()</script>"""


def view(tmp_path, text, steps):
    path = tmp_path / "viewed.html"
    path.write_text(text + VIEWER.replace("STEPS", json.dumps(steps)), encoding="utf-8")
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom_of(path), re.DOTALL)[1]))


def frames_in(text):
    packed = re.search('type="application/gzip">(.*?)<', text)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))["frames"]


def test_the_page_has_the_terminals_controls(played, countdown, tmp_path):
    answers = {(3, 0): Answer("7"), (20, 1): Answer(None, "timeout")}
    stderr = {0: {4: HOSTILE, 9: "a Needle (here)"}, 1: {14: "needle (too)"}}
    timeline = played(countdown, answers, stderr, bots=[HOSTILE, "<i>b"])
    expected = [
        ([], ["turn 2 of 40", f"0 {HOSTILE} 199.9 s left", "0   input │ 2 0 "]),
        (["ArrowLeft", "ArrowLeft"], ["turn 1 of 40", "sums [0, 0]"]),
        (["v"], ["share 0"]),
        (["V", "e"], ["turn 3 of 40", "◆ seat 0 says seven", "sums"]),
        ([{"click": "[aria-label='One turn on']"}, "l"], [f"0  stderr │ {HOSTILE}"]),
        (["f"], ["✕ <i>b: timeout in turn 20"]),
        (["f"], ["No later fault."]),
        (["/", {"type": "NEEDLE ("}, "Enter"], ["turn 10 of", "a Needle (here)"]),
        (["n"], ["turn 15 of"]),
        (["s", "n", "n"], ["turn 10 of"]),
        (["3", {"type": "3"}, "Enter"], ["turn 33 of"]),
        (["g", {"type": "41"}, "Enter"], ["no turn 41", "turn 33 of"]),
        (["Home", "+", " ", 2050, " ", 1000], ["turn 21 of"]),
        ([{"click": "#play"}, 3000], ["the end", "0    wins │"]),
    ]
    viewed = view(tmp_path, page.make_page(timeline, Choice(1)), [step for step, _ in expected])
    for (step, texts), seen in zip(expected, viewed["seen"], strict=True):
        assert all(text in seen for text in texts), (step, seen)
    assert (viewed["elements"], viewed["title"]) == (0, "Match 1: game, seed 3")


def test_a_long_match_keeps_fewer_pictures_but_every_reply(
    played, countdown, monkeypatch, tmp_path
):
    monkeypatch.setattr(page, "MOST_PICTURES", 30)
    timeline = played(countdown, {(44, 0): Answer("7")}, {1: {56: "rare"}}, turns=100)
    text = page.make_page(timeline, Choice())
    frames = frames_in(text)
    drawn = [frame["turn"] for frame in frames if frame["pictures"]]
    assert drawn == [1, 11, 21, 31, 41, 44, 51, 61, 71, 81, 91, None]
    assert sum(line[0] == "reply" for frame in frames for line in frame["lines"]) == 200
    (seen,) = view(tmp_path, text, [["/", {"type": "rare"}, "Enter"]])["seen"]
    assert "turn 57 of" in seen and "The picture is of turn 51" in seen and "sums" in seen


@pytest.fixture
def wondev_page(arena):
    arena("run -g wondev-woman greedy random -n 1 --no-rotate --seed 1 -j 1 --time-scale 100")
    assert arena.json("replay 1 --turn 7 --view 2 --html", "my match.html")["match"] == 1
    return arena.folder / "my match.html"


def test_the_command_writes_one_self_contained_page(wondev_page):
    assert not re.search(r"https?:|\b(src|href)=|url\(", wondev_page.read_text(encoding="utf-8"))
    shown = html.unescape(re.sub("<[^>]*>", "", dom_of(wondev_page)))
    for text in ("turn 7 of", "0 greedy", "? out of seat 0's sight", "0   input │ MOVE&BUILD"):
        assert text in shown
