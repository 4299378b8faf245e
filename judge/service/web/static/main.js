// Which screen an address shows.

import { deckScreens } from "./decks/screens.js";
import { showHome } from "./game/home.js";
import { showGame, showInvitation } from "./game/room.js";
import { showSetup } from "./game/setup.js";
import { followKeyboard } from "./lib/frame.js";
import { addMessages } from "./lib/i18n.js";
import { watchPhones } from "./lib/phones.js";
import { retryPictures } from "./lib/pictures.js";
import { startRouter } from "./lib/router.js";
import en from "./messages/game.en.js";
import sk from "./messages/game.sk.js";
import refereeEn from "./messages/referee.en.js";
import refereeSk from "./messages/referee.sk.js";
import { quizScreens } from "./quiz/screens.js";
import { soloScreens } from "./solo/screens.js";

addMessages({ en, sk });
addMessages({ en: refereeEn, sk: refereeSk });
followKeyboard();
retryPictures();
watchPhones();
startRouter(showHome, {
  ...deckScreens,
  ...quizScreens,
  ...soloScreens,
  new: showSetup,
  join: showInvitation,
  host: (id, signal) => showGame("host", id, signal),
  seat: (id, signal) => showGame("seat", id, signal),
});
