// Line drawings on a 24 by 24 grid. They are decoration: whatever uses one also has a label.

const PATHS = {
  check: "M5 13l4.5 4.5L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  question: "M8.5 8.5a3.6 3.6 0 1 1 5.3 3.2c-1.2.7-1.8 1.3-1.8 2.8M12 19v.1",
  dots: "M5 12h.1M12 12h.1M19 12h.1",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  arrow: "M4 12h15M13 6l6 6-6 6",
  up: "M12 20V5M6 11l6-6 6 6",
  people: "M9 4.5a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4M3 20c0-7 12-7 12 0M16 5a3 3 0 0 1 0 6M18 15c2 .8 3 2.5 3 5",
  plus: "M12 5v14M5 12h14",
  pause: "M8.5 6v12M15.5 6v12",
  play: "M8 5l11 7-11 7z",
  speaker: "M4 9.5h3.5L12 5.5v13l-4.5-4H4zM15.5 9.5a3.5 3.5 0 0 1 0 5M18 6.5a7.5 7.5 0 0 1 0 11",
  bulb: "M9 16c0-2.5-3-3.5-3-7a6 6 0 0 1 12 0c0 3.5-3 4.5-3 7zM10 20.5h4",
  zoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5L20 20",
  lock: "M6.5 10.5h11A1.5 1.5 0 0 1 19 12v7a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 5 19v-7a1.5 1.5 0 0 1 1.5-1.5M8 10.5v-3a4 4 0 0 1 8 0v3M12 14.5v2",
  bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  camera: "M4.5 7H8l1.5-2.5h5L16 7h3.5A1.5 1.5 0 0 1 21 8.5v10a1.5 1.5 0 0 1-1.5 1.5h-15A1.5 1.5 0 0 1 3 18.5v-10A1.5 1.5 0 0 1 4.5 7M12 10a3.3 3.3 0 1 0 0 6.6 3.3 3.3 0 0 0 0-6.6",
  gallery: "M5 4h14a1.5 1.5 0 0 1 1.5 1.5v13A1.5 1.5 0 0 1 19 20H5a1.5 1.5 0 0 1-1.5-1.5v-13A1.5 1.5 0 0 1 5 4M4 17l5-5.5 4.5 5 2.5-2.5 4 4M15.5 9h.1",
  turn: "M19 4v5h-5M18.6 9A7.2 7.2 0 1 0 19 14.5",
  balloon: "M12 15.5c-3.2-1-5.5-4-5.5-7.3a5.5 5.5 0 0 1 11 0c0 3.3-2.3 6.3-5.5 7.3c-2 2.5 2 3.5 0 6",
  star: "M12 2.5l2.9 6.2 6.6.8-4.9 4.6 1.3 6.7-5.9-3.3-5.9 3.3 1.3-6.7L2.5 9.5l6.6-.8z",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  heart: "M12 20S3.5 15 3.5 9a4.5 4.5 0 0 1 8.5-2 4.5 4.5 0 0 1 8.5 2c0 6-8.5 11-8.5 11z",
  crown: "M4.5 19L3 7l5.5 4.5L12 4l3.5 7.5L21 7l-1.5 12z",
  pawn: "M9.5 9.6a4.4 4.4 0 1 1 5 0c.3 4 4.5 7.4 4.5 11 0 2.5-14 2.5-14 0 0-3.6 4.2-7 4.5-11z",
  robot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3M12 8V4M9 12.5v1M15 12.5v1M10 16.7h4M1.5 13v2M22.5 13v2",
  screen: "M5 4h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M12 16v4M7.5 20h9",
  phones: "M4 3h6a1.5 1.5 0 0 1 1.5 1.5v11A1.5 1.5 0 0 1 10 17H4a1.5 1.5 0 0 1-1.5-1.5v-11A1.5 1.5 0 0 1 4 3M15.5 8h5A1.5 1.5 0 0 1 22 9.5v10a1.5 1.5 0 0 1-1.5 1.5h-5a1.5 1.5 0 0 1-1.5-1.5v-10A1.5 1.5 0 0 1 15.5 8M7 14h.1M18 18h.1",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
