// The class quiz's screens, by fragment.

import { addMessages } from "../lib/i18n.js";
import { forPupil } from "../lib/key.js";
import bankEn from "../messages/bank.en.js";
import bankSk from "../messages/bank.sk.js";
import levelEn from "../messages/level.en.js";
import levelSk from "../messages/level.sk.js";
import marksEn from "../messages/marks.en.js";
import marksSk from "../messages/marks.sk.js";
import en from "../messages/quiz.en.js";
import sk from "../messages/quiz.sk.js";
import unitsEn from "../messages/units.en.js";
import unitsSk from "../messages/units.sk.js";
import { showClass } from "./classes.js";
import { showDesk } from "./desk.js";
import { showExercise } from "./exercise.js";
import { showGrowth } from "./growth.js";
import { showQuizInvitation } from "./join.js";
import { showLesson } from "./lesson.js";
import { showPupil } from "./pupil.js";
import { showUnit } from "./unit.js";

addMessages({ en, sk });
addMessages({ en: unitsEn, sk: unitsSk });
addMessages({ en: bankEn, sk: bankSk });
addMessages({ en: levelEn, sk: levelSk });
addMessages({ en: marksEn, sk: marksSk });

export const quizScreens = {
  teach: showDesk,
  class: showLesson,
  pupils: showClass,
  pupil: showPupil,
  growth: showGrowth,
  unit: showUnit,
  quiz: forPupil(showQuizInvitation),
  exercise: forPupil(showExercise),
};
