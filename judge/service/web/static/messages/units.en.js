export default {
  units_words_help: "Type or paste words, one to a line or with commas. You may add a translation: table - stôl. For several right answers: sofa / couch.",
  units_about: "A word with no picture is asked by its translation. Check the pictures and translations. Press a picture to swap or add one.",
  units_translation: "Translation",
  units_translation_of: "Translation: {word}",
  units_by_translation: "Translate:",
  units_unasked: "Add a translation or a picture",
  units_not_asked: "With no picture and no translation, these are not asked: {words}. You can still save the unit.",
  units_some_asked: "One quiz draws {most} of these words.",
  units_no_picture: "No picture: ask by translation",
  units_looking: "The owl is looking for pictures and translations…",
  units_check: "Your words are added. Check them, then save.",
  units_prompt: "Translate: {clue}",
  units_prompt_hint: "Translate: {clue}. It starts with {letter}.",
  units_rule: {
    one: "You get {count} card. Name its picture, or translate its word.",
    other: "You get {count} cards. Name each picture, and translate each word.",
  },
};
