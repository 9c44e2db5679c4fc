"use strict";

showListing({
  noun: "map",
  atATime: 60,
  wordsOf: (map) => `${map.name} ${map.folder} ${map.classes}`,
  matches: (map, { show }) => !show || (show === "disputed") === map.disputes > 0,
  fill(part, map) {
    part("page").href = map.page;
    part("name").textContent = map.name;
    part("facts").textContent = `${counted(map.objects, "object")} · ${map.size}\n${map.folder}`;
    part("disputes").textContent = counted(map.disputes, "open dispute");
    part("disputes").hidden = !map.disputes;
    if (map.picture) part("picture").src = map.picture;
    else part("picture").remove();
  },
});
