// The controls of a replay. A puzzle supplies the picture and the sequences of moves.

/**
 * What the page shows of one test.
 * @typedef {object} Test
 * @property {string} input
 * @property {string | undefined} output Missing unless the validator read it.
 * @property {string | undefined} answer
 * @property {number} legalMoves As the validator counted them.
 * @property {boolean} accepted
 * @property {string} message The validator's, on the output.
 * @property {string} referenceMessage
 */

/**
 * One sequence to play.
 * @typedef {object} Track
 * @property {string} label
 * @property {string} moves Those that are legal.
 * @property {string} illegal The move after them, if there is one.
 * @property {string} ending What to say at the end.
 * @property {boolean} failed
 */

/**
 * A puzzle's state, and its picture.
 * @typedef {object} Scene
 * @property {() => void} reset
 * @property {(move: string) => void} play
 * @property {(illegal: string) => string} draw Marks the illegal move, if any, and describes the state.
 */

/**
 * @typedef {object} Puzzle
 * @property {(test: Test) => Track[]} tracks
 * @property {(input: string, svg: SVGElement) => Scene} scene
 */

/** @type {Record<string, [number, number] | undefined>} */
export const STEPS = { L: [-1, 0], U: [0, -1], R: [1, 0], D: [0, 1] };
/** The moves shown on each side of the last one. */
const TAPE = 14;

/**
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
export function shape(parent, name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return parent.appendChild(/** @type {SVGElement} */ (element));
}

/**
 * @param {SVGElement} piece
 * @param {number} x
 * @param {number} y
 */
export function place(piece, x, y) {
  piece.style.transform = `translate(${x}px, ${y}px)`;
}

/**
 * A cross for a grid, and the function that puts it where an illegal move leads.
 * @param {SVGElement} svg
 * @returns {(illegal: string, x: number, y: number, reach: number) => void}
 */
export function cross(svg) {
  const mark = shape(svg, "path", { class: "cross", d: "M.25 .25l.5 .5m0-.5l-.5 .5" });
  return (illegal, x, y, reach) => {
    const [dx, dy] = STEPS[illegal] ?? [0, 0];
    mark.style.display = illegal ? "" : "none";
    place(mark, x + dx * reach, y + dy * reach);
  };
}

/**
 * The tracks of a puzzle whose output is one sequence.
 * @param {Test} test
 * @param {(text: string) => string} letters The moves in an output.
 * @returns {Track[]}
 */
export function oneSequence(test, letters) {
  /** @type {Track[]} */
  const tracks = [];
  if (test.output !== undefined) {
    const all = letters(test.output);
    tracks.push({
      label: "Your moves",
      moves: all.slice(0, test.legalMoves),
      illegal: test.accepted ? "" : all.charAt(test.legalMoves),
      ending: all.length < test.legalMoves ? `the rest is too long for this page: ${test.message}` : test.message,
      failed: !test.accepted,
    });
  }
  if (test.answer !== undefined) {
    const [moves, ending] = [letters(test.answer), test.referenceMessage];
    tracks.push({ label: "The reference's moves", moves, illegal: "", ending, failed: false });
  }
  return tracks;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Element} parent
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @returns {HTMLElementTagNameMap[Name]}
 */
function add(parent, name, properties) {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

class Player {
  /** The moves made. An illegal move is one more place on the slider, at which nothing has moved. */
  position = 0;
  timer = 0;

  /**
   * @param {HTMLElement} box
   * @param {Track[]} tracks
   * @param {(svg: SVGElement) => Scene} scene
   */
  constructor(box, tracks, scene) {
    this.box = Object.assign(box, { tabIndex: 0, role: "group", ariaLabel: "Replay" });
    this.track = tracks.find((track) => track.failed) ?? tracks[0];
    const choice = add(box, "select", { ariaLabel: "What to replay" });
    for (const track of tracks) add(choice, "option", { text: track.label, selected: track === this.track });
    this.picture = shape(box, "svg", { role: "img" });
    this.scene = scene(this.picture);

    const controls = add(box, "div", { className: "controls" });
    /** @type {(text: string, title: string, onclick: () => void) => HTMLButtonElement} */
    const button = (text, title, onclick) =>
      add(controls, "button", { textContent: text, title, ariaLabel: title, onclick });
    button("|‹", "Start", () => this.jump(0));
    button("‹", "Back", () => this.jump(this.position - 1));
    this.playButton = add(controls, "button", { className: "play", onclick: () => this.toggle() });
    button("›", "Forward", () => this.jump(this.position + 1));
    button("›|", "End", () => this.jump(this.end));
    this.slider = add(controls, "input", { type: "range", ariaLabel: "Move" });
    this.tape = add(box, "p", { className: "tape", ariaHidden: "true" });
    this.status = add(box, "p", { className: "status", role: "status" });
    add(box, "p", { className: "keys", textContent: "Space plays, ← and → step, Home and End jump" });

    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    box.onkeydown = (event) => this.press(event);
    choice.onchange = () => this.load(tracks[choice.selectedIndex]);
    this.load(this.track);
  }

  get end() {
    return this.track.moves.length + this.track.illegal.length;
  }

  /** @param {Track} track */
  load(track) {
    this.track = track;
    this.slider.max = String(this.end);
    this.jump(0);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey) return;
    /** @type {Record<string, number | undefined>} */
    const places = { ArrowLeft: this.position - 1, ArrowRight: this.position + 1, Home: 0, End: this.end };
    const target = places[event.key];
    if (target !== undefined) this.jump(target);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) this.toggle();
    else return;
    event.preventDefault();
  }

  /** @param {number} position */
  jump(position) {
    this.pause();
    this.show(position, 250);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.playButton.textContent = "Play";
    this.status.ariaLive = "polite";
  }

  /** A short sequence plays slowly, and none takes much more than half a minute. */
  toggle() {
    if (this.timer) return this.pause();
    if (this.position === this.end) this.show(0, 0);
    const pace = Math.min(700, Math.max(50, 4000 / this.end));
    const stride = Math.ceil((this.end * pace) / 30000);
    this.playButton.textContent = "Pause";
    this.status.ariaLive = "off";
    this.timer = setInterval(() => {
      this.show(this.position + stride, pace * 0.8);
      if (this.position === this.end) this.pause();
    }, pace);
  }

  /**
   * @param {number} position
   * @param {number} pace The milliseconds that pieces take to get there.
   */
  show(position, pace) {
    const { moves, illegal, ending, failed } = this.track;
    const at = (this.position = Math.max(0, Math.min(this.end, position)));
    const isOver = at === this.end;
    this.scene.reset();
    for (const move of moves.slice(0, at)) this.scene.play(move);
    this.box.style.setProperty("--pace", `${pace}ms`);
    const state = this.scene.draw(isOver ? illegal : "");
    this.picture.ariaLabel = state;
    this.slider.value = String(at);
    this.box.classList.toggle("stopped", isOver && failed);
    const where = `Move ${at} of ${this.end}`;
    this.status.textContent = isOver ? `${illegal ? "Stopped" : where}: ${ending}` : `${where}: ${state}`;

    const all = moves + illegal;
    this.tape.replaceChildren(all.slice(Math.max(0, at - 1 - TAPE), Math.max(0, at - 1)).padStart(TAPE));
    add(this.tape, "b", { textContent: all.charAt(at - 1) || "·" });
    this.tape.append(all.slice(at, at + TAPE).padEnd(TAPE));
  }
}

/**
 * @param {HTMLDetailsElement} details
 * @param {Puzzle} puzzle
 */
function mount(details, puzzle) {
  /** @type {(selector: string) => HTMLElement | null} */
  const find = (selector) => details.querySelector(selector);
  /** @type {(selector: string) => string | undefined} */
  const text = (selector) => find(selector)?.textContent ?? undefined;
  const [body, box, input] = [find(".body"), find(".replay:empty"), text(".input:not([data-cut])")];
  if (!details.open || !body || !box || input === undefined) return;
  const tracks = puzzle.tracks({
    input,
    output: text(".output"),
    answer: text(".answer:not([data-cut])"),
    legalMoves: Number(body.dataset.moves ?? 0),
    accepted: body.dataset.verdict === "AC",
    message: text(".yours") ?? "",
    referenceMessage: text(".theirs") ?? "",
  });
  if (tracks.length > 0) new Player(box, tracks, (svg) => puzzle.scene(input, svg));
}

/**
 * Gives each test its replay when it is first opened.
 * @param {Puzzle} puzzle
 */
export function replay(puzzle) {
  for (const details of document.querySelectorAll("details")) {
    details.addEventListener("toggle", () => mount(details, puzzle));
    mount(details, puzzle);
  }
}
