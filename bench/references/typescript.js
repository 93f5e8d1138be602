// With no argument, prints the TypeScript files under the working folder and what they define.
// With "references", reads some of those definitions and prints the files that use each.
const fs = require("fs");
const path = require("path");
const ts = require("typescript");

const root = process.cwd();
const files = ts.sys.readDirectory(root, [".ts", ".tsx"], ["**/node_modules"]).sort();
const relative = (file) => path.relative(root, file);

/** @param {ts.Node} node */
function groupOf(node) {
  const isAtTop = (statement) => ts.isSourceFile(statement.parent);
  const isInNamedType = () => node.parent.name || ts.isTypeAliasDeclaration(node.parent.parent);
  if (ts.isFunctionDeclaration(node)) return isAtTop(node) && node.body && "function";
  if (ts.isVariableDeclaration(node)) return isAtTop(node.parent.parent) && (node.initializer && ts.isFunctionLike(node.initializer) ? "function" : "value");
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node)) return isAtTop(node) && "type";
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return isInNamedType() && "method";
  return (ts.isPropertyDeclaration(node) || ts.isPropertySignature(node) || ts.isEnumMember(node)) && isInNamedType() && "value";
}

/** @param {string} file */
function definitions(file) {
  const source = ts.createSourceFile(file, ts.sys.readFile(file), ts.ScriptTarget.Latest, true);
  const found = [];
  const visit = (node, owner) => {
    const group = node.name && ts.isIdentifier(node.name) && groupOf(node);
    if (group) {
      const { line, character } = source.getLineAndCharacterOfPosition(node.name.getStart());
      found.push({ path: relative(file), owner, name: node.name.text, group, line: line + 1, column: character });
    }
    if (group === "type") ts.forEachChild(node, (child) => visit(child, node.name.text));
    else if (!group && (ts.isVariableStatement(node) || ts.isVariableDeclarationList(node) || ts.isTypeLiteralNode(node))) ts.forEachChild(node, (child) => visit(child, owner));
  };
  ts.forEachChild(source, (child) => visit(child, ""));
  return found;
}

function references(symbols) {
  const options = {
    strict: true, jsx: ts.JsxEmit.Preserve, target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler, experimentalDecorators: true, skipLibCheck: true,
  };
  const service = ts.createLanguageService({
    ...ts.sys, useCaseSensitiveFileNames: () => true, getScriptFileNames: () => files, getScriptVersion: () => "1",
    getCompilationSettings: () => options, getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  });
  const checker = service.getProgram().getTypeChecker();
  const nodeAt = (file, offset) => ts.getTouchingPropertyName(service.getProgram().getSourceFile(file), offset);
  const classesOf = (name) => (checker.getSymbolAtLocation(name)?.declarations ?? []).map(({ parent }) => parent && ts.isClassLike(parent) && parent.symbol);
  const inherits = (sub, base) => sub === base || (checker.getDeclaredTypeOfSymbol(sub).getBaseTypes() ?? []).some(({ symbol }) => symbol && inherits(symbol, base));
  return symbols.map(({ Path, Line, Column }) => {
    const file = path.join(root, Path);
    const at = service.getProgram().getSourceFile(file).getPositionOfLineAndCharacter(Line - 1, Column);
    const own = classesOf(nodeAt(file, at));
    // The compiler also gives the uses of each other override of what a method overrides. None of them can run this one.
    const isOfSibling = (node) => own.length > 0 && classesOf(node).length > 0 && classesOf(node).every((other) => other && own[0] && !inherits(other, own[0]) && !inherits(own[0], other));
    const uses = (service.getReferencesAtPosition(file, at) ?? []).map((use) => nodeAt(use.fileName, use.textSpan.start));
    return uses.filter((node) => !ts.findAncestor(node, ts.isJSDoc) && !isOfSibling(node)).map((node) => relative(node.getSourceFile().fileName));
  });
}

const answer = process.argv.includes("references")
  ? references(JSON.parse(fs.readFileSync(0, "utf8")))
  : { files: files.map(relative), symbols: files.flatMap(definitions) };
console.log(JSON.stringify(answer));
