// The screens of the daily challenge and the statistics, by fragment.

import { addMessages } from "../lib/i18n.js";
import en from "../messages/solo.en.js";
import sk from "../messages/solo.sk.js";
import { showDaily } from "./daily.js";
import { showStats } from "./stats.js";

addMessages({ en, sk });

export const soloScreens = { daily: showDaily, stats: showStats };
