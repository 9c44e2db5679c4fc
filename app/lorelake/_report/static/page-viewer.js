// Shows one printed page, with a link over each area's heading.
"use strict";

lorelake.pageViewer = (viewer, areas) => {
  const { element } = lorelake;
  const pages = JSON.parse(viewer.querySelector("script").textContent);
  const [desk, leaf, number, zoom, pdf] =
    [".desk", ".leaf", "#page-number", "#zoom", "#pdf"].map((selector) => viewer.querySelector(selector));
  const [back, forward] = viewer.querySelectorAll("[data-turn]");
  let shown = null, chosen = null;

  function mark(area) {
    const [x0, y0, x1, y1] = area.box, share = (part, whole) => `${(100 * part) / whole}%`;
    const link = element("a", { href: area.link.hash, title: area.heading, tabIndex: -1, ariaLabel: area.heading });
    link.classList.toggle("chosen", area === chosen);
    Object.assign(link.style, {
      left: share(x0, shown.width), top: share(y0, shown.height),
      width: share(x1 - x0, shown.width), height: share(y1 - y0, shown.height),
    });
    return link;
  }

  function reveal() {
    const heading = leaf.querySelector(".chosen");
    if (!heading) return desk.scrollTo(0, 0);
    const top = leaf.offsetTop + heading.offsetTop, left = leaf.offsetLeft + heading.offsetLeft;
    desk.scrollTo(left - desk.clientWidth / 12, top - desk.clientHeight / 3);
  }

  function show(pageNumber, area = chosen) {
    const page = pages.find((one) => one.page === pageNumber) ?? shown ?? pages[0];
    if (page !== shown) {
      leaf.style.aspectRatio = page.width / page.height;
      leaf.replaceChildren(element("img", { src: `${viewer.dataset.folder}/${page.page}.jpg`, alt: `Page ${page.page}` }));
    }
    [shown, chosen] = [page, area];
    leaf.querySelectorAll("a").forEach((link) => link.remove());
    leaf.append(...areas.filter((one) => one.pages[0] === page.page && one.box.length).map(mark));
    number.textContent = page.page;
    back.disabled = page === pages[0];
    forward.disabled = page === pages.at(-1);
    if (pdf) pdf.hash = `page=${page.page}`;
    reveal();
  }

  const turn = (by) => show(pages[pages.indexOf(shown) + by]?.page);

  function switchZoom() {
    zoom.ariaPressed = desk.classList.toggle("zoomed");
    reveal();
  }

  back.addEventListener("click", () => turn(-1));
  forward.addEventListener("click", () => turn(1));
  zoom.addEventListener("click", switchZoom);
  return { show, turn, reveal, switchZoom };
};
