// The class quiz's screens, by fragment.

import { addMessages } from "../lib/i18n.js";
import en from "../messages/quiz.en.js";
import sk from "../messages/quiz.sk.js";
import { showDesk } from "./desk.js";
import { showQuizInvitation } from "./join.js";
import { showLesson } from "./lesson.js";

addMessages({ en, sk });

export const quizScreens = { teach: showDesk, class: showLesson, quiz: showQuizInvitation };
