"use strict";
// Players' names and words only ever go into textContent.
const byId = (id) => document.getElementById(id);
const GAP = 10;
let gone = "";
let shown = "";

function make(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function fitCards() {
  const table = byId("cards");
  const count = table.children.length;
  let best = { columns: 1, side: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const side = Math.min(table.clientWidth / columns, table.clientHeight / Math.ceil(count / columns)) - GAP;
    if (side > best.side) best = { columns, side };
  }
  table.style.setProperty("--columns", best.columns);
  table.style.setProperty("--side", `${Math.floor(best.side)}px`);
}

function showCards(cards) {
  const table = byId("cards");
  while (table.children.length > cards.length) table.lastChild.remove();
  cards.forEach((card, place) => {
    const figure = table.children[place] ?? table.appendChild(make("figure"));
    if (!figure.firstChild) figure.append(make("img"), make("figcaption"));
    const [image, caption] = figure.children;
    if (image.getAttribute("src") !== card.picture) image.src = card.picture;
    image.alt = card.title;
    image.onerror = () => setTimeout(() => (image.src = image.getAttribute("src")), 1000);
    caption.textContent = [card.number, card.colour && "✓", card.word].filter(Boolean).join(" ");
    caption.style.background = card.colour ?? "";
    figure.classList.toggle("taken", card.colour !== null);
    figure.onclick = () => figure.classList.toggle("large");
  });
  fitCards();
}

function lane(pawn, length) {
  const name = make("b", pawn.name);
  const bar = Object.assign(make("progress"), { max: length, value: pawn.square });
  name.style.color = bar.style.accentColor = pawn.colour;
  return [name, bar, make("span", `${pawn.square}/${length}`)];
}

function show(state) {
  document.documentElement.lang = state.language;
  for (const id of ["letter", "die", "prompt", "verdict", "note"]) {
    const text = String(state[id] ?? "");
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId("clock").textContent = state.seconds === null ? "" : `${Math.ceil(state.seconds)} s`;
  byId("track").replaceChildren(...state.pawns.flatMap((pawn) => lane(pawn, state.length)));
  showCards(state.cards);
  gone = state.gone;
}

async function follow() {
  try {
    const text = await (await fetch("state")).text();
    if (text !== shown) show(JSON.parse(text));
    shown = text;
    setTimeout(follow, 400);
  } catch {
    byId("prompt").textContent = gone;
    shown = "";
    setTimeout(follow, 3000);
  }
}

addEventListener("resize", fitCards);
follow();
