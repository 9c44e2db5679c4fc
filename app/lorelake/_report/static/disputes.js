"use strict";

(() => {
  const VERDICTS = {
    overturned: ["bad", "First reading overturned"],
    undecided: ["warn", "Undecided"],
    upheld: ["good", "First reading upheld"],
  };

  const MOST_AREAS = 30;

  function listed(areas) {
    const more = areas.length - MOST_AREAS;
    return [...areas.slice(0, MOST_AREAS), ...(more > 0 ? [`and ${more} more`] : [])].join(" · ");
  }

  function fillReading(element, text) {
    element.textContent = text;
    if (/^#[0-9a-f]{6}$/i.test(text)) element.prepend(lorelake.element("i", { style: `background: ${text}` }));
  }

  function fillCrop(part, { crop, link }) {
    if (!crop) return part("figure").remove();
    Object.assign(part("picture"), { src: crop.picture, alt: `The evidence: ${crop.caption}` });
    part("caption").textContent = crop.caption;
    part("crop").style.setProperty("--shape", crop.shape);
    if (link) part("crop").href = link;
    for (const [left, top, width, height] of crop.marks) {
      const style = `left: ${left}%; top: ${top}%; width: ${width}%; height: ${height}%`;
      part("crop").append(lorelake.element("i", { style }));
    }
  }

  function fill(part, dispute) {
    const [tone, verdict] = VERDICTS[dispute.verdict];
    part("heading").textContent = dispute.heading;
    part("verdict").textContent = verdict;
    part("verdict").classList.add(tone);
    part("status").textContent = dispute.status === "accepted" ? "Accepted" : "Corrected";
    part("status").hidden = !isSettled(dispute);
    part("source").textContent = dispute.title;
    if (dispute.link) part("source").href = dispute.link;
    part("place").textContent = dispute.place.map((each) => ` · ${each}`).join("");
    part("against").textContent = `${dispute.checked_against} check`;
    part("message").append(
      ...dispute.message.split("`").map((text, index) => (index % 2 ? lorelake.element("code", {}, text) : text)),
    );
    if (dispute.areas.length) part("areas").textContent = `Taken as areas: ${listed(dispute.areas)}`;
    else part("areas").remove();
    fillReading(part("reading"), dispute.reading);
    fillReading(part("second_reading"), dispute.second_reading);
    fillCrop(part, dispute);
    const blank = part("remedy");
    part("remedies").replaceChildren(
      ...dispute.commands.map(([label, command]) => {
        const remedy = blank.cloneNode(true);
        remedy.querySelector("p").textContent = label;
        remedy.querySelector("code").textContent = command;
        return remedy;
      }),
    );
  }

  const isSettled = ({ status }) => status === "accepted" || status === "corrected";

  showListing({
    noun: "dispute",
    atATime: 30,
    wordsOf: (each) => [each.dispute_id, each.heading, each.title, each.file, ...each.place, each.message].join(" "),
    matches: (dispute, { status, kind, source }) =>
      ["all", isSettled(dispute) ? "settled" : dispute.status].includes(status) &&
      ["", dispute.kind].includes(kind) &&
      ["", dispute.source_id].includes(source),
    fill,
  });
})();
