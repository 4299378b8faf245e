export default {
  marks_difficulty: "Náročnosť",
  marks_easy: "Ľahká",
  marks_normal: "Stredná",
  marks_hard: "Ťažká",
  marks_difficulty_about: "Plný počet bodov je taký, aký dosiahne dobrý žiak. Pre začiatočníkov a cudzí jazyk zvoľte ľahkú.",
  marks_practice: "precvičovanie",
  marks_practice_about: "Toto je precvičovanie: neznámkuje sa a nepočíta sa od neho zmena.",
  marks_practice_rule: "Toto je precvičovanie a neznámkuje sa.",
  marks_points: "Body",

  // One word's mark
  marks_right: "Správne",
  marks_half: "Pol bodu",
  marks_wrong: "Nesprávne",
  marks_unsure: "Neisté",
  marks_half_now: "Platí ako slovo s chybou",
  marks_judges: "Ako hodnotila sova: {mark}",
  marks_half_about: "Pol bodu je toľko, koľko dávate za slovo s chybou. Rozhodnutie platí pre celú triedu.",

  // Late words
  marks_on_card: "Pri tejto karte teraz je: {words}",
  marks_instead: "„{word}“ namiesto „{old}“",
  marks_take: "Prijať „{word}“",
  marks_leave: "Neprijať „{word}“",

  // Change
  marks_column_change: "Zmena",
  marks_up: "{amount} ↑",
  marks_down: "{amount} ↓",
  marks_unclear: "{amount} (nejasné)",
  marks_unlike: "neporovnateľné",
  marks_since: "Od {date}",
  marks_change_about: "Zmena sa počíta od posledného porovnateľného kvízu. Je nejasná, kým sa dá vysvetliť náhodou.",
  marks_reliable: "Spoľahlivosť {value}: rozdiely medzi výsledkami týchto žiakov sú väčšinou skutočné.",
  marks_unreliable: "Spoľahlivosť {value}: rozdiely medzi výsledkami týchto žiakov môžu byť zväčša náhodné.",
};
