// Prints extents by javac's parser, for compare_parser.py. Usage: java Javac.java FOLDER

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.Modifier;
import javax.tools.*;

class Javac extends TreePathScanner<Void, Void> {
  private final Trees trees;
  private final CompilationUnitTree unit;
  private final String text;
  /** By first line: the first line of the doc comment, and the last line. */
  private final Map<Long, long[]> extents = new TreeMap<>();

  Javac(Trees trees, CompilationUnitTree unit) throws IOException {
    this.trees = trees;
    this.unit = unit;
    text = unit.getSourceFile().getCharContent(true).toString();
  }

  private long line(long position) {
    return unit.getLineMap().getLineNumber(position);
  }

  private void note(Tree tree) {
    int start = (int) trees.getSourcePositions().getStartPosition(unit, tree);
    long end = trees.getSourcePositions().getEndPosition(unit, tree);
    if (end < 0 || !text.substring(text.lastIndexOf('\n', start) + 1, start).isBlank()) return;
    String comment = trees.getDocComment(new TreePath(getCurrentPath(), tree));
    long doc = line(comment == null ? start : text.lastIndexOf("/**", start));
    // `int a, b;` is two trees with one start.
    long[] extent = extents.computeIfAbsent(line(start), first -> new long[] {doc, 0});
    extent[1] = Math.max(extent[1], line(end - 1));
  }

  @Override
  public Void scan(Tree tree, Void unused) {
    boolean isStatement = tree instanceof StatementTree && !(tree instanceof BlockTree);
    // Parameters and the parts of a loop's header are statements to javac.
    Tree parent = getCurrentPath().getLeaf();
    isStatement &=
        parent instanceof BlockTree
            || parent instanceof ClassTree
            || parent instanceof CaseTree
            || parent instanceof IfTree
            || parent instanceof CompilationUnitTree;
    if (parent.getKind() == Tree.Kind.RECORD && tree instanceof VariableTree field) {
      isStatement = field.getModifiers().getFlags().contains(Modifier.STATIC);
    }
    if (isStatement || tree instanceof MethodTree || tree instanceof ImportTree) note(tree);
    return super.scan(tree, unused);
  }

  public static void main(String[] arguments) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    try (var paths = Files.walk(Path.of(arguments[0]))) {
      for (Path path : paths.filter(each -> each.toString().endsWith(".java")).sorted().toList()) {
        var errors = new DiagnosticCollector<JavaFileObject>();
        var task =
            (JavacTask) compiler.getTask(null, files, errors, null, null, files.getJavaFileObjects(path));
        CompilationUnitTree unit = task.parse().iterator().next();
        if (!errors.getDiagnostics().isEmpty()) continue;
        Javac scanner = new Javac(Trees.instance(task), unit);
        scanner.scan(new TreePath(unit), null);
        System.out.println(path);
        scanner.extents.forEach(
            (first, extent) ->
                System.out.printf("%d %d %d %d %d%n", first, extent[0], first, first, extent[1]));
      }
    }
  }
}
