// Shows one printed page, with a link over each area's heading.
"use strict";

lorelake.pageViewer = (viewer, areas) => {
  const { element } = lorelake;
  const pages = JSON.parse(viewer.querySelector("script").textContent);
  const [desk, leaf, number, zoom, pdf] =
    [".desk", ".leaf", "#page-number", "#zoom", "#pdf"].map((selector) => viewer.querySelector(selector));
  const [back, forward] = viewer.querySelectorAll("[data-turn]");
  const pageCount = Number(viewer.dataset.count), whyNone = viewer.dataset.why;
  let shown = null, chosen = null, disputed = { page: 0, boxes: [] };

  function placed(node, [x0, y0, x1, y1]) {
    const share = (part, whole) => `${(100 * part) / whole}%`;
    Object.assign(node.style, {
      left: share(x0, shown.width), top: share(y0, shown.height),
      width: share(x1 - x0, shown.width), height: share(y1 - y0, shown.height),
    });
    return node;
  }

  function mark(area) {
    const link = element("a", { href: area.link.hash, title: area.heading, tabIndex: -1, ariaLabel: area.heading });
    link.classList.toggle("chosen", area === chosen);
    return placed(link, area.box);
  }

  function reveal() {
    const heading = leaf.querySelector("mark") ?? leaf.querySelector(".chosen");
    if (!heading) return desk.scrollTo(0, 0);
    const top = leaf.offsetTop + heading.offsetTop, left = leaf.offsetLeft + heading.offsetLeft;
    desk.scrollTo(left - desk.clientWidth / 12, top - desk.clientHeight / 3);
  }

  function show(pageNumber, area = chosen) {
    const wanted = pageNumber >= 1 && pageNumber <= pageCount ? Math.floor(pageNumber) : (shown ?? pages[0]).page;
    const page = pages.find((one) => one.page === wanted) ?? { ...pages[0], page: wanted, isBare: true };
    if (page !== shown) {
      leaf.style.aspectRatio = page.width / page.height;
      const picture = { src: `${viewer.dataset.folder}/${page.page}.jpg`, alt: `Page ${page.page}` };
      leaf.replaceChildren(page.isBare ? element("p", {}, `Page ${page.page} has no picture. ${whyNone}`) : element("img", picture));
    }
    [shown, chosen] = [page, area];
    leaf.querySelectorAll("a, mark").forEach((node) => node.remove());
    if (disputed.page === page.page) leaf.append(...disputed.boxes.map((box) => placed(element("mark", {}), box)));
    if (!page.isBare) leaf.append(...areas.filter((one) => one.pages[0] === page.page && one.box.length).map(mark));
    number.textContent = page.page;
    back.disabled = page.page === 1;
    forward.disabled = page.page === pageCount;
    if (pdf) pdf.hash = `page=${page.page}`;
    reveal();
  }

  const turn = (by) => show(shown.page + by);
  const markDisputed = (page, boxes) => (disputed = { page, boxes });

  function switchZoom() {
    zoom.ariaPressed = desk.classList.toggle("zoomed");
    reveal();
  }

  back.addEventListener("click", () => turn(-1));
  forward.addEventListener("click", () => turn(1));
  zoom.addEventListener("click", switchZoom);
  return { show, turn, reveal, switchZoom, markDisputed };
};
