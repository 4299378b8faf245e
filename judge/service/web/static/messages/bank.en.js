export default {
  bank_find: "Find a unit",
  bank_find_example: "A topic or a word",
  bank_none_found: "No unit has that title or word.",
  bank_own_units: "My units",
  bank_level: "English at level {level}",
  bank_symbols_offer: "More pictures: furniture, clothes, actions",
  bank_symbols_about: "The free Mulberry symbols are added once, for everybody who uses this wordjudge.",
  bank_symbols_download: "Download the pictures",
  bank_symbols_file: "Add from a file",
  bank_symbols_archive: "The file, to carry to a computer without internet",
  bank_symbols_waiting: "Adding the pictures; this may take a few minutes…",
  bank_symbols_credit: "Other pictures are Mulberry Symbols (mulberrysymbols.org), © Steve Lee, CC BY-SA 4.0.",
};
