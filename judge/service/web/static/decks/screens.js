// The screens of own pictures and of rulings, by fragment.

import { addMessages } from "../lib/i18n.js";
import en from "../messages/decks.en.js";
import sk from "../messages/decks.sk.js";
import { showDeck } from "./deck.js";
import { showLibrary } from "./library.js";
import { showDecks } from "./list.js";
import { showRulings } from "./rulings.js";

addMessages({ en, sk });

export const deckScreens = { decks: showDecks, deck: showDeck, pictures: showLibrary, rulings: showRulings };
