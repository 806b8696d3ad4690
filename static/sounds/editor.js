// Lets a curator build a word's sounds from buttons. They are written as IPA into the form's field.

const [STRESS, SECONDARY] = ["ˈ", "ˌ"];
const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [buttons, row, result] = ["sound-buttons", "tiles", "result"].map(byId);
const field = /** @type {HTMLInputElement} */ (byId("id_sounds"));
const controls = [...buttons.querySelectorAll("button")];
const palette = new Map(controls.map((button) => [button.dataset.sound, button]));

/** The word's sounds. One without `ipa` is a place that has yet to be filled. */
const sounds = (row.dataset.sounds ?? "").split(" ").map((written) => {
  const mark = [STRESS, SECONDARY].find((each) => written.startsWith(each)) ?? "";
  return { mark, ipa: written.slice(mark.length) };
});
let chosen = Math.max(
  0,
  sounds.findIndex((sound) => sound.mark === STRESS),
);

const isVowel = (/** @type {string} */ ipa) => palette.get(ipa)?.dataset.vowel !== undefined;

/** @type {Record<string, () => void>} */
const actions = {
  stress() {
    for (const sound of sounds) if (sound.mark === STRESS) sound.mark = "";
    sounds[chosen].mark = STRESS;
  },
  secondary() {
    sounds[chosen].mark = sounds[chosen].mark === SECONDARY ? "" : SECONDARY;
  },
  before: () => sounds.splice(chosen, 0, { mark: "", ipa: "" }),
  after: () => sounds.splice(++chosen, 0, { mark: "", ipa: "" }),
  remove() {
    sounds.splice(chosen, 1);
    if (!sounds.length) sounds.push({ mark: "", ipa: "" });
    chosen = Math.min(chosen, sounds.length - 1);
  },
};

function tile(/** @type {{mark: string, ipa: string}} */ { mark, ipa }, /** @type {number} */ place) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  const [sign, example] = [document.createElement("span"), document.createElement("small")];
  sign.textContent = mark + (ipa || "?");
  example.textContent = palette.get(ipa)?.querySelector("small")?.textContent ?? row.dataset.new ?? "";
  button.append(sign, " ", example);
  button.classList.toggle("stressed", mark === STRESS);
  button.setAttribute("aria-pressed", String(place === chosen));
  button.addEventListener("click", () => {
    chosen = place;
    draw();
    /** @type {HTMLElement} */ (row.children[place]).focus();
  });
  return button;
}

function draw() {
  row.replaceChildren(...sounds.map(tile));
  for (const button of controls)
    if (["stress", "secondary"].includes(button.dataset.do ?? "")) button.disabled = !isVowel(sounds[chosen].ipa);
}

/** A result that is no longer that of the field must not be saved. */
function dropResult() {
  if ("proposed" in result.dataset) result.hidden = true;
}

function change(/** @type {DOMStringMap} */ { sound: ipa, do: action }) {
  if (ipa) sounds[chosen] = { ipa, mark: isVowel(ipa) ? sounds[chosen].mark : "" };
  else actions[action ?? ""]();
  // The dots keep two sounds from being read as one.
  field.value = sounds.flatMap((sound) => (sound.ipa ? [sound.mark + sound.ipa] : [])).join(".");
  dropResult();
  draw();
}

for (const button of controls) {
  button.addEventListener("click", (event) => {
    // The second half of a double click would take out or add another sound.
    if (event.detail < 2 || button.dataset.sound) change(button.dataset);
  });
}

// The buttons cannot follow typed IPA until the server has read it.
field.addEventListener("input", () => {
  buttons.classList.add("outdated");
  buttons.inert = true;
  dropResult();
});

buttons.hidden = false;
draw();
