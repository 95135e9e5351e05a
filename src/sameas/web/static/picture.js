// An entity's neighbours as a tree that can be expanded. Nested lists lay it out, so no two names
// overlap, and each is a plain link. This draws the lines between them.

import { exclusively, fragment } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
const narrow = matchMedia("(max-width: 760px)");

function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

class EntityPicture extends HTMLElement {
  connectedCallback() {
    this.map = this.querySelector(".map");
    this.more = this.querySelector(".legend .more");
    this.addAroundCentre(this.querySelector("template").content.firstElementChild);
    this.addEventListener("click", ({ target }) => {
      if (target.matches("button")) exclusively(this, () => this.press(target));
    });
    new ResizeObserver(() => this.draw()).observe(this.map);
  }

  async press(button) {
    const branch = button.closest("li[data-id]");
    if (!branch) {
      const added = this.addAroundCentre(await this.fetch(this.dataset.id, "", button.value));
      if (button.hidden) added[0]?.querySelector("a").focus();
    } else if (button.ariaExpanded === "true") {
      branch.querySelector("ul").remove();
      button.ariaExpanded = "false";
    } else {
      await this.expand(branch, button);
    }
    this.draw();
  }

  async fetch(id, parent, page) {
    return parse(await fragment(`/entities/${id}/branches?${new URLSearchParams({ parent, page })}`));
  }

  addAroundCentre(found) {
    const [left, right] = this.map.querySelectorAll(":scope > ul");
    const added = [...found.children];
    for (const branch of added) (left.children.length < right.children.length ? left : right).append(branch);
    const shown = left.children.length + right.children.length;
    this.querySelector(".shown").textContent = `${shown} of ${found.dataset.total} neighbours`;
    Object.assign(this.more, { value: found.dataset.next, hidden: !found.dataset.next });
    return added;
  }

  /** The button is the branch's own, or the one that stands for its further neighbours. */
  async expand(branch, button) {
    const parent = branch.parentElement.closest("[data-id]").dataset.id;
    const found = await this.fetch(branch.dataset.id, parent, button.value || 1);
    const list = branch.querySelector("ul") ?? branch.appendChild(document.createElement("ul"));
    const added = [...found.children];
    list.querySelector(":scope > .rest")?.remove();
    list.append(...added);
    const left = found.dataset.total - list.children.length;
    if (found.dataset.next) list.append(parse(`<li class="rest"><button class="small" value="${found.dataset.next}">${left} more</button></li>`));
    if (!added.length) list.append(parse('<li class="rest quiet">no others</li>'));
    if (button.value) added[0]?.querySelector("a").focus();
    else button.ariaExpanded = "true";
    added[0]?.querySelector(".pill").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  draw() {
    const lines = [...this.map.querySelectorAll("li[data-id]")].map((branch) => this.lineTo(branch));
    this.querySelector("svg g").replaceChildren(...lines);
    const types = new Map([...this.map.querySelectorAll(".pill")].map((pill) => [pill.dataset.type, pill.classList[1]]));
    const keys = [...types].sort().map(([textContent, colour]) => {
      return Object.assign(document.createElement("li"), { textContent, className: `type ${colour ?? ""}` });
    });
    this.querySelector(".types").replaceChildren(...keys);
  }

  lineTo(branch) {
    const origin = this.map.getBoundingClientRect();
    const box = (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return { left: left - origin.x, right: right - origin.x, y: (top + bottom) / 2 - origin.y, bottom: bottom - origin.y };
    };
    const parent = branch.parentElement.closest("li") ?? this.querySelector(".centre");
    const [from, label, to] = [parent.querySelector(".pill"), branch.querySelector(".relation"), branch.querySelector(".pill")].map(box);
    const [near, far] = branch.closest(".left") && !narrow.matches ? ["right", "left"] : ["left", "right"];
    const middle = (from[far] + label[near]) / 2;
    const bend = narrow.matches
      ? `M${from.left + 12} ${from.bottom} V${to.y - 8} q0 8 8 8`
      : `M${from[far]} ${from.y} C${middle} ${from.y} ${middle} ${to.y} ${label[near]} ${to.y}`;
    // Many lines meet at the parent, so an arrow that points back stands at the label's near end.
    const line = document.createElementNS(SVG, "g");
    line.setAttribute("class", branch.className);
    for (const d of [`${bend} H${label[near]}`, `M${label[near]} ${to.y} H${to[near]}`]) {
      line.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", d);
    }
    return line;
  }
}

customElements.define("entity-picture", EntityPicture);
