export default {
  marks_difficulty: "Difficulty",
  marks_easy: "Easy",
  marks_normal: "Normal",
  marks_hard: "Hard",
  marks_difficulty_about: "Full marks are what a good pupil reaches. Choose easy for beginners and a foreign language.",
  marks_practice: "practice",
  marks_practice_about: "This is practice: it gives no grade, and no change is counted from it.",
  marks_practice_rule: "This is practice, and gets no grade.",
  marks_points: "Points",

  // One word's mark
  marks_right: "Right",
  marks_half: "Half",
  marks_wrong: "Wrong",
  marks_unsure: "Unsure",
  marks_half_now: "It counts as misspelt",
  marks_judges: "The judge’s mark: {mark}",
  marks_half_about: "Half earns what a misspelt word does. Your decision holds for the whole class.",

  // Late words
  marks_on_card: "On this card now: {words}",
  marks_instead: "“{word}” instead of “{old}”",
  marks_take: "Take “{word}”",
  marks_leave: "Leave “{word}”",

  // Change
  marks_column_change: "Change",
  marks_up: "{amount} ↑",
  marks_down: "{amount} ↓",
  marks_unclear: "{amount} (unclear)",
  marks_unlike: "not comparable",
  marks_since: "Since {date}",
  marks_change_about: "A change is counted from the last comparable quiz. It is unclear while chance could explain it.",
  marks_reliable: "Reliability {value}: most of the differences between these pupils’ scores are real.",
  marks_unreliable: "Reliability {value}: much of the difference between these pupils’ scores may be chance.",
};
