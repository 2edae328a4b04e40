#!/usr/bin/env node
// @ts-check
// Prints extents by the TypeScript compiler, which NODE_PATH must lead to, for compare_parser.py.
// Usage: typescript.cjs FOLDER

const ts = require("typescript");

const EXTENSIONS = [".ts", ".mts", ".cts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"];

/**
 * Whether `node` is a statement or a member, and not just the body of one.
 * @param {ts.Node} node
 * @returns {boolean}
 */
function isConstruct(node) {
  if (ts.isBlock(node) || ts.isEmptyStatement(node) || ts.isSemicolonClassElement(node)) {
    return false;
  }
  return (
    ts.isStatement(node) ||
    ts.isClassElement(node) ||
    ts.isTypeElement(node) ||
    ts.isCaseOrDefaultClause(node) ||
    ts.isObjectLiteralElement(node)
  );
}

/**
 * For each construct that starts a line: the lines that name it, and its extent.
 * @param {ts.SourceFile} file
 * @returns {Map<number, number[]>}
 */
function expectedBlocks(file) {
  /** @type {Map<number, number[]>} */
  const expected = new Map();
  /** @type {(position: number) => number} */
  const lineOf = (position) => file.getLineAndCharacterOfPosition(position).line + 1;
  /** @type {(position: number) => boolean} */
  const startsLine = (position) =>
    /^[\s;]*$/.test(file.text.slice(file.text.lastIndexOf("\n", position) + 1, position));

  /** @type {(node: ts.Node) => number} */
  const lastLine = (node) => {
    // A semicolon that starts a line of other code guards that code.
    const guard = startsLine(node.end - 1) && /^;[^\s]/.test(file.text.substr(node.end - 1, 2));
    if (!guard) return lineOf(node.end - 1);
    const token = node.getLastToken();
    return lineOf((token ?? node).pos - 1);
  };

  /** @type {(node: ts.Node) => void} */
  const visit = (node) => {
    if (isConstruct(node) && startsLine(node.getStart())) {
      const top = lineOf(node.getStart());
      const last = lastLine(node);
      const comments = ts.getLeadingCommentRanges(file.text, node.pos) ?? [];
      const jsDoc = comments.findLast((comment) => file.text.startsWith("/**", comment.pos));
      const extent = [jsDoc ? lineOf(jsDoc.pos) : top, top, top, last];
      if (!expected.has(top)) expected.set(top, extent);
      const body = ts.isFunctionLike(node) && "body" in node ? node.body : undefined;
      const decorated = ts.canHaveDecorators(node) && ts.getDecorators(node);
      const branch = ts.isIfStatement(node) ? node.thenStatement : body;
      if (branch && ts.isBlock(branch) && !decorated && !expected.has(lineOf(branch.getStart()))) {
        expected.set(lineOf(branch.getStart()), extent);
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return expected;
}

if (process.argv.length !== 3) throw new Error("usage: typescript.cjs FOLDER");
for (const path of ts.sys.readDirectory(process.argv[2], EXTENSIONS, ["**/node_modules"])) {
  const file = ts.createSourceFile(path, ts.sys.readFile(path) ?? "", ts.ScriptTarget.Latest, true);
  if (/** @type {any} */ (file).parseDiagnostics.length > 0) continue;
  console.log(path);
  for (const [line, extent] of expectedBlocks(file)) console.log([line, ...extent].join(" "));
}
