// The screens of the daily challenge, the statistics and the terminal's games, by fragment.

import { addMessages } from "../lib/i18n.js";
import en from "../messages/solo.en.js";
import sk from "../messages/solo.sk.js";
import { showDaily } from "./daily.js";
import { showStats } from "./stats.js";
import { goOnHere, showWatching } from "./terminal.js";

addMessages({ en, sk });

export const soloScreens = { daily: showDaily, stats: showStats, watch: showWatching, resume: goOnHere };
