export default {
  bank_find: "Nájsť lekciu",
  bank_find_example: "Téma alebo slovo",
  bank_none_found: "Taký názov ani slovo nemá žiadna lekcia.",
  bank_own_units: "Moje lekcie",
  bank_level: "Angličtina na úrovni {level}",
  bank_symbols_offer: "Viac obrázkov: nábytok, oblečenie, činnosti",
  bank_symbols_about: "Bezplatné symboly Mulberry stačí pridať raz, pre všetkých, ktorí používajú tento wordjudge.",
  bank_symbols_download: "Stiahnuť obrázky",
  bank_symbols_file: "Pridať zo súboru",
  bank_symbols_archive: "Súbor na prenesenie do počítača bez internetu",
  bank_symbols_waiting: "Obrázky sa pridávajú; môže to trvať niekoľko minút…",
  bank_symbols_credit: "Ďalšie obrázky sú Mulberry Symbols (mulberrysymbols.org), © Steve Lee, CC BY-SA 4.0.",
};
