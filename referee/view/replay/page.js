"use strict";
// Shows the frames that page.py packed, with the keys of keys.py. Text is never read as HTML.

const LONGEST_TICK_S = 0.5;
const TICK_MS = 1000 / 60;
const PANE_ROW_PX = 17;

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (sign) => sign.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** Splitting at a pattern with one group leaves its matches at the odd places. */
function wrapMatches(text, pattern, tag) {
  return text.split(pattern).map((part, at) => (at % 2 ? element(tag, "", part) : part));
}

function pictureRow(spans) {
  const cells = ([text, style]) => element("span", `s${style}`, ...wrapMatches(text, /([^ -~])/u, "i"));
  return element("span", "", ...spans.map(cells), "\n");
}

function paneLine([kind, , [label, labelStyle], [text, style]], sought) {
  const parts = sought && kind === "stderr" ? wrapMatches(text, sought, "mark") : [text];
  return element("div", "", element("span", `s${labelStyle}`, label), element("span", `s${style}`, ...parts));
}

class Player {
  constructor({ frames, moments, faults, choice }) {
    Object.assign(this, { frames, moments, faults, end: frames.length - 1, sought: null, timer: null });
    byId("view").selectedIndex = choice.view;
    byId("seat").selectedIndex = choice.seat === null ? 0 : choice.seat + 1;
    this.goTo(choice.position);
  }

  show() {
    const frame = this.frames[this.position];
    byId("caption").textContent = frame.caption;
    byId("slider").value = this.position;
    byId("play").textContent = this.timer ? "Pause" : "Play";
    byId("message").textContent = "";
    const banks = document.querySelectorAll(".bank");
    frame.banks.forEach((seconds, seat) => (banks[seat].textContent = `${seconds.toFixed(1)} s left`));
    const lines = document.createDocumentFragment();
    for (const line of this.linesAt(this.position)) lines.append(paneLine(line, this.sought));
    byId("pane").replaceChildren(lines);
    this.showPicture(frame);
  }

  showPicture(frame) {
    const drawn = this.frames.findLast((other, at) => at <= this.position && other.pictures.length);
    if (!drawn) return;
    const picture = drawn.pictures[byId("view").selectedIndex];
    if (picture !== this.picture) byId("picture").replaceChildren(...picture.map(pictureRow));
    this.picture = picture;
    if (drawn !== frame && !this.timer) this.say(`The picture is of turn ${drawn.turn}, which also has the inputs.`);
  }

  say(message) {
    byId("message").textContent = message;
  }

  linesAt(position) {
    const chosen = byId("seat").selectedIndex - 1;
    return this.frames[position].lines.filter(([, seat]) => chosen < 0 || seat === null || seat === chosen);
  }

  goTo(position) {
    clearInterval(this.timer);
    this.timer = null;
    this.position = Math.max(0, Math.min(position, this.end));
    this.show();
  }

  step(turns) {
    this.goTo(this.position + turns);
  }

  goToTurn(typed) {
    const wanted = typed.trim().toLowerCase();
    const named = new Map([["first", 0], ["0", 0], ["end", this.end], ["last", this.end]]);
    const position = named.get(wanted) ?? this.frames.findIndex(({ turn }) => turn !== null && turn >= Number(wanted));
    if (position < 0 || Number(wanted) < 0) this.say(`This match has no turn ${typed}.`);
    else this.goTo(position);
  }

  playOrPause() {
    if (this.timer) return this.step(0);
    if (this.position === this.end) this.position = 0;
    let [owed, before] = [0, performance.now()];
    this.timer = setInterval(() => {
      const now = performance.now();
      owed += Math.min((now - before) / 1000, LONGEST_TICK_S) * byId("speed").value;
      before = now;
      if (owed < 1) return;
      this.position += Math.floor(owed);
      owed %= 1;
      if (this.position >= this.end) this.goTo(this.end);
      else this.show();
    }, TICK_MS);
    this.show();
  }

  choose(id, by, { goesRound }) {
    const { selectedIndex, length } = byId(id);
    const wanted = selectedIndex + by;
    byId(id).selectedIndex = goesRound ? (wanted + length) % length : Math.max(0, Math.min(wanted, length - 1));
    this.show();
  }

  goToNearest(positions, direction, what) {
    const isBeyond = (at) => (at - this.position) * direction > 0;
    const nearest = direction > 0 ? positions.find(isBeyond) : positions.findLast(isBeyond);
    if (nearest === undefined) return this.say(`No ${direction > 0 ? "later" : "earlier"} ${what}.`);
    this.goTo(nearest);
    byId("pane").scrollTop = 0;
  }

  search(text) {
    this.sought = new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu");
    this.find(0, 1);
  }

  /** Goes round at either end. */
  find(offset, direction) {
    if (!this.sought) return byId("search").focus();
    const count = this.frames.length;
    const hasIt = ([kind, , , [text]]) => kind === "stderr" && this.sought.test(text);
    for (let distance = 0; distance < count; distance++) {
      const position = (this.position + offset + direction * distance + count) % count;
      if (this.linesAt(position).some(hasIt)) {
        this.goTo(position);
        const pane = byId("pane");
        pane.scrollTop = pane.querySelector("mark").offsetTop - pane.clientHeight / 2;
        return;
      }
    }
    this.say("Not found in stderr.");
  }
}

function actionsOf(player) {
  const scroll = (pixels) => (byId("pane").scrollTop += pixels);
  const actions = [
    [[" ", "p"], () => player.playOrPause()],
    [["ArrowRight", "l"], () => player.step(1)],
    [["ArrowLeft", "h"], () => player.step(-1)],
    [["L"], () => player.step(10)],
    [["H"], () => player.step(-10)],
    [["Home"], () => player.goTo(0)],
    [["End", "G"], () => player.goTo(player.end)],
    [["+", "="], () => player.choose("speed", 1, { goesRound: false })],
    [["-"], () => player.choose("speed", -1, { goesRound: false })],
    [["v"], () => player.choose("view", 1, { goesRound: true })],
    [["V"], () => player.choose("view", -1, { goesRound: true })],
    [["s"], () => player.choose("seat", 1, { goesRound: true })],
    [["e"], () => player.goToNearest(player.moments, 1, "fault or decisive event")],
    [["E"], () => player.goToNearest(player.moments, -1, "fault or decisive event")],
    [["f"], () => player.goToNearest(player.faults, 1, "fault")],
    [["F"], () => player.goToNearest(player.faults, -1, "fault")],
    [["n"], () => player.find(1, 1)],
    [["N"], () => player.find(-1, -1)],
    [["/"], () => byId("search").focus()],
    [[..."g0123456789"], (key) => ((byId("turn").value = key.replace("g", "")), byId("turn").focus())],
    [["ArrowDown", "j"], () => scroll(PANE_ROW_PX)],
    [["ArrowUp", "k"], () => scroll(-PANE_ROW_PX)],
    [["PageDown"], () => scroll(byId("pane").clientHeight)],
    [["PageUp"], () => scroll(-byId("pane").clientHeight)],
    [["x"], () => byId("picture").toggleAttribute("hidden")],
    [["?"], () => byId("keys").toggleAttribute("open") && byId("keys").scrollIntoView()],
  ];
  return new Map(actions.flatMap(([keys, action]) => keys.map((key) => [key, action])));
}

function connect(player) {
  const actions = actionsOf(player);
  document.addEventListener("keydown", (event) => {
    const isTyping = ["turn", "search"].includes(event.target.id);
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !actions.has(event.key)) return;
    event.preventDefault();
    actions.get(event.key)(event.key);
  });
  for (const button of document.querySelectorAll("button")) {
    button.onclick = () => actions.get(button.dataset.key)();
  }
  for (const id of ["view", "seat"]) byId(id).onchange = () => player.show();
  byId("slider").oninput = () => player.goTo(byId("slider").valueAsNumber);
  onEnter(byId("turn"), (typed) => player.goToTurn(typed));
  onEnter(byId("search"), (typed) => player.search(typed));
}

function onEnter(input, accept) {
  input.onkeydown = ({ key }) => {
    if (key === "Enter" || key === "Escape") input.blur();
    if (key === "Enter" && input.value) accept(input.value);
  };
}

unpack(byId("match").textContent).then(
  (match) => connect(new Player(match)),
  (error) => (byId("message").textContent = `This browser cannot open the replay: ${error}`),
);
