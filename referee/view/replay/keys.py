"""What each key does. Keys have prompt_toolkit's names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from referee.view.replay.player import Player

#: For the help screen and the web page.
KEY_HELP = (
    ("space", "play or pause"),
    ("← →  or  h l", "one turn back or on"),
    ("H L", "ten turns back or on"),
    ("Home End", "the first turn, the end"),
    ("g  or a digit", "go to a turn"),
    ("+ -", "faster, slower"),
    ("v V", "next or previous view, such as a seat's fog"),
    ("e E", "next or previous fault (✕) or decisive event (◆)"),
    ("f F", "next or previous fault"),
    ("/", "search in stderr"),
    ("n N", "next or previous turn that has it"),
    ("s", "show one seat's exchanges, or all"),
    ("↑ ↓  or  k j", "scroll the exchanges; PgUp and PgDn by the page"),
    ("x", "hide or show the picture"),
)

_ACTIONS: dict[tuple[str, ...], Callable[[Player], None]] = {
    (" ", "p"): Player.play_or_pause,
    ("right", "l"): lambda player: player.step(1),
    ("left", "h"): lambda player: player.step(-1),
    ("s-right", "L"): lambda player: player.step(10),
    ("s-left", "H"): lambda player: player.step(-10),
    ("home",): lambda player: player.go_to(0),
    ("end", "G"): lambda player: player.go_to(player.timeline.end),
    ("+", "="): lambda player: player.change_speed(1),
    ("-",): lambda player: player.change_speed(-1),
    ("v",): lambda player: player.cycle_view(1),
    ("V",): lambda player: player.cycle_view(-1),
    ("e",): lambda player: player.go_to_moment(1),
    ("E",): lambda player: player.go_to_moment(-1),
    ("f",): lambda player: player.go_to_fault(1),
    ("F",): lambda player: player.go_to_fault(-1),
    ("n",): lambda player: player.search_again(1),
    ("N",): lambda player: player.search_again(-1),
    ("s",): Player.cycle_seat,
    ("down", "j"): lambda player: player.scroll_by(1),
    ("up", "k"): lambda player: player.scroll_by(-1),
    ("pagedown",): lambda player: player.scroll_pages(1),
    ("pageup",): lambda player: player.scroll_pages(-1),
    ("x",): Player.toggle_pane,
    ("?",): Player.show_help,
}
_ACTION_OF = {key: action for keys, action in _ACTIONS.items() for key in keys}
#: An Enter that was typed while the match loaded arrives as a line feed.
_ENTER = ("c-m", "c-j")
_BACKSPACE = "c-h"


@dataclass
class Prompt:
    question: str
    accept: Callable[[str], None]
    typed: str = ""


class Keyboard:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.prompt: Prompt | None = None
        self.wants_to_quit = False

    def press(self, key: str) -> None:
        player = self.player
        player.message = ""
        if self.prompt is not None:
            self._type(self.prompt, key)
        elif key == "q":
            self.wants_to_quit = True
        elif player.shows_help:
            player.shows_help = False
        elif key == "/":
            self.prompt = Prompt("search in stderr: ", player.search)
        elif key == "g" or key.isdecimal():
            self.prompt = Prompt("go to turn: ", player.go_to_turn, key.removeprefix("g"))
        elif action := _ACTION_OF.get(key):
            action(player)

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""
        if self.prompt is not None:
            self.prompt.typed += "".join(filter(str.isprintable, text))

    def _type(self, prompt: Prompt, key: str) -> None:
        if key in (*_ENTER, "escape"):
            self.prompt = None
            if key in _ENTER and prompt.typed:
                prompt.accept(prompt.typed)
        elif key == _BACKSPACE:
            prompt.typed = prompt.typed[:-1]
        elif len(key) == 1:
            self.paste(key)
