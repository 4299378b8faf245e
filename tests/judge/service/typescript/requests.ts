// Each kind of request and answer, as a front end would write it: with no cast.

import assert from "node:assert/strict";
import { File } from "node:buffer";
import { readFile } from "node:fs/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./wordjudge";

type Schemas = components["schemas"];

const baseUrl = "http://127.0.0.1:8000";
const client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${process.env.KEY}` } });
const picture = new File([await readFile("farm.jpg")], "farm.jpg");

function given<T>({ data, error }: { data?: T; error?: Schemas["ProblemDetails"] }): T {
  assert(data !== undefined, error?.detail);
  return data;
}

function asForm(body: object): FormData {
  const form = new FormData();
  for (const [name, values] of Object.entries(body)) {
    for (const value of [values].flat()) form.append(name, value);
  }
  return form;
}

// A field with a default may be left out of a request, and is always there in an answer.
const verdict = given(await client.POST("/v1/judge", { body: { card: 1, word: "cow", language: "en-GB" } }));
const isStock: boolean = verdict.stock;
assert.deepEqual([verdict.verdict, verdict.language, isStock], ["accept", "en", false]);
const table = given(await client.POST("/v1/judge/table", { body: { cards: ["space", 1], word: "cow", language: "en" } }));
assert.equal(table.best, "farmyard");
const found = given(await client.POST("/v1/suggestions", { body: { card: "farmyard", language: "sk", letter: "K" } }));
assert.match(found.suggestions[0].word, /^k/);

// What an answer gives can be sent back.
const { card, word, language, strictness } = verdict;
const question = { card, word, language, strictness, point: [0.5, 0.5] };
const batch = given(await client.POST("/v1/judge/batch", { body: { items: [question, { ...question, card: "x" }] } }));
assert.deepEqual(
  batch.results.map((result) => ("error" in result ? result.error.code : result.code)),
  ["related", "unknown_card"],
);
const rulings = given(await client.POST("/v1/rulings", { body: { card, word: "violin", language, accept: true } }));
assert.equal(given(await client.POST("/v1/rulings/import", { body: rulings })).imported, 1);
const draft = given(await client.POST("/v1/units/draft", { body: { text: "dog, cat", language } }));
const unit = { params: { path: { unit: "5e1f07c2" } }, body: { title: "Pets", words: draft.words } };
assert.equal(given(await client.PUT("/v1/units/{unit}", unit)).words.length, 2);

// A file as the body, in a form, and several in a form.
const { id } = given(await client.POST("/v1/pictures", { body: picture, bodySerializer: (file) => file }));
assert.equal(given(await client.POST("/v1/judge", { body: { picture: { id }, word, language } })).verdict, "accept");
const sent = await client.POST("/v1/judge/picture", { body: { picture, word, language }, bodySerializer: asForm });
assert.equal(given(sent).verdict, "accept");
const deck = { params: { path: { deck: "2025/26" } }, body: { files: [picture] }, bodySerializer: asForm };
assert.equal(given(await client.PUT("/v1/decks/{deck}", deck)).name, "2025/26");

// A body that may be left out, query parameters, and a picture as the answer.
const pets = { path: { deck: "pets" }, query: { picture: id, name: "farm" } };
assert.equal(given(await client.POST("/v1/decks/{deck}/cards", { params: pets })).id, "farm");
const words = { params: { path: { deck: "pets", id: "farm" } }, body: { language, labels: ["cow"] } };
assert.deepEqual(given(await client.PATCH("/v1/decks/{deck}/cards/{id}/words", words)).labels, { en: ["cow"] });
const image = { path: { id }, query: { size: 32 } };
assert.equal(given(await client.GET("/v1/pictures/{id}/image", { params: image, parseAs: "blob" })).type, "image/png");
assert.equal(given(await client.GET("/v1/daily", { params: { query: { player: "Anna" } } })).status, "open");

// Moves are one union. A number, a text and a list of fixed length each stand in it.
const game = given(await client.POST("/v1/games", { body: { players: ["Anna", "Ben"], referee: true } }));
const path = { game: game.id };
await client.POST("/v1/games/{game}/moves", {
  params: { path },
  body: { type: "lay", cards: ["farmyard", 2], places: [[[0, 0], [9, 0], [9, 9], [0, 9]], null] },
}).then(given);
const headers = { Authorization: `Bearer ${game.token}` };
const moves = { params: { path }, headers };
given(await client.POST("/v1/games/{game}/moves", { ...moves, body: { type: "roll", letter: "C", roll: 2 } }));
const state: Schemas["GameState"] = given(await client.POST("/v1/games/{game}/moves", { ...moves, body: { type: "claim", card: 1, word } }));
assert.equal(state.table?.claims[0].status, "accepted");
const late = await client.POST("/v1/games/{game}/moves", { ...moves, body: { type: "pass", moment: game.state.moment } });
assert.equal(late.error?.code, "stale_move");

// A header parameter, and a stream of events.
const events = given(
  await client.GET("/v1/games/{game}/events", {
    params: { path, query: { token: game.token, peek: true }, header: { "last-event-id": state.version } },
    parseAs: "stream",
  }),
);
assert(events);
let text = "";
for await (const part of events.pipeThrough(new TextDecoderStream())) {
  text += part;
  const data = /^data: (.*)\n/m.exec(text);
  if (data) {
    const followed: Schemas["GameState"] = JSON.parse(data[1]);
    assert.deepEqual([followed.version, followed.log], [state.version, []]);
    break;
  }
}

// A later service's values fit, and mistakes do not: the types are not merely loose.
export const later: [Schemas["TableView"]["phase"], Schemas["Verdict"]["code"]] = ["bidding", "too_clever"];
export function mistakes() {
  // @ts-expect-error: no word
  client.POST("/v1/judge", { body: { card, language } });
  // @ts-expect-error: no such strictness
  client.POST("/v1/judge", { body: { card, word, language, strictness: "harsh" } });
  // @ts-expect-error: no picture
  client.POST("/v1/judge/picture", { body: { word, language } });
  // @ts-expect-error: Base64 is text
  client.POST("/v1/classes", { body: { name: "4.B", file: picture } });
  // @ts-expect-error: a claim needs its word
  client.POST("/v1/games/{game}/moves", { params: { path }, body: { type: "claim", card: 1 } });
  // @ts-expect-error: no such roll
  client.POST("/v1/games/{game}/moves", { params: { path }, body: { type: "roll", roll: 6 } });
}
