"use strict";

// Children that are strings become text nodes, so no text is ever read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child !== null && child !== false) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (text) => html("p", { class: "note" }, text);
const distinct = (values) => [...new Set(values)].sort((a, b) => (a < b ? -1 : 1));

// The first `left` columns hold words, and the rest numbers.
function table(left, headers, rows) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell, at) => html(tag, at < left ? { class: "words" } : {}, cell)));
  return html("div", { class: "scroll" }, html("table", {}, row("th", headers), rows.map((cells) => row("td", cells))));
}

// With `any`, the first option has that text and the value "".
function menu(label, options, any) {
  const choices = options.map((option) => html("option", { value: option }, option));
  const select = html("select", { "aria-label": label }, any ? html("option", { value: "" }, any) : null, choices);
  return [html("label", {}, `${label} `, select), select];
}

// A box that is drawn again whenever one of the controls changes.
function following(controls, draw) {
  const box = html("div", {});
  const update = () => box.replaceChildren(html("div", {}, draw()));
  for (const control of controls) control.addEventListener("input", update);
  update();
  return box;
}
