// Prints the static text and attributes of each Vue or Svelte component under the
// working folder, as its own compiler reads them. It fails on one that does not parse.
const fs = require("node:fs");

/** @param {any} node @param {string[]} out */
function vueMarkup(node, out) {
  const [element, text, attribute, plainElement] = [1, 2, 6, 0];
  if (node.type === text) out.push(node.content);
  for (const prop of node.type === element ? node.props : []) {
    // A component's attributes are its props, and a ref names a variable.
    const name = prop.type === attribute ? prop.name : prop.arg?.isStatic && prop.arg.content;
    if (node.tagType === plainElement) out.push(name || "");
    if (prop.type === attribute && prop.name !== "ref") out.push(prop.value?.content ?? "");
  }
  for (const child of node.children ?? []) vueMarkup(child, out);
}

/** @param {any} node @param {string[]} out */
function svelteMarkup(node, out) {
  if (node?.type === "Text") out.push(node.data);
  if (node?.type === "RegularElement") out.push(node.name, ...node.attributes.map((/** @type {any} */ a) => (/^(Use|Transition|Animate)/.test(a.type) ? "" : a.name)));
  for (const child of node && typeof node === "object" ? Object.values(node) : []) svelteMarkup(child, out);
}

for (const path of fs.readdirSync(".", { recursive: true, encoding: "utf8" }).sort()) {
  /** @type {string[]} */
  const out = [];
  if (path.endsWith(".vue")) {
    const { descriptor, errors } = require("@vue/compiler-sfc").parse(fs.readFileSync(path, "utf8"));
    if (errors.length > 0) throw errors[0];
    vueMarkup(descriptor.template?.ast ?? {}, out);
  } else if (path.endsWith(".svelte")) {
    svelteMarkup(require("svelte/compiler").parse(fs.readFileSync(path, "utf8"), { modern: true }).fragment, out);
  } else {
    continue;
  }
  console.log(path, JSON.stringify(out));
}
